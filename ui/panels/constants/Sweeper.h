#pragma once

#include "engine/analysis/Sweep.h"
#include "engine/formats/hrec/RunCollector.h"
#include "ui/model/GpuProcess.h"
#include "ui/model/LatestJob.h"

namespace heddle::ui {

/// Runs a copy of a document at each value of a constant. It has a GPU process of its own, with one executable, so each
/// point follows the last by the cheapest update method and the window's executables stay as they are.
class Sweeper : public QObject {
    Q_OBJECT

public:
    struct Plan {
        /// With one graph.
        Document document;
        std::string constant;
        std::vector<Number> values;
        std::uint32_t launches = defaultLaunches;
        Machine machine;
    };

    explicit Sweeper(QObject* parent = nullptr);

    /// Not while it is running.
    void start(Plan plan);
    /// The points so far stay.
    void stop();
    bool isRunning() const { return m_active || m_process.isBusy(); }

    const Plan& plan() const { return m_plan; }
    /// For the first of the plan's values.
    const std::vector<SweepPoint>& points() const { return m_points; }
    /// Why the last sweep ended with no GPU to run on. Empty otherwise.
    const QString& unavailableReason() const { return m_unavailable; }

signals:
    void changed();

private:
    void advance();
    void receive(const Event& event);
    void addPoint(SweepPoint point);

    GpuProcess m_process;
    RunCollector m_collector;
    RunPointer m_run;
    Plan m_plan;
    std::vector<SweepPoint> m_points;
    QString m_unavailable;
    bool m_active = false;
    LatestJob m_preparing{this};
};

} // namespace heddle::ui
