#include "ui/canvas/Navigator.h"

#include "engine/model/Repeats.h"
#include "ui/canvas/Originals.h"

namespace heddle::ui {

Navigator::Navigator(SelectionState& selection, SceneView& view) : m_selection(selection), m_view(view) {
    connect(&view, &SceneView::sceneChanged, this, &Navigator::catchUp);
    connect(&selection, &SelectionState::changed, this, &Navigator::followSelection);
    connect(&selection, &SelectionState::revealRequested, this, &Navigator::reveal);
}

const SceneCard* Navigator::selectedFold() const {
    return scene().foldOf(m_selection.get().nodes);
}

const SceneCard* Navigator::frameAtSelection(bool withCopies) const {
    const std::set<NodeId>& selected = m_selection.get().nodes;
    const SceneCard* found = nullptr;
    for (const SceneCard& card : scene().folded() ? std::span(scene().cards()) : std::span<const SceneCard>()) {
        if (card.shownCopy && (!withCopies || card.fold->hasCopies()) &&
            (selected.empty() || (card.fold->nodes.size >= selected.size() && scene().holdsAny(card, selected)))) {
            found = &card;
        }
    }
    return found;
}

QRectF Navigator::boxOfSelection() const {
    const Selection& selection = m_selection.get();
    if (const Wire* wire = selection.edge ? scene().find(*selection.edge) : nullptr) {
        return scene().cards()[wire->from].anchor() | scene().cards()[wire->to].anchor();
    }
    if (const SceneCard* fold = selectedFold()) {
        return fold->anchor();
    }
    QRectF box;
    for (const NodeId id : selection.edge ? std::set{selection.edge->from, selection.edge->to} : selection.nodes) {
        if (const SceneCard* card = scene().find(id)) {
            box |= card->box;
        }
    }
    return box;
}

void Navigator::enterSelection() {
    const auto& nodes = m_selection.get().nodes;
    const Node* node = nodes.size() == 1 ? m_selection.document().topology().find(*nodes.begin()) : nullptr;
    if (const SceneCard* fold = selectedFold()) {
        toggleFold(*fold);
    } else if (node != nullptr && bodyCount(node->operation) > 0) {
        m_selection.showScope({originalOf(*node), 0});
        m_selection.select({});
    }
}

void Navigator::leaveScope() {
    if (const SceneCard* frame = frameAtSelection(false)) {
        std::set<NodeId> nodes = scene().nodesOf(*frame);
        toggleFold(*frame);
        m_selection.select({.nodes = std::move(nodes)});
    } else if (!m_selection.scope().isTop()) {
        m_selection.reveal({.nodes = {m_selection.scope().parent}});
    }
}

void Navigator::toggleFold(const SceneCard& card) {
    m_view.holdView();
    if (card.shownCopy) {
        m_view.folds().close(*card.fold);
    } else {
        m_opening = card.fold->nodes;
        m_view.folds().open(*card.fold);
    }
}

/// A selected node hands the selection to its counterpart, so that the inspector follows one kernel through the layers.
void Navigator::showCopy(const SceneCard& frame, std::uint32_t copy) {
    const auto graph = scene().folded();
    const Stretch from = frame.fold->children[*frame.shownCopy].nodes;
    const Stretch to = frame.fold->children[copy].nodes;
    m_view.holdView();
    m_view.folds().open(*frame.fold, copy);
    const std::set<NodeId>& selected = m_selection.get().nodes;
    if (const auto place = selected.size() == 1 ? graph->placeOf(*selected.begin()) : std::nullopt;
        place && from.contains(*place)) {
        m_selection.select({.nodes = {graph->nodeAt(to.first + *place - from.first).id}});
    }
}

void Navigator::useControl(const SceneCard& card, FoldControl control) {
    const auto copies = static_cast<std::uint32_t>(card.fold->children.size());
    if (control == FoldControl::Toggle) {
        toggleFold(card);
    } else if (control != FoldControl::Slow) {
        showCopy(card, (*card.shownCopy + (control == FoldControl::Next ? 1 : copies - 1)) % copies);
    } else if (const auto& slow = m_view.marks().slowCopiesOf(scene().folded(), *card.fold); !slow.empty()) {
        const auto next = std::ranges::upper_bound(slow, *card.shownCopy);
        showCopy(card, next != slow.end() ? *next : slow.front());
    }
}

void Navigator::stepFold(FoldControl control) {
    if (const SceneCard* frame = frameAtSelection(true)) {
        useControl(*frame, control);
    }
}

/// A node that another view selects gets a card to show that on.
void Navigator::followSelection() {
    const std::set<NodeId>& selected = m_selection.get().nodes;
    if (selected.size() == 1 && m_view.folds().isFolded() && !m_view.folds().isBusy() &&
        scene().find(*selected.begin()) == nullptr &&
        m_selection.document().topology().find(*selected.begin())->scope == m_selection.scope()) {
        reveal();
    }
}

void Navigator::reveal() {
    const Scope scope = m_selection.scope();
    m_selection.showScope({drawnNode(m_selection.document().topology(), scope.parent), scope.body});
    m_view.folds().openWayToSelection();
    if (m_view.folds().isBusy() && scene().folded()) {
        m_view.holdView();
    }
    m_revealIsDue = true;
    catchUp();
}

void Navigator::catchUp() {
    if (!m_view.isSettled()) {
        return;
    }
    if (const auto opening = std::exchange(m_opening, std::nullopt)) {
        const auto frame = std::ranges::find_if(
            scene().cards(), [&](const SceneCard& card) { return card.shownCopy && card.fold->nodes == opening; });
        if (frame != scene().cards().end()) {
            m_view.bringIntoView(frame->box);
        }
    }
    if (std::exchange(m_revealIsDue, false)) {
        if (const SceneCard* frame = m_selection.get().nodes.empty() ? nullptr : frameAtSelection(false);
            frame != nullptr && !m_view.isInView(boxOfSelection())) {
            m_view.bringIntoView(frame->box);
        }
        scrollToSelection();
    }
}

} // namespace heddle::ui
