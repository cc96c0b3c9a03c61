#include "ui/canvas/Placement.h"

#include "ui/session/Background.h"

namespace heddle::ui {

Placement::Placement(Session& session) : m_session(session) {
    connect(&session, &Session::documentChanged, this, &Placement::follow);
    connect(&session, &Session::opened, this, [this] {
        forget();
        follow();
    });
    follow();
}

std::optional<Position> Placement::positionOf(const Node& node) const {
    if (node.position) {
        return node.position;
    }
    const auto found = m_kept.find(node.id);
    return found == m_kept.end() ? std::nullopt : std::optional(found->second);
}

void Placement::pin(Graph& graph, Scope scope) const {
    for (auto& node : graph.nodes) {
        if (!node->position && node->scope == scope && m_kept.contains(node->id)) {
            node.edit().position = m_kept.at(node->id);
        }
    }
}

void Placement::tidy() {
    if (std::exchange(m_tidying, true)) {
        return;
    }
    const auto work = [graph = m_session.graph(), scope = m_session.scope()] {
        return heddle::tidy(Topology(graph), scope);
    };
    inBackground(this, work, [this, before = m_session.graph()](const Positions& positions) {
        m_tidying = false;
        if (before == m_session.graph()) {
            m_session.edit("Tidy", [&](Document&, Graph& graph) { applyPositions(graph, positions); });
            emit tidied();
        }
    });
}

void Placement::forget() {
    m_kept.clear();
    m_names.clear();
    m_present.clear();
}

void Placement::follow() {
    ++m_revision;
    if (std::exchange(m_graph, m_session.graph().name) != m_session.graph().name) {
        forget();
    }
    std::erase_if(m_kept, [this](const auto& kept) {
        const Node* node = m_session.topology().find(kept.first);
        if (node == nullptr) {
            m_present.erase(kept.first);
            return false;
        }
        const bool returned = m_present.insert(node->id).second;
        return std::exchange(m_names[node->id], node->name) != node->name && returned;
    });
    placeTheRest();
    emit changed();
}

void Placement::placeTheRest() {
    const auto isPlaced = [this](const auto& node) { return positionOf(*node).has_value(); };
    if (m_placing || std::ranges::all_of(m_session.graph().nodes, isPlaced)) {
        return;
    }
    m_placing = true;
    const auto work = [graph = m_session.graph(), known = m_kept] { return placeMissing(Topology(graph), known); };
    inBackground(this, work, [this, revision = m_revision](const Positions& positions) {
        m_placing = false;
        if (revision == m_revision) {
            for (const auto& [id, position] : positions) {
                m_kept[id] = position;
                m_names[id] = m_session.topology().find(id)->name;
            }
        }
        follow();
    });
}

} // namespace heddle::ui
