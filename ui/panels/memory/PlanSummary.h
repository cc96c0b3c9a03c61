#pragma once

#include "ui/model/Runner.h"
#include "ui/panels/memory/PlanChart.h"
#include "ui/widgets/Widgets.h"

namespace heddle::ui {

/// The predicted peak beside the measured one, and the edges that would lower it.
class PlanSummary : public QWidget {
public:
    PlanSummary(Session& session, Runner& runner);

    void showPlan(std::shared_ptr<const PlannedGraph> planned);

private:
    void showMeasured();
    void showFixes();
    /// How many of the plan's edges it takes to lower the peak at all.
    std::size_t fewestEdges() const;
    void addEdges(std::size_t count);

    Session& m_session;
    Runner& m_runner;
    std::shared_ptr<const PlannedGraph> m_planned;
    /// The history's generation and end at the last edit.
    std::optional<std::pair<std::uint64_t, Nanoseconds>> m_edited;
    QLabel* m_peak;
    QLabel* m_rounded;
    QLabel* m_measured;
    QLabel* m_measuredWhen;
    QLabel* m_advice;
    QPushButton* m_addFewest;
    QPushButton* m_addAll;
};

} // namespace heddle::ui
