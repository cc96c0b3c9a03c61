#include "ui/memory/StepAxis.h"

#include <algorithm>

namespace heddle::ui {
namespace {

constexpr double beforeFirstStep = -0.25;
constexpr double fewestSteps = 6;
constexpr double leastSpan = 1;
constexpr double leastPixelsPerStep = 26;
/// What follows a step by much less than this is drawn on the step's own line.
constexpr Nanoseconds shortestGap = std::chrono::milliseconds(250);

} // namespace

StepAxis::StepAxis(Workbench& workbench, QObject* parent) : QObject(parent), m_workbench(workbench) {}

double StepAxis::positionOf(Nanoseconds time) const {
    const History& history = m_workbench.history();
    const auto& steps = history.steps();
    const auto next = std::ranges::upper_bound(steps, time, {}, &History::Step::time);
    if (next == steps.begin() && !steps.empty()) {
        return beforeFirstStep;
    }
    const double start = steps.empty() ? 0 : toMicroseconds(std::prev(next)->time);
    const double end = toMicroseconds(next == steps.end() ? history.end() : next->time);
    const double share =
        std::min((toMicroseconds(time) - start) / std::max(end - start, toMicroseconds(shortestGap)), 1.0);
    return steps.empty() ? share * (fewestSteps - 1) : static_cast<double>(next - steps.begin() - 1) + share;
}

StepAxis::Range StepAxis::whole() const {
    const auto steps = static_cast<double>(m_workbench.history().steps().size());
    return {beforeFirstStep, std::max(steps + 1, fewestSteps)};
}

StepAxis::Range StepAxis::view(double pixels) const {
    const Range all = whole();
    if (!m_view || m_generation != m_workbench.generation()) {
        return {std::max(all.from, all.to - std::max(pixels / leastPixelsPerStep, leastSpan)), all.to};
    }
    if (m_showsAll) {
        return all;
    }
    return m_followsEnd ? Range{all.to - m_view->span(), all.to} : *m_view;
}

void StepAxis::setView(Range range) {
    const Range all = whole();
    const double span = std::clamp(range.span(), leastSpan, all.span());
    const double from = std::max(all.from, std::min(range.from, all.to - span));
    m_view = {from, from + span};
    m_showsAll = span == all.span();
    m_followsEnd = range.from >= all.to - span;
    m_generation = m_workbench.generation();
    emit changed();
}

} // namespace heddle::ui
