#include "ui/canvas/Captured.h"

#include "engine/trace/Trace.h"
#include "ui/widgets/LongNames.h"
#include "ui/widgets/Text.h"
#include "ui/widgets/Theme.h"

#include <algorithm>

namespace heddle::ui {

std::vector<InnerNode> capturedBy(const Session& session, const Node& call) {
    const RunPointer& run = session.trace.run();
    const auto index = run && call.kind() == Kind::Call ? session.trace.indexInRun(*run, call.id) : std::nullopt;
    if (!index) {
        return {};
    }
    std::vector<InnerNode> captured;
    for (const NodeIndex inner : run->topology.members({run->topology.node(*index).id, 0})) {
        const NodeTimes* times = session.trace.analysis()->timesOf(inner);
        captured.push_back(
            {&run->topology.node(inner), times != nullptr ? std::optional(times->duration.median) : std::nullopt});
    }
    return captured;
}

QStringList capturedLines(const Session& session, const Node& call) {
    constexpr std::size_t maxListed = 8;
    constexpr qsizetype longestName = 70;
    const std::vector<InnerNode> captured = capturedBy(session, call);
    QStringList names;
    for (const auto& [node, time] : std::span(captured).first(std::min(captured.size(), maxListed))) {
        names << (node->kind() == Kind::Kernel ? qt(node->as<Kernel>()->function) : kindLabel(node->kind()));
    }
    QStringList lines;
    for (const QString& name : tellApart(names)) {
        const std::optional<Nanoseconds>& time = captured[lines.size()].time;
        lines << "  " + (name.size() > longestName ? name.left(longestName) + "…" : name) +
                     (time ? " · " + qt(*time) : QString());
    }
    if (captured.size() > maxListed) {
        lines << QString("  and %1 more").arg(captured.size() - maxListed);
    }
    return lines;
}

} // namespace heddle::ui
