#include "ui/canvas/Canvas.h"

namespace heddle::ui {

const SceneCard* Canvas::selectedFold() const {
    return scene().foldOf(m_session.selection().nodes);
}

const SceneCard* Canvas::frameAtSelection(bool withCopies) const {
    const std::set<NodeId>& selected = m_session.selection().nodes;
    const SceneCard* found = nullptr;
    for (const SceneCard& card : scene().folded() ? std::span(scene().cards()) : std::span<const SceneCard>()) {
        if (card.shownCopy && (!withCopies || card.fold->hasCopies()) &&
            (selected.empty() || (card.fold->nodes.size >= selected.size() && scene().holdsAny(card, selected)))) {
            found = &card;
        }
    }
    return found;
}

void Canvas::toggleFold(const SceneCard& card) {
    m_framing = Framing::Manual;
    if (card.shownCopy) {
        m_folds.close(*card.fold);
    } else {
        m_opening = card.fold->nodes;
        m_folds.open(*card.fold);
    }
}

/// A selected node hands the selection to its counterpart, so that the inspector follows one kernel through the layers.
void Canvas::showCopy(const SceneCard& frame, std::uint32_t copy) {
    const auto graph = scene().folded();
    const Stretch from = frame.fold->children[*frame.shownCopy].nodes;
    const Stretch to = frame.fold->children[copy].nodes;
    m_framing = Framing::Manual;
    m_folds.open(*frame.fold, copy);
    const std::set<NodeId>& selected = m_session.selection().nodes;
    if (const auto place = selected.size() == 1 ? graph->placeOf(*selected.begin()) : std::nullopt;
        place && from.contains(*place)) {
        m_session.select({.nodes = {graph->nodeAt(to.first + *place - from.first).id}});
    }
}

void Canvas::useControl(const SceneCard& card, FoldControl control) {
    const auto copies = static_cast<std::uint32_t>(card.fold->children.size());
    if (control == FoldControl::Toggle) {
        toggleFold(card);
    } else if (control != FoldControl::Slow) {
        showCopy(card, (*card.shownCopy + (control == FoldControl::Next ? 1 : copies - 1)) % copies);
    } else if (const auto& slow = m_marks.slowCopiesOf(scene().folded(), *card.fold); !slow.empty()) {
        const auto next = std::ranges::upper_bound(slow, *card.shownCopy);
        showCopy(card, next != slow.end() ? *next : slow.front());
    }
}

void Canvas::stepFold(FoldControl control) {
    if (const SceneCard* frame = frameAtSelection(true)) {
        useControl(*frame, control);
    }
}

std::optional<FoldControl> Canvas::controlAt(QPointF point) const {
    const SceneCard* card = scene().cardAt(m_view.toScene(point));
    return card != nullptr && card->fold != nullptr ? foldControlAt(scene(), *card, m_marks, m_view.toScene(point))
                                                    : std::nullopt;
}

/// A node that another view selects gets a card to show that on.
void Canvas::followSelection() {
    m_crowd.invalidate();
    updateAfterLayout();
    const std::set<NodeId>& selected = m_session.selection().nodes;
    if (selected.size() == 1 && m_folds.isFolded() && !m_folds.isBusy() && scene().find(*selected.begin()) == nullptr &&
        m_session.topology().find(*selected.begin())->scope == m_session.scope()) {
        reveal();
    }
}

void Canvas::reveal() {
    m_folds.openWayToSelection();
    if (m_folds.isBusy() && scene().folded()) {
        m_framing = Framing::Manual;
    }
    m_revealIsDue = true;
    catchUp();
}

void Canvas::catchUp() {
    if (!isSettled()) {
        return;
    }
    if (const auto opening = std::exchange(m_opening, std::nullopt)) {
        const auto frame = std::ranges::find_if(
            scene().cards(), [&](const SceneCard& card) { return card.shownCopy && card.fold->nodes == opening; });
        if (frame != scene().cards().end()) {
            bringIntoView(frame->box);
        }
    }
    if (std::exchange(m_revealIsDue, false)) {
        if (const SceneCard* frame = m_session.selection().nodes.empty() ? nullptr : frameAtSelection(false);
            frame != nullptr && !isSelectionInView()) {
            bringIntoView(frame->box);
        }
        scrollToSelection();
    }
}

} // namespace heddle::ui
