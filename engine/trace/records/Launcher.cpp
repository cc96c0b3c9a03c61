#include "engine/trace/records/Launcher.h"

#include "engine/base/ParseWhole.h"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <unistd.h>

namespace heddle::raw {

LauncherFacts launcherFactsIn(const std::function<std::string(const char*)>& variableText) {
    const auto variableNumber = [&](const char* name) { return parseWhole<std::uint32_t>(variableText(name)); };
    // A batch script has SLURM_PROCID too, but is no step. Slurm's own steps have ids near 2³².
    const bool isStep = variableNumber("SLURM_STEP_ID").value_or(UINT32_MAX) < INT32_MAX;
    const std::string step = isStep ? variableText("SLURM_JOB_ID") + '.' + variableText("SLURM_STEP_ID") : "";
    const auto stepSize = variableNumber("SLURM_STEP_NUM_TASKS") ? variableNumber("SLURM_STEP_NUM_TASKS")
                                                                 : variableNumber("SLURM_NTASKS");
    const bool isBatchScript = !isStep && !variableText("SLURM_JOB_NAME").empty();
    const std::string run = variableText("TORCHELASTIC_RUN_ID");
    const std::string space = variableText("PMIX_NAMESPACE");
    // The innermost launcher comes first: srun may start torchrun, and never the other way round.
    const std::array<LauncherFacts, 5> launchers{{
        {variableNumber("RANK"), variableNumber("WORLD_SIZE"), run == "none" ? "" : run},
        {variableNumber("OMPI_COMM_WORLD_RANK"), variableNumber("OMPI_COMM_WORLD_SIZE"),
         space.empty() ? variableText("OMPI_MCA_ess_base_jobid") : space},
        {variableNumber("PMI_RANK"), variableNumber("PMI_SIZE"), variableText("PMI_JOBID")},
        {variableNumber("PMIX_RANK"), isStep ? stepSize : std::nullopt, space},
        {isBatchScript ? std::nullopt : variableNumber("SLURM_PROCID"), stepSize,
         isStep ? step : variableText("SLURM_JOB_ID")},
    }};
    const auto found =
        std::ranges::find_if(launchers, [](const LauncherFacts& facts) { return facts.rank.has_value(); });
    return found != launchers.end() ? *found : LauncherFacts{};
}

void addLauncherFacts(ProcessBegan& began) {
    const LauncherFacts facts = launcherFactsIn([](const char* name) {
        const char* value = std::getenv(name);
        return std::string(value != nullptr ? value : "");
    });
    if (facts.rank) {
        began.rank = facts.rank;
        began.ranks = facts.ranks;
        began.job = facts.job;
        began.host = hostName();
    }
}

std::string hostName() {
    std::array<char, 256> name{};
    return gethostname(name.data(), name.size() - 1) == 0 ? name.data() : "";
}

} // namespace heddle::raw
