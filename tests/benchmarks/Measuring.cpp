#include "tests/benchmarks/Measuring.h"

#include "engine/base/Error.h"

#include <QCoreApplication>
#include <QDeadlineTimer>
#include <QFile>
#include <QProcess>
#include <QTimer>
#include <QWheelEvent>
#include <QWidget>

#include <fmt/format.h>

#include <algorithm>
#include <ctime>

namespace heddle::benchmark {
namespace {

bool missed = false;

Milliseconds threadClock() {
    timespec now{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return std::chrono::seconds(now.tv_sec) + Nanoseconds(now.tv_nsec);
}

} // namespace

Milliseconds wallTimeOf(const std::function<void()>& work) {
    const auto start = std::chrono::steady_clock::now();
    work();
    return std::chrono::steady_clock::now() - start;
}

Milliseconds threadTimeOf(const std::function<void()>& work) {
    const Milliseconds start = threadClock();
    work();
    return threadClock() - start;
}

// getrusage would also count what the parent held when it started this process.
double peakMegabytes() {
    QFile status("/proc/self/status");
    if (!status.open(QIODevice::ReadOnly)) {
        throw Error("This system does not tell a process's peak memory.");
    }
    return QString(status.readAll()).section("VmHWM:", 1).section("kB", 0, 0).toDouble() * 1024 / 1e6;
}

Milliseconds percentile(std::vector<Milliseconds> times, double share) {
    std::ranges::sort(times);
    return times.at(std::min(times.size() - 1, static_cast<std::size_t>(share * static_cast<double>(times.size()))));
}

void runUntil(const std::function<bool()>& condition) {
    QTimer wake;
    wake.start(std::chrono::milliseconds(100));
    for (const QDeadlineTimer deadline(std::chrono::minutes(2)); !condition();) {
        if (deadline.hasExpired()) {
            throw Error("The window did not settle in two minutes.");
        }
        QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
    }
}

QByteArray runProgram(const QString& program, const QStringList& arguments) {
    QProcess process;
    process.start(program, arguments);
    if (!process.waitForFinished(-1) || process.exitStatus() != QProcess::NormalExit || process.exitCode() != 0) {
        throw Error(fmt::format("{} failed: {} {}", program.toStdString(), process.errorString().toStdString(),
                                process.readAllStandardError().toStdString()));
    }
    return process.readAllStandardOutput();
}

Milliseconds medianRunOf(const QString& program, const QStringList& arguments, int runs) {
    std::vector<Milliseconds> times(runs);
    std::ranges::generate(times, [&] { return wallTimeOf([&] { runProgram(program, arguments); }); });
    return percentile(times, 0.5);
}

std::vector<Milliseconds> panAndZoom(QWidget& widget, int notches) {
    std::vector<Milliseconds> frames;
    const auto turn = [&](QPointF at, QPoint angle) {
        QWheelEvent event(at, widget.mapToGlobal(at), {}, angle, {}, {}, Qt::NoScrollPhase, false);
        frames.push_back(wallTimeOf([&] {
            QCoreApplication::sendEvent(&widget, &event);
            widget.repaint();
        }));
    };
    for (const double share : {0.5, 0.42, 0.58}) {
        const QPointF at(widget.width() * share, widget.height() * share);
        for (int step = 0; step < 2 * notches; ++step) {
            turn(at, {0, step < notches ? 120 : -120});
            turn(at, {120, 0});
            turn(at, {-120, 0});
        }
    }
    return frames;
}

void report(const std::string& work, const std::string& figures, bool isMet) {
    missed = missed || !isMet;
    fmt::print("{:<6} {:<36} {}\n", isMet ? "met" : "MISSED", work, figures);
    std::fflush(stdout);
}

void reportFrames(const std::string& work, const std::vector<Milliseconds>& frames) {
    report(work,
           fmt::format("{} frames: median {:.1f} ms, 95% under {:.1f} ms, worst {:.1f} ms; {:.0f} MB", frames.size(),
                       percentile(frames, 0.5).count(), percentile(frames, 0.95).count(), percentile(frames, 1).count(),
                       peakMegabytes()),
           percentile(frames, 0.95) < frameBudget && peakMegabytes() < 1000);
}

bool anyWasMissed() {
    return missed;
}

} // namespace heddle::benchmark
