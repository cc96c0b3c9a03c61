#pragma once

#include "engine/base/Units.h"

#include <QStringList>

#include <functional>
#include <vector>

class QWidget;

namespace heddle::benchmark {

using Milliseconds = std::chrono::duration<double, std::milli>;

inline constexpr Milliseconds frameBudget{16};

Milliseconds wallTimeOf(const std::function<void()>& work);
/// Only while the calling thread runs, so without waiting for other threads.
Milliseconds threadTimeOf(const std::function<void()>& work);
/// Of this process so far.
double peakMegabytes();
Milliseconds percentile(std::vector<Milliseconds> times, double share);

/// Runs events until then. Throws after two minutes.
void runUntil(const std::function<bool()>& condition);
/// Returns what it prints. Throws if it fails.
QByteArray runProgram(const QString& program, const QStringList& arguments);
/// From start to exit.
Milliseconds medianRunOf(const QString& program, const QStringList& arguments, int runs);

/// Zooms in by `notches` of the wheel and out again, three times at different places, panning on the way. Returns the
/// time of each step with its repaint.
std::vector<Milliseconds> panAndZoom(QWidget& widget, int notches);

/// Prints one line, and remembers a miss for the exit status.
void report(const std::string& work, const std::string& figures, bool isMet);
void reportFrames(const std::string& work, const std::vector<Milliseconds>& frames);
bool anyWasMissed();

} // namespace heddle::benchmark
