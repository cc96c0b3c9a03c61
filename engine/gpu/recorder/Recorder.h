#pragma once

#include "engine/gpu/recorder/Callbacks.h"
#include "engine/gpu/recorder/ProgramProfiler.h"

#include <semaphore.h>

namespace heddle::recorder {

/// The recorder in one process of someone else's program. It is never destroyed, because the driver calls back until
/// the very end. This class has its start, its flushing thread and its end.
class Recorder {
public:
    /// Does nothing unless heddle-gpu started the program.
    static void start();
    /// Null before the start, in a forked child, and once nobody reads the records.
    static Recorder* active();

    Spool& spool() { return m_spool; }
    Tensors& tensors() { return m_callbacks.tensors(); }
    bool wantsRanges() const { return m_tracing.isOn() || m_callbacks.isCapturing(); }

private:
    Recorder(const std::string& folder, const Settings& settings);

    bool attach(const Settings& settings);
    void flushPeriodically();
    bool isAbandoned() const;
    void finish();
    static void exitWithoutHandlers(int status);
    static void onCallback(void* self, CUpti_CallbackDomain domain, CUpti_CallbackId id, const void* data) noexcept;

    const std::string m_folder;
    Spool m_spool;
    Tracing m_tracing;
    ProgramProfiler m_programProfiler{m_spool, m_tracing};
    Callbacks m_callbacks;
    /// A program may load it after it has started CUDA.
    bool m_awaitsPyTorch;

    /// Held by the flushing thread while it calls CUPTI, so that the process does not shut CUPTI down meanwhile.
    std::timed_mutex m_flushMutex;
    std::atomic_bool m_finished = false;
    /// The first asks the flushing thread to finish, and the second says that it has.
    sem_t m_leaving{};
    sem_t m_mayLeave{};
    const pid_t m_process;
};

} // namespace heddle::recorder
