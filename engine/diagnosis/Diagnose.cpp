#include "engine/diagnosis/Diagnose.h"

#include "engine/diagnosis/rules/Evidence.h"

namespace heddle {
namespace diagnosis {
namespace {

void addUnchecked(FindingSink& report, std::string message, std::string reason) {
    report.add({.rule = Rule::NotChecked,
                .severity = Severity::Note,
                .message = std::move(message),
                .reason = std::move(reason)});
}

void noteLimitsOfSource(const Evidence& evidence, FindingSink& report) {
    const Profile& profile = evidence.profile();
    if (!profile.observations) {
        addUnchecked(report,
                     profile.source == ProfileSource::Trace
                         ? "A trace has no edges, arguments or allocations, so no rule applies to it."
                         : "A dump has no edge types, arguments or calls, so only its structure was checked.",
                     "`heddle record` sees all of these.");
        return;
    }
    std::size_t kernels = 0;
    std::size_t unknown = 0;
    for (const ObservedGraph& graph : profile.graphs) {
        for (NodeIndex node = 0; node < graph.topology.size(); ++node) {
            if (graph.topology.node(node).kind() == Kind::Kernel) {
                ++kernels;
                unknown += graph.nodes[node].arguments ? 0 : 1;
            }
        }
    }
    if (unknown != 0) {
        addUnchecked(report, fmt::format("The pointers of {} were not checked.", counted(unknown, "kernel node")),
                     "The driver did not give their arguments.");
    }
    if (kernels != unknown) {
        addUnchecked(report, "Pointers were checked only against what the driver allocated and freed.",
                     "A caching allocator such as PyTorch's hides its frees from the driver. Pointers that are stored "
                     "in device memory, and races between kernels, are not seen either.");
    }
}

} // namespace
} // namespace diagnosis

std::vector<Finding> check(const Profile& profile) {
    using namespace diagnosis;
    const Evidence evidence(profile);
    FindingSink report;
    for (const auto rule : {checkBrokenCaptures, checkObservedCycles, checkUpdates, checkStalePointers,
                            checkObservedWaits, checkAllocNodeOrder, checkUnfreed, checkEscapes, checkPageableCopies,
                            checkLeaks, checkPileUps, noteLimitsOfSource}) {
        rule(evidence, report);
    }
    return report.take();
}

} // namespace heddle
