#include "ui/widgets/Panes.h"

#include "ui/widgets/TextSize.h"

#include <algorithm>

namespace heddle::ui {

namespace {

constexpr int leastPaneSide = 24;

} // namespace

Panes::Panes(std::initializer_list<Pane> panes) : m_panes(panes) {
    setHandleWidth(1);
    setChildrenCollapsible(false);
    for (const Pane& pane : m_panes) {
        pane.widget->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
        pane.widget->setMinimumSize(leastPaneSide, leastPaneSide);
        addWidget(pane.widget);
    }
    connect(this, &QSplitter::splitterMoved, this, [this] { m_isSharedByUser = true; });
    connect(&theme(), &Theme::changed, this, &Panes::share);
}

QSize Panes::sizeHint() const {
    return {neededWidth(), forText(200)};
}

QSize Panes::minimumSizeHint() const {
    return {count() * leastPaneSide, count() * leastPaneSide};
}

int Panes::neededWidth() const {
    int needed = 0;
    for (const Pane& pane : m_panes) {
        needed += forText(pane.width);
    }
    return needed;
}

void Panes::resizeEvent(QResizeEvent* event) {
    share();
    QSplitter::resizeEvent(event);
}

void Panes::share() {
    constexpr double usefulHeight = 150;
    const int needed = neededWidth();
    // Where neither way has room, the one that squeezes the panes less wins.
    const double across = static_cast<double>(width()) / needed;
    const double down = height() / (usefulHeight * count());
    const Qt::Orientation wanted = across < 1 && down > across ? Qt::Vertical : Qt::Horizontal;
    if (wanted != orientation()) {
        setOrientation(wanted);
        m_isSharedByUser = false;
    }
    if (m_isSharedByUser) {
        return;
    }
    int stretches = 0;
    for (const Pane& pane : m_panes) {
        stretches += pane.stretch;
    }
    const int spare = std::max(width() - (count() - 1) * handleWidth() - needed, 0);
    QList<int> shares;
    for (const Pane& pane : m_panes) {
        shares << (wanted == Qt::Vertical ? pane.weight * height()
                                          : forText(pane.width) + spare * pane.stretch / std::max(stretches, 1));
    }
    setSizes(shares);
}

} // namespace heddle::ui
