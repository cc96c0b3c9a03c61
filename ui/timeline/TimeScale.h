#pragma once

#include "engine/base/Units.h"

#include <QString>

#include <vector>

namespace heddle::ui {

/// Maps a launch's times to x coordinates. It never shows more than the launch, plus a margin.
class TimeScale {
public:
    struct Tick {
        double x = 0;
        QString label;
    };

    /// These keep the view where it is, or keep it fitted if it was.
    void setPixels(double left, double right);
    void setLength(Nanoseconds length);

    void fit() { show(0, m_length); }
    void show(Nanoseconds start, Nanoseconds end);
    /// Above 1 zooms in. The time at `x` stays there.
    void zoom(double factor, double x);
    void pan(double pixels) { show(m_start + pixels * perPixel(), m_shown); }

    double left() const { return m_left; }
    double right() const { return m_right; }
    double xOf(Nanoseconds time) const { return m_left + (static_cast<double>(time.count()) - m_start) / perPixel(); }
    Nanoseconds timeAt(double x) const;
    std::vector<Tick> ticks() const;

private:
    double perPixel() const { return m_shown / (m_right - m_left); }
    void show(double start, double shown);

    double m_left = 0;
    double m_right = 1;
    /// In nanoseconds, with fractions so that small steps of a pan add up.
    double m_length = 1000;
    double m_start = 0;
    double m_shown = m_length;
};

} // namespace heddle::ui
