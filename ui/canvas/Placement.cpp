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
    if (std::exchange(m_graph, m_session.document.graph().name) != m_session.document.graph().name) {
        m_kept.clear();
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
        return folded.contains(node->scope) || positionOf(*node) ||
               (m_folds.isFolded(node->scope) && folded.insert(node->scope).second);
    };
    const std::shared_ptr<const Topology> topology = m_folds.drawn();
    if (m_placing || std::ranges::count_if(topology->graph().nodes, isSettled) == topology->size()) {
        return;
    }
    m_placing = true;
    const auto work = [topology, kept = m_kept, folded, chained = !knowsEdges(m_session)] {
        Positions known;
        for (const auto& [id, one] : kept) {
            known[id] = one.position;
        }
        KeptPositions all = kept;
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
