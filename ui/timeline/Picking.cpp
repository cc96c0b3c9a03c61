#include "ui/timeline/Picking.h"

namespace heddle::ui {
namespace {

NodeId nodeOfEntry(const Session& session, Entry entry) {
    const TraceState& state = session.trace;
    const bool isShown = entry.track->run || (entry.track->trace == state.get() && entry.graph() == state.graph());
    if (!entry.node() || !isShown) {
        return {};
    }
    // A graph that has just come on show has no run until it is analysed.
    const RunPointer& run = entry.track->run ? entry.track->run : state.run();
    if (!run) {
        return entry.node()->id;
    }
    // What a call launches is not in the document, so the call stands for it.
    for (std::optional index = entry.gpuSpan()->node.index; index; index = run->topology.parentOf(*index)) {
        if (const Node* node = session.document.topology().find(state.nodeOfRun(*run, *index))) {
            return *index == entry.gpuSpan()->node.index || node->kind() == Kind::Call ? node->id : NodeId{};
        }
    }
    return {};
}

} // namespace

NodeId nodeOfBlock(const Session& session, const std::optional<Block>& block) {
    return block && block->count == 1 ? nodeOfEntry(session, block->entry()) : NodeId{};
}

void pickLaunch(Session& session, const std::optional<Block>& block, Nanoseconds time) {
    Ref<ObservedLaunch> launch;
    if (block) {
        const std::size_t under = block->row->firstEndingAfter(time);
        launch = (*block->row)[std::clamp(under, block->first, block->first + block->count - 1)].launch();
    }
    session.trace.selectLaunch(launch ? std::optional<std::size_t>(launch.index) : std::nullopt);
}

void pickNodeOrEdge(Session& session, const std::optional<Block>& block, const std::optional<Bracket>& bracket,
                    bool extends) {
    Selection selection{extends ? session.selection.get().nodes : std::set<NodeId>{}};
    if (const NodeId node = nodeOfBlock(session, block); node && selection.nodes.erase(node) == 0) {
        selection.nodes.insert(node);
    } else if (bracket) {
        selection = {.edge =
                         EdgeEnds{nodeOfEntry(session, bracket->producer), nodeOfEntry(session, bracket->consumer)}};
    }
    session.selection.reveal(std::move(selection));
}

} // namespace heddle::ui
