#include "engine/gpu/recorder/Tracing.h"

#include <fcntl.h>
#include <unistd.h>

namespace heddle::recorder {
namespace {

using raw::TraceCause;
using raw::TraceMode;

/// Keeps the recording of a long program that never calls the profiler small enough to open.
constexpr std::uint64_t maxUnaskedSpans = 5'000'000;

bool countsLaunches(const Settings& settings) {
    return settings.skippedLaunches > 0 || settings.tracedLaunches > 0;
}

} // namespace

Tracing::Tracing(Spool& spool, const Settings& settings, std::string controlPath)
    : m_spool(spool), m_settings(settings), m_controlPath(std::move(controlPath)), m_activities(spool) {}

void Tracing::start() {
    const std::optional<bool> command = takeCommand();
    m_wanted = command.value_or(m_settings.mode == TraceMode::Auto || m_settings.mode == TraceMode::All);
    m_isUnasked = !command && m_settings.mode == TraceMode::Auto && m_settings.tracedLaunches == 0;
    apply(TraceCause::Start);
    if (m_settings.mode == TraceMode::Off && !m_standsBack) {
        m_hasTraced = m_tracesWholeGraphs = m_activities.setWholeGraphs(true);
    }
}

void Tracing::profilerCalled(bool start) {
    if (m_settings.mode == TraceMode::Profiler || (m_settings.mode == TraceMode::Auto && !countsLaunches(m_settings))) {
        request(start, TraceCause::ProfilerCall);
    }
}

void Tracing::graphLaunched() {
    if (m_wanted && countsLaunches(m_settings)) {
        ++m_launches;
        if (isDue() != m_on) {
            apply(TraceCause::LaunchCount);
        }
    }
}

void Tracing::poll() {
    if (const auto command = takeCommand()) {
        request(*command, TraceCause::Command);
    } else if (m_isUnasked && m_activities.spans() > maxUnaskedSpans) {
        request(false, TraceCause::SpanLimit);
        m_spool.notice(raw::NoticeKind::Incomplete, "Tracing paused after 5 million spans; --trace all has no limit.");
    }
}

void Tracing::holdForInstantiation(bool held) {
    m_holds += held ? 1 : -1;
    apply(TraceCause::Command);
}

void Tracing::expectPeerCopies() {
    const std::scoped_lock lock(m_mutex);
    if (!std::exchange(m_expectsPeerCopies, true) && m_cuptiIsOn) {
        const RelaxedCapture relaxed;
        m_activities.setEnabled(true, true);
    }
}

void Tracing::standBack(TraceCause cause) {
    m_standsBack = true;
    if (cause != TraceCause::Start) {
        apply(cause);
        const RelaxedCapture relaxed;
        if (m_tracesWholeGraphs.exchange(false)) {
            m_activities.setWholeGraphs(false);
        }
        m_activities.release();
    }
}

void Tracing::resume() {
    m_standsBack = false;
    apply(TraceCause::ProgramProfiler);
}

void Tracing::flush() {
    const RelaxedCapture relaxed;
    m_activities.flush(false);
}

void Tracing::request(bool wanted, TraceCause cause) {
    m_isUnasked = false;
    m_launches = cause == TraceCause::Command ? m_settings.skippedLaunches : 0;
    m_wanted = wanted;
    apply(cause);
}

bool Tracing::isDue() const {
    const std::uint64_t launches = m_launches;
    return m_wanted && launches >= m_settings.skippedLaunches &&
           (m_settings.tracedLaunches == 0 || launches - m_settings.skippedLaunches < m_settings.tracedLaunches);
}

void Tracing::apply(TraceCause cause) {
    const std::scoped_lock lock(m_mutex);
    const bool allowed = m_settings.mode != TraceMode::Off && !m_standsBack;
    const bool due = allowed && isDue();
    if (const bool needed = due || (allowed && m_holds > 0); needed != m_cuptiIsOn) {
        // The start comes inside cuInit, where no capture can be open and the driver is not ready for calls.
        std::optional<RelaxedCapture> relaxed;
        if (cause != TraceCause::Start) {
            relaxed.emplace();
        }
        m_cuptiIsOn = m_activities.setEnabled(needed, m_expectsPeerCopies) && needed;
        m_hasTraced = m_hasTraced || m_cuptiIsOn;
    }
    const bool on = due && m_cuptiIsOn;
    if (m_on.exchange(on) != on || cause == TraceCause::Start || cause == TraceCause::ProfilerCall) {
        m_spool.write(raw::TracingChanged{m_spool.now(), on, cause});
    }
}

std::optional<bool> Tracing::takeCommand() {
    const int file = open(m_controlPath.c_str(), O_RDONLY | O_CLOEXEC);
    if (file < 0) {
        return std::nullopt;
    }
    std::optional<bool> last;
    for (char command = 0; pread(file, &command, 1, static_cast<off_t>(m_commandsSeen)) == 1; ++m_commandsSeen) {
        last = command == startCommand;
    }
    close(file);
    return last;
}

} // namespace heddle::recorder
