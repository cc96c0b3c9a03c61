#include "engine/rules/Rules.h"

#include "engine/base/InWords.h"

#include <fmt/format.h>

namespace heddle {

void checkDeviceLaunch(const Subject& subject, FindingSink& report) {
    const Topology& topology = subject.topology();
    if (!subject.flags().deviceLaunch) {
        return;
    }
    const Fix turnOff{"Turn device launch off",
                      [](Document& /*document*/, Graph& graph) { graph.flags.deviceLaunch = false; }};
    if (subject.flags().autoFree) {
        report.add({.rule = Rule::BadLaunch,
                    .message = "Auto-free and device launch are both on.",
                    .reason = "The driver refuses to instantiate with these two flags together.",
                    .fix = Fix{"Turn auto-free off",
                               [](Document& /*document*/, Graph& graph) { graph.flags.autoFree = false; }}});
    }
    if (!topology.contains(Kind::Kernel) && !topology.contains(Kind::Memcpy) && !topology.contains(Kind::Memset) &&
        !topology.contains(Kind::Call)) {
        report.add({.rule = Rule::BadLaunch,
                    .message = "The graph is for device launch, but has no kernel, memcpy or memset node.",
                    .reason = "The driver refuses to instantiate a device graph that does no work.",
                    .fix = turnOff});
    }
    for (const NodeIndex index : topology.order()) {
        const Kind kind = subject.node(index).kind();
        if (kind != Kind::Kernel && kind != Kind::Memcpy && kind != Kind::Memset && kind != Kind::Child &&
            kind != Kind::Call) {
            NodeErrors(subject, index, Rule::BadLaunch, report)
                .add(fmt::format("A graph for device launch cannot hold the {} node {}.", inWords(kind),
                                 subject.node(index).name.text),
                     "The GPU can launch only kernels, memcpys, memsets and child graphs of those.", turnOff);
        }
    }
}

} // namespace heddle
