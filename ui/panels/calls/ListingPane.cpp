#include "ui/panels/calls/ListingPane.h"

#include "ui/widgets/Theme.h"

#include <QScopedValueRollback>

#include <algorithm>
#include <utility>

namespace heddle::ui {

ListingPane::ListingPane(Session& session, std::function<Work()> prepare)
    : m_session(session), m_prepare(std::move(prepare)) {
    connect(&session.document, &DocumentState::changed, this, &LazyPanel::invalidate);
    connect(&session.document, &DocumentState::opened, this, [this] {
        m_job->cancel();
        m_view->setListing({});
        invalidate();
    });
    connect(m_view, &CodeView::lineChosen, this, [this](std::size_t line) {
        if (Selection chosen = subjectOf(line); chosen != Selection{}) {
            const QScopedValueRollback selecting(m_isSelecting, true);
            m_session.selection.reveal(std::move(chosen));
        }
    });
    connect(&theme(), &Theme::changed, this, &ListingPane::followStyle);
}

void ListingPane::setLanguage(exporting::Language language) {
    m_language = language;
    followStyle();
}

void ListingPane::resizeEvent(QResizeEvent* /*event*/) {
    followStyle();
}

ListingStyle ListingPane::wantedStyle() const {
    return {m_language, std::clamp<std::size_t>(m_view->columnsIn(width()), 32, 100)};
}

void ListingPane::followStyle() {
    if (wantedStyle() != m_requested) {
        invalidate();
    }
}

void ListingPane::refresh() {
    m_requested = wantedStyle();
    m_job->start([work = m_prepare(), style = m_requested] { return work(style); },
                 [this, style = m_requested](Listing listing) {
                     const bool isNew = listing != m_view->listing();
                     if (isNew) {
                         m_view->setListing(std::move(listing));
                     }
                     present(isNew, std::exchange(m_shown, style) != style);
                 });
}

Selection ListingPane::subjectOf(std::size_t line) const {
    const Topology& topology = m_session.document.topology();
    Selection subject;
    for (const ListedRange& range : m_view->listing().ranges) {
        if (line < range.first || line >= range.end || range.isArgument) {
            continue;
        }
        const auto node = topology.indexOf(range.node);
        if (node && !range.from) {
            subject = {.nodes = {topology.node(*node).id}};
        } else if (const auto from = node ? topology.indexOf(*range.from) : std::nullopt) {
            return {.edge = EdgeEnds{topology.node(*from).id, topology.node(*node).id}};
        }
    }
    return subject;
}

} // namespace heddle::ui
