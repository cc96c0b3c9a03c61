#pragma once

#include "ui/model/Session.h"
#include "ui/widgets/LazyPanel.h"

class QPushButton;

namespace heddle::ui {

/// A bar for each traced launch of the graph on show, or for the slowest of each few, and a link to the slowest of all.
/// A click or an arrow key picks one.
class LaunchStrip : public LazyPanel {
    Q_OBJECT

public:
    explicit LaunchStrip(Session& session);

protected:
    void refresh() override;
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override { mousePressEvent(event); }
    void keyPressEvent(QKeyEvent* event) override;

private:
    struct TimedLaunch {
        Nanoseconds length{};
        Ref<ObservedLaunch> launch;

        auto operator<=>(const TimedLaunch&) const = default;
    };
    struct Bar {
        QRect box;
        TimedLaunch slowest;
        bool isShown = false;
    };

    std::vector<Bar> bars() const;
    std::optional<TimedLaunch> launchAt(int x) const;
    bool isCurrent() const { return m_trace.lock() == m_session.trace.get() && m_graph == m_session.trace.graph(); }
    void pick(Ref<ObservedLaunch> launch);

    Session& m_session;
    QPushButton* m_slowest;
    LatestJob m_job{this};
    /// In order of time. They stay on show while those of the next trace are on their way.
    std::vector<TimedLaunch> m_launches;
    /// What they are of.
    std::weak_ptr<const Trace> m_trace;
    Ref<ObservedGraph> m_graph;
};

} // namespace heddle::ui
