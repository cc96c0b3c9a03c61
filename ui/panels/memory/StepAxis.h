#pragma once

#include "ui/model/Workbench.h"

namespace heddle::ui {

/// The time axis of the Memory and Lifetimes panels. Steps are microseconds or minutes apart, so step n stands at
/// position n, and time is linear only after a step.
class StepAxis : public QObject {
    Q_OBJECT

public:
    struct Range {
        double from = 0;
        double to = 1;

        double span() const { return to - from; }
    };

    StepAxis(Workbench& workbench, QObject* parent);

    /// Never falls as time rises.
    double positionOf(Nanoseconds time) const;
    Range whole() const;
    /// Until the user zooms or pans, and again once they pan to the end, it ends at the latest step.
    Range view(double pixels) const;
    void setView(Range range);
    /// How far apart steps must be for their captions, which take turns on two lines, to be whole.
    double pixelsPerStep() const;

signals:
    void changed();

private:
    bool isOfProgram() const;

    Workbench& m_workbench;
    std::optional<Range> m_view;
    bool m_followsEnd = true;
    bool m_showsAll = false;
    /// Of the history that `m_view` was chosen for.
    std::uint64_t m_generation = 0;
    /// The history, its length and the text size that `m_pixelsPerStep` was measured for.
    mutable std::tuple<std::uint64_t, std::size_t, int> m_measured;
    mutable double m_pixelsPerStep = 0;
};

QString stepCaption(const StepTaken& step);

} // namespace heddle::ui
