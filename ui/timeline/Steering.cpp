#include "ui/timeline/Steering.h"

#include <QKeyEvent>

#include <cmath>

namespace heddle::ui {
namespace {

constexpr double zoomStep = 1.35;
constexpr double panStepPixels = 80;

} // namespace

bool isSteeringKey(const QKeyEvent& event) {
    constexpr std::array keys{Qt::Key_W, Qt::Key_A, Qt::Key_S, Qt::Key_D, Qt::Key_F, Qt::Key_Left, Qt::Key_Right};
    return event.modifiers() == Qt::NoModifier && std::ranges::count(keys, event.key()) != 0;
}

void steerByKey(TimeScale& scale, int key, double x) {
    if (key == Qt::Key_W || key == Qt::Key_S) {
        scale.zoom(key == Qt::Key_W ? zoomStep : 1 / zoomStep, x);
    } else if (key == Qt::Key_F) {
        scale.fit();
    } else {
        scale.pan(key == Qt::Key_A || key == Qt::Key_Left ? -panStepPixels : panStepPixels);
    }
}

void steerByWheel(TimeScale& scale, QPointF notches, double x) {
    scale.pan(-notches.x() * panStepPixels);
    scale.zoom(std::pow(zoomStep, notches.y()), x);
}

void zoomInto(TimeScale& scale, TimeRange range, double x) {
    // The range may already fill the view, and fitting it would then do nothing.
    if (scale.xOf(range.end) - scale.xOf(range.start) > (scale.right() - scale.left()) * 0.8) {
        scale.zoom(4, x);
    } else {
        scale.show(range, 0.1);
    }
}

void panTo(TimeScale& scale, TimeRange range) {
    if (scale.xOf(range.end) < scale.left() || scale.xOf(range.start) > scale.right()) {
        scale.pan(scale.xOf(range.start) - (scale.left() + scale.right()) / 2);
    }
}

/// Most of a program's life is often its start, in which the GPU does little.
void frameLaunches(TimeScale& scale, const Timeline& program) {
    const auto& launches = program.tracks.front()->extents;
    scale.show(launches.empty() ? TimeRange{{}, program.length}
                                : TimeRange{launches[0].start, std::ranges::max(launches, {}, &TimeRange::end).end},
               1.0 / 30);
}

void frameMoment(TimeScale& scale, const Timeline& program, Nanoseconds moment) {
    // A program's exit, for one, comes after its last span.
    scale.setLength(std::max(program.length, moment + moment / 100));
    const auto& extents = program.tracks.front()->extents;
    const auto next = std::ranges::find_if(extents, [&](TimeRange each) { return each.start > moment; });
    const Nanoseconds before = next - extents.begin() >= 2 ? moment - next[-2].start : Nanoseconds::max();
    const Nanoseconds after = extents.end() - next >= 2 ? next[1].end - moment : Nanoseconds::max();
    const Nanoseconds reach = std::min({before, after, program.length / 40}) * 2 + std::chrono::microseconds(10);
    scale.show({moment - reach, moment + reach}, 0);
}

} // namespace heddle::ui
