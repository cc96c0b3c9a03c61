#pragma once

#include "engine/predict/MemoryPlan.h"
#include "ui/model/SelectionState.h"
#include "ui/panels/memory/RowChart.h"
#include "ui/widgets/TextSize.h"

namespace heddle::ui {

/// A plan with the graph that its indexes are of.
struct PlannedGraph {
    std::shared_ptr<const Topology> topology = std::make_shared<Topology>();
    MemoryPlan plan;
};

/// A bar for each allocation, over the stages of the graph.
class PlanChart : public RowChart {
    Q_OBJECT

public:
    explicit PlanChart(SelectionState& selection);

    void showPlan(std::shared_ptr<const PlannedGraph> planned);
    /// The names of those that it can share an address with.
    QString sharingText(int row) const;

private:
    int rowCount() const override { return static_cast<int>(m_planned->plan.allocations.size()); }
    int rowHeight(int /*row*/) const override { return forText(26); }
    QRect rowArea() const override { return viewport()->rect().adjusted(0, forText(26), 0, 0); }
    void paintFrame(QPainter& painter) override;
    void paintRow(QPainter& painter, int row, const QRect& rect) override;
    void choose(int row) override;
    int chosenRow() const override;

    bool isSelected(const PlannedAllocation& allocation) const;
    /// 0 if the chart has no room for that column. Each row's tooltip tells the same.
    double sharingWidth() const;
    double xOfStage(double stage) const;

    SelectionState& m_selection;
    std::shared_ptr<const PlannedGraph> m_planned = std::make_shared<PlannedGraph>();
};

} // namespace heddle::ui
