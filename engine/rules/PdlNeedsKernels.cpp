#include "engine/rules/Fixes.h"
#include "engine/rules/Rules.h"

#include <fmt/format.h>

namespace heddle {

void checkEdgeKinds(const Subject& subject, FindingSink& report) {
    for (const NodeIndex index : subject.topology().order()) {
        const Node& to = subject.node(index);
        for (const auto& edge : subject.topology().predecessors(index)) {
            const Node& from = subject.node(edge.node);
            if (const auto reason = whyNotEdgeType(from.kind(), to.kind(), edge.type)) {
                const NodeIndex culprit = from.kind() == Kind::Kernel ? index : edge.node;
                report.add({Rule::PdlNeedsKernels,
                            Severity::Error,
                            {from.id, to.id},
                            fmt::format("The edge from {} to {} is {}, but {} is not a kernel.",
                                        subject.name(edge.node), subject.name(index),
                                        isProgrammatic(edge.type) ? "programmatic" : "a launch-order edge",
                                        subject.name(culprit)),
                            *reason + " The driver refuses any other.",
                            orderFix(subject, edge.node, index),
                            EdgeEnds{from.id, to.id}});
            }
        }
    }
}

} // namespace heddle
