#include "ui/panels/memory/StepAxis.h"

#include "ui/widgets/Text.h"
#include "ui/widgets/TextSize.h"

#include <algorithm>
#include <cmath>
#include <ranges>

#include <QFontMetricsF>

namespace heddle::ui {
namespace {

constexpr double beforeFirstStep = -0.25;
constexpr double fewestSteps = 6;
constexpr double leastSpan = 1;

/// What follows a step by much less than this is drawn on the step's own line.
constexpr Nanoseconds shortestGap = std::chrono::milliseconds(250);
/// In a workspace all that follows a step is its effect. That stays near it, even if it took until the next step.
constexpr double reachOfEffects = 0.3;

} // namespace

/// A refusal's label is a whole sentence. Lessons name the release of old attachments, so its caption must not depend
/// on the label that a recording stored.
QString stepCaption(const StepTaken& step) {
    if (step.kind == StepKind::ReleaseOld) {
        return StepAxis::tr("release old");
    }
    return step.kind == StepKind::Refused ? StepAxis::tr("refused") : qt(step.label);
}

StepAxis::StepAxis(Workbench& workbench, QObject* parent) : QObject(parent), m_workbench(workbench) {}

bool StepAxis::isOfProgram() const {
    return m_workbench.origin() == Workbench::Origin::Inferred;
}

double StepAxis::positionOf(Nanoseconds time) const {
    const History& history = m_workbench.history();
    const auto& steps = history.steps();
    const auto next = std::ranges::upper_bound(steps, time, {}, &History::Step::time);
    const double start = next == steps.begin() ? 0 : toMicroseconds(std::prev(next)->time);
    const double gap = toMicroseconds(next == steps.end() ? history.end() : next->time) - start;
    const double share = std::clamp(
        (toMicroseconds(time) - start) / std::max(gap, isOfProgram() ? 1 : toMicroseconds(shortestGap)), 0.0, 1.0);
    if (next == steps.begin()) {
        return std::lerp(whole().from, steps.empty() ? fewestSteps - 1 : 0.0, share);
    }
    return static_cast<double>(next - steps.begin() - 1) + share * (isOfProgram() ? 1 : reachOfEffects);
}

double StepAxis::pixelsPerStep() const {
    constexpr std::size_t maxMeasured = 200;
    constexpr int widestCaption = 150;
    const auto& steps = m_workbench.history().steps();
    if (const std::tuple now(m_workbench.generation(), steps.size(), theme().textSize());
        std::exchange(m_measured, now) != now) {
        const QFontMetricsF metrics(fontOf(TextStyle::Small));
        double widest = forText(44);
        for (const History::Step& step : std::views::reverse(steps) | std::views::take(maxMeasured)) {
            widest = std::max(widest, metrics.horizontalAdvance(stepCaption(step.taken)));
        }
        m_pixelsPerStep = std::ceil((std::min<double>(widest, forText(widestCaption)) + spacing::normal) / 2);
    }
    return m_pixelsPerStep;
}

StepAxis::Range StepAxis::whole() const {
    const auto steps = static_cast<double>(m_workbench.history().steps().size());
    // A program does much before its first graph.
    return {isOfProgram() ? -std::max(1.0, steps / 10) : beforeFirstStep, std::max(steps + 1, fewestSteps)};
}

StepAxis::Range StepAxis::view(double pixels) const {
    const Range all = whole();
    if (!m_view || m_generation != m_workbench.generation()) {
        const double span = isOfProgram() ? all.span() : std::max(pixels / pixelsPerStep(), leastSpan);
        return {std::max(all.from, all.to - span), all.to};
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
