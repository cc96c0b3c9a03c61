#pragma once

#include "engine/trace/Trace.h"

#include <QString>

#include <algorithm>
#include <vector>

namespace heddle::ui {

/// Maps times to x coordinates. It shows nothing before zero or past its length.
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
    /// With this share of the range's length free on either side.
    void show(TimeRange range, double margin);
    /// Above 1 zooms in. The time at `x` stays there.
    void zoom(double factor, double x);
    void pan(double pixels) { show(m_start + pixels * perPixel(), m_shown); }

    double left() const { return m_left; }
    double right() const { return m_right; }
    double xOf(Nanoseconds time) const { return m_left + (static_cast<double>(time.count()) - m_start) / perPixel(); }
    Nanoseconds timeAt(double x) const;
    /// Cut off just out of view, since a deep zoom would otherwise reach coordinates that cannot be painted.
    double paintedX(Nanoseconds time) const { return std::clamp(xOf(time), m_left - 8, m_right + 24); }
    /// Those in view within the range, counting from its start.
    std::vector<Tick> ticks(TimeRange range) const;

    bool showsTheSameAs(const TimeScale& other) const { return m_start == other.m_start && m_shown == other.m_shown; }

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
