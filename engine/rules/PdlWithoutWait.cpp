#include "engine/rules/Fixes.h"
#include "engine/rules/Rules.h"

#include <fmt/format.h>

#include <algorithm>

namespace heddle {
namespace {

/// How far a recorded kernel reaches is not known, so for one it is enough that both point into a buffer.
bool sharesData(const Subject& subject, NodeIndex producer, NodeIndex consumer) {
    const Footprint& first = subject.footprint(producer);
    const Footprint& second = subject.footprint(consumer);
    return subject.isDesigned() ? conflicts(first, second)
                                : std::ranges::find_first_of(first.accesses, second.accesses, {}, &Access::buffer,
                                                             &Access::buffer) != first.accesses.end();
}

} // namespace

void checkWaits(const Subject& subject, FindingSink& report) {
    for (const NodeIndex index : subject.topology().order()) {
        const KernelFacts* facts = subject.factsOf(index);
        if (subject.node(index).kind() != Kind::Kernel || subject.waits(index).value_or(true)) {
            continue;
        }
        const Node& consumer = subject.node(index);
        for (const auto& edge : subject.topology().predecessors(index)) {
            const Node& producer = subject.node(edge.node);
            if (!isProgrammatic(edge.type) || producer.kind() != Kind::Kernel) {
                continue;
            }
            const std::string& function = consumer.as<Kernel>()->function.text;
            const bool shares = sharesData(subject, edge.node, index);
            report.addOnce(
                !subject.isDesigned() ? producer.as<Kernel>()->function.text + '\n' + function : "",
                {.rule = Rule::PdlWithoutWait,
                 .severity = shares ? Severity::Error : Severity::Warning,
                 .nodes = {consumer.id, producer.id},
                 .message = fmt::format("{} may start before {} ends, and never waits for it.", subject.name(index),
                                        subject.name(edge.node)),
                 .reason = fmt::format(
                     "A programmatic edge orders memory only from the point where {} calls "
                     "cudaGridDependencySynchronize(). Call it before touching the "
                     "producer's data.{}",
                     facts != nullptr ? function : subject.name(index),
                     shares || facts != nullptr ? "" : " They were not seen to share memory, so this may be intended."),
                 .fix = orderFix(subject, edge.node, index),
                 .edge = EdgeEnds{producer.id, consumer.id},
                 .line = facts != nullptr ? facts->line : 0,
                 .file = facts != nullptr ? facts->file : ""});
        }
    }
}

} // namespace heddle
