#pragma once

#include "ui/model/TraceState.h"

#include <QWidget>

class QLabel;

namespace heddle::ui {

/// One line: where the run comes from, its median and spread, and its difference from the baseline. They are of
/// untraced launches where the run and the baseline have some, and otherwise of traced ones.
class RunSummary : public QWidget {
    Q_OBJECT

public:
    explicit RunSummary(TraceState& trace, QWidget* parent = nullptr);

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    void fit();
    void refresh();
    void showBaseline(const std::optional<BaselineDifference>& difference);

    TraceState& m_trace;
    QLabel* m_source;
    QLabel* m_total;
    QLabel* m_spread;
    QLabel* m_baseline;
    QLabel* m_difference;
    bool m_baselineIsSpare = false;
};

} // namespace heddle::ui
