#include "ui/panels/calls/GraphPane.h"

#include "ui/widgets/Boxes.h"

#include <algorithm>
#include <set>

namespace heddle::ui {

GraphPane::GraphPane(Session& session, std::function<Work()> prepare) : ListingPane(session, std::move(prepare)) {
    columnLayout(this, {}, 0, {view()});
    connect(&session.selection, &SelectionState::changed, this, [this] {
        m_needsReveal = !isSelecting();
        isVisible() ? lightSelection() : invalidate();
    });
    connect(&session.selection, &SelectionState::hoverChanged, this, &GraphPane::lightHovered);
    connect(view(), &CodeView::lineHovered, this, [this](std::optional<std::size_t> line) {
        const Selection subject = line ? subjectOf(*line) : Selection{};
        this->session().selection.hover(subject.nodes.empty() ? NodeId{} : *subject.nodes.begin());
    });
}

void GraphPane::present(bool /*isNew*/, bool isRestyled) {
    m_needsReveal = m_needsReveal || isRestyled;
    lightSelection();
    lightHovered();
}

void GraphPane::lightSelection() {
    const Selection& selection = session().selection.get();
    const auto nameOf = [this](NodeId id) { return session().document.topology().find(id)->name; };
    std::set<NodeName> nodes;
    std::ranges::transform(selection.nodes, std::inserter(nodes, nodes.end()), nameOf);
    const auto edge = selection.edge
                          ? std::optional(std::pair(nameOf(selection.edge->from), nameOf(selection.edge->to)))
                          : std::nullopt;
    view()->light(CodeView::Light::Selected, [&](const ListedRange& range) {
        return range.from ? edge && edge->first == *range.from && edge->second == range.node
                          : nodes.contains(range.node);
    });
    if (m_needsReveal) {
        view()->revealSelected();
    }
    // A node that was just added has no lines until the next listing.
    m_needsReveal = m_needsReveal && isStale();
}

void GraphPane::lightHovered() {
    if (isVisible()) {
        const Node* node = session().document.topology().find(session().selection.hovered());
        view()->light(CodeView::Light::Hovered, [node](const ListedRange& range) {
            return node != nullptr && !range.from && range.node == node->name;
        });
    }
}

} // namespace heddle::ui
