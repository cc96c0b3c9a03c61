#include "ui/canvas/Placement.h"

#include "ui/canvas/FramedLayout.h"
#include "ui/model/Background.h"
#include "ui/model/Observed.h"

namespace heddle::ui {
namespace {

Topology asChain(Graph graph) {
    for (std::size_t index = 1; index < graph.nodes.size(); ++index) {
        if (graph.nodes[index - 1]->scope == graph.nodes[index]->scope) {
            graph.edges.push_back({graph.nodes[index - 1]->id, graph.nodes[index]->id});
        }
    }
    return Topology(std::move(graph));
}

/// Whether a picture of `before` would mislead: its ids now stand for other nodes, as after a reload, or nodes that the
/// user never placed have gained an edge.
bool needsNewLayout(const Topology& before, const Topology& after) {
    constexpr NodeIndex maxRearranged = 200;
    const auto& nodes = after.graph().nodes;
    const auto isRenamed = [&](const Shared<Node>& node) {
        const Node* old = before.find(node->id);
        return old != nullptr && old->name != node->name && !node->copyOf;
    };
    if (std::ranges::count_if(nodes, isRenamed) > 1) {
        return true;
    }
    return after.size() <= maxRearranged && after.size() >= before.size() &&
           std::ranges::none_of(nodes, [](const Shared<Node>& node) { return node->position.has_value(); }) &&
           std::ranges::any_of(after.graph().edges, [&](const Edge& edge) {
               return before.find(edge.from) != nullptr && before.find(edge.to) != nullptr &&
                      before.graph().find(edge.ends()) == nullptr;
           });
}

} // namespace

Placement::Placement(Session& session, const Folds& folds) : m_session(session), m_folds(folds) {
    connect(&session.document, &DocumentState::changed, this, &Placement::follow);
    connect(&folds, &Folds::switched, this, &Placement::follow);
    connect(&session.document, &DocumentState::opened, this, [this] {
        m_kept.clear();
        follow();
    });
    follow();
}

std::optional<Position> Placement::positionOf(const Node& node) const {
    if (node.position) {
        return node.position;
    }
    const auto found = m_kept.find(node.id);
    return found == m_kept.end() ? std::nullopt : std::optional(found->second.position);
}

void Placement::pin(Graph& graph, Scope scope) const {
    for (auto& node : graph.nodes) {
        if (!node->position && node->scope == scope && m_kept.contains(node->id)) {
            node.edit().position = m_kept.at(node->id).position;
        }
    }
}

void Placement::tidy() {
    if (std::exchange(m_tidying, true)) {
        return;
    }
    const auto work = [topology = m_folds.drawn(), scope = m_session.selection.scope()] {
        return tidyWithFrames(*topology, scope);
    };
    inBackground(this, work, [this, before = m_session.document.graph()](const Positions& positions) {
        m_tidying = false;
        if (before == m_session.document.graph()) {
            m_session.document.edit("Tidy", [&](Document&, Graph& graph) { applyPositions(graph, positions); });
            emit tidied();
        }
    });
}

void Placement::follow() {
    ++m_revision;
    const std::shared_ptr<const Topology> before = std::exchange(m_topology, m_session.document.sharedTopology());
    if (before->graph().name != m_topology->graph().name) {
        m_kept.clear();
    } else if (before != m_topology && !m_kept.empty() && needsNewLayout(*before, *m_topology)) {
        std::ranges::for_each(m_kept, [](auto& entry) { entry.second.isOutdated = true; });
    }
    for (auto kept = m_kept.begin(); kept != m_kept.end();) {
        const Node* node = m_session.document.topology().find(kept->first);
        const bool wasPresent = std::exchange(kept->second.isPresent, node != nullptr);
        const bool hasOtherName = node != nullptr && node->name != kept->second.name;
        if (hasOtherName) {
            kept->second.name = node->name;
        }
        kept = hasOtherName && !wasPresent ? m_kept.erase(kept) : std::next(kept);
    }
    placeTheRest();
    emit changed();
}

void Placement::placeTheRest() {
    std::set<Scope> folded;
    const auto isSettled = [&](const auto& node) {
        const auto kept = m_kept.find(node->id);
        return folded.contains(node->scope) || node->position || (kept != m_kept.end() && !kept->second.isOutdated) ||
               (m_folds.isFolded(node->scope) && folded.insert(node->scope).second);
    };
    const std::shared_ptr<const Topology> topology = m_folds.drawn();
    if (m_placing || std::ranges::count_if(topology->graph().nodes, isSettled) == topology->size()) {
        return;
    }
    m_placing = true;
    const auto work = [topology, kept = m_kept, folded, chained = !knowsEdges(m_session)] {
        Positions known;
        KeptPositions all = kept;
        std::erase_if(all, [](const auto& entry) { return entry.second.isOutdated; });
        for (const auto& [id, one] : all) {
            known[id] = one.position;
        }
        for (const auto& [id, position] : placeFramedScopes(*topology, known, folded)) {
            known[id] = position;
            all[id] = {position, topology->find(id)->name};
        }
        for (const auto& [id, position] : chained ? placeMissing(asChain(topology->graph()), known, folded)
                                                  : placeMissing(*topology, known, folded)) {
            all[id] = {position, topology->find(id)->name};
        }
        return all;
    };
    inBackground(this, work, [this, revision = m_revision](KeptPositions all) {
        m_placing = false;
        if (revision == m_revision) {
            m_kept = std::move(all);
        }
        follow();
    });
}

} // namespace heddle::ui
