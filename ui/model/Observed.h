#pragma once

#include "engine/trace/Trace.h"
#include "ui/model/Session.h"

/// What the session's trace knows of the graph on show. Each is null or empty for a designed graph.
namespace heddle::ui {

const ObservedGraph* observedGraphOf(const Session& session);
/// The same, or for a snapshot what its document tells of the nodes' kernels and source. The graph lies in `trace`.
struct DescribedGraph {
    TracePointer trace;
    const ObservedGraph* graph = nullptr;
};
DescribedGraph describedGraphOf(const Session& session);
const WorkName* workNameOf(const Session& session, NodeIndex node);
/// As `codeNameOf`.
QString codeTitle(const Session& session, NodeIndex node);
/// False for a graph that was rebuilt from a trace, which has no critical path, slack or estimates.
bool knowsEdges(const Session& session);

/// Numbers the launches of the graph on show from 1, be it observed or designed. It is made in O(launches).
class LaunchNumbers {
public:
    explicit LaunchNumbers(const Session& session);

    std::size_t count() const { return m_launches.size(); }
    /// These convert from and to what TraceState::launch gives.
    std::size_t numberOf(std::size_t launch) const;
    std::size_t launchNumbered(std::size_t number) const { return m_launches[number - 1].index; }

private:
    std::vector<Ref<ObservedLaunch>> m_launches;
};

/// The part of an observed kernel's name that tells it from others, or else the node's own name.
QString nodeTitle(const Session& session, NodeIndex node);
/// "7,448".
QString grouped(std::uint64_t number);
/// "7,448 nodes", "1 launch".
QString countOf(std::uint64_t number, std::string_view noun);

} // namespace heddle::ui
