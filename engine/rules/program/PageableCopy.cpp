#include "engine/rules/program/Evidence.h"

#include <set>

namespace heddle::diagnosis {
namespace {

Finding pageableCopy(const Evidence& evidence, const NodeSetting& setting) {
    const auto graph = evidence.trace()[setting.executable].graph;
    const NodeDetails& details = *setting.details;
    const bool reads = details.source.residence == Residence::Pageable;
    Finding finding{.rule = Rule::PageableCopy, .severity = Severity::Warning};
    finding.message =
        fmt::format("{} {} {} of pageable host memory at each launch.", evidence.nameOf(graph, setting.node),
                    reads ? "reads" : "writes", formatBytes(details.size.value_or(Bytes{})));
    finding.reason = fmt::format(
        "The graph keeps the address, {:#x}, not the bytes. If that is a local variable or a temporary, a launch {} "
        "whatever is there by then. Use pinned memory that lives as long as the graph{}.",
        (reads ? details.source : details.target).address.value_or(0), reads ? "copies" : "overwrites",
        reads ? ", or pass the value as a kernel argument" : "");
    if (const auto launch = evidence.firstLaunchIn(setting.executable, setting.inForce)) {
        finding.moments.push_back(evidence.momentOf(launch));
    }
    return evidence.about(graph, {setting.node}, std::move(finding));
}

} // namespace

void checkPageableCopies(const Evidence& evidence, FindingSink& report) {
    const Trace& trace = evidence.trace();
    std::set<std::pair<Ref<ObservedGraph>, NodeIndex>> reported;
    for (std::uint32_t executable = 0; executable < trace.executables.size(); ++executable) {
        const auto graph = trace.executables[executable].graph;
        if (!graph || !trace[graph].topology.contains(Kind::Memcpy)) {
            continue;
        }
        for (const NodeSetting& setting : evidence.settingsOf({executable})) {
            const bool isPageable = setting.details->source.residence == Residence::Pageable ||
                                    setting.details->target.residence == Residence::Pageable;
            if (isPageable && reported.emplace(graph, setting.node).second) {
                report.add(pageableCopy(evidence, setting));
            }
        }
    }
}

} // namespace heddle::diagnosis
