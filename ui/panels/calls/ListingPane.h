#pragma once

#include "ui/model/LatestJob.h"
#include "ui/model/Session.h"
#include "ui/panels/calls/CodeView.h"
#include "ui/widgets/LazyPanel.h"

namespace heddle::ui {

/// A listing that is made off the UI thread while it can be seen. Choosing a line selects its node or edge.
class ListingPane : public LazyPanel {
public:
    /// It runs on another thread.
    using Work = std::function<Listing(const ListingStyle&)>;

    /// `prepare` is called at each refresh, on the UI thread. A subclass lays out the view.
    ListingPane(Session& session, std::function<Work()> prepare);

    CodeView* view() const { return m_view; }
    void setLanguage(exporting::Language language);
    /// Whether a change of the selection comes from this pane.
    bool isSelecting() const { return m_isSelecting; }

protected:
    /// After each refresh. `isRestyled` if the language or the width is not that of the listing before.
    virtual void present(bool isNew, bool isRestyled) = 0;
    bool isStale() const { return isOutdated() || m_job->isBusy(); }
    /// Empty for a line that concerns no node or edge of the graph on show.
    Selection subjectOf(std::size_t line) const;
    Session& session() const { return m_session; }

private:
    void refresh() override;
    void resizeEvent(QResizeEvent* event) override;
    ListingStyle wantedStyle() const;
    void followStyle();

    Session& m_session;
    std::function<Work()> m_prepare;
    CodeView* m_view = new CodeView;
    LatestJob* m_job = new LatestJob(this);
    exporting::Language m_language = exporting::Language::Cpp;
    ListingStyle m_requested;
    ListingStyle m_shown;
    bool m_isSelecting = false;
};

} // namespace heddle::ui
