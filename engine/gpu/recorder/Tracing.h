#pragma once

#include "engine/gpu/recorder/Activities.h"
#include "engine/trace/records/Protocol.h"

namespace heddle::recorder {

/// Decides when GPU work is traced: by the mode, the program's profiler calls, commands and the count of launches.
class Tracing {
public:
    Tracing(Spool& spool, const Settings& settings, std::string controlPath);

    bool isOn() const { return m_on; }
    bool hasTraced() const { return m_hasTraced; }

    void start();
    void stop() { request(false, raw::TraceCause::Command); }
    void profilerCalled(bool start);
    void graphLaunched();
    /// Follows new commands, and the limit on spans.
    void poll();
    /// A loop body reports each iteration only if CUPTI was tracing when its graph was instantiated.
    void holdForInstantiation(bool held);
    /// The process can reach the memory of a second GPU.
    void expectPeerCopies();
    /// Leaves CUPTI's activity API to the program's own profiler, until `resume`.
    void standBack(raw::TraceCause cause);
    void resume();
    /// The GPU work that has ended.
    void flush();
    /// All of it. The driver may have shut down by then.
    void flushAtExit() { m_activities.flush(true); }

private:
    void request(bool wanted, raw::TraceCause cause);
    bool isDue() const;
    void apply(raw::TraceCause cause);
    std::optional<bool> takeCommand();

    Spool& m_spool;
    const Settings m_settings;
    const std::string m_controlPath;
    Activities m_activities;

    std::atomic_bool m_on = false;
    std::atomic_bool m_standsBack = false;
    std::atomic_bool m_hasTraced = false;
    /// Only where tracing is never on, and only until the program first profiles itself.
    std::atomic_bool m_tracesWholeGraphs = false;
    std::atomic_bool m_wanted = false;
    /// Since tracing was last asked for.
    std::atomic_uint64_t m_launches = 0;
    std::atomic_int m_holds = 0;
    /// Whether tracing is on only because nobody has said otherwise.
    std::atomic_bool m_isUnasked = false;
    std::size_t m_commandsSeen = 0;

    std::mutex m_mutex;
    bool m_cuptiIsOn = false;
    bool m_expectsPeerCopies = false;
};

} // namespace heddle::recorder
