#include "app/cli/GpuClient.h"
#include "app/cli/Input.h"
#include "app/cli/Json.h"
#include "app/cli/Terminal.h"

#include <fmt/format.h>

namespace heddle::cli {
namespace {

std::string diffText(const Plan& plan, const Comparison& comparison) {
    Table differences("lll");
    for (const Difference& difference : comparison.differences) {
        differences.add({std::string(signOf(difference.mark)), difference.title, describe(difference.fields)});
    }
    Table reasons("ll");
    for (const Reason& reason : plan.reasons) {
        reasons.add({std::string(spell(reason.route)), reason.message});
    }
    std::string text = fmt::format("{}\n{}\nRoute: {}. {}\n{}", summarise(comparison), differences.text(),
                                   spell(plan.route), meaningOf(plan.route), reasons.text());
    if (comparison.sameShapeInAnotherOrder()) {
        text += fmt::format("\n{}", dependencyOrderExplanation);
    }
    return text;
}

} // namespace

Exit diffCommand(const DiffOptions& options, Format format) {
    Document before = openDocument({.file = options.oldFile, .allowOutside = options.newInput.allowOutside});
    Document after = openDocument(options.newInput);
    const Topology oldTopology(pickDefinition(before, options.oldDefinition, options.oldFile));
    const Topology newTopology(pickDefinition(after, options.newDefinition, options.newInput.file));
    refreshFacts(after);
    if (before.codeHash() == after.codeHash() && before.instances == after.instances) {
        before.facts = after.facts;
    } else {
        refreshFacts(before);
    }
    for (const auto& [document, file] : {std::pair{&before, options.oldFile}, {&after, options.newInput.file}}) {
        if (const SourceFacts* facts = document->currentFacts(); facts != nullptr && !facts->compiled()) {
            printMessage(
                fmt::format("heddle: {} does not compile, so it has no executable; heddle check says why.", file));
        }
    }
    const Plan plan = planUpdate({before, oldTopology}, {after, newTopology});
    const Comparison comparison = compareGraphs({before, oldTopology}, {after, newTopology});
    printResult(format == Format::Json ? jsonOf(plan, comparison) : diffText(plan, comparison));
    return Exit::Fine;
}

} // namespace heddle::cli
