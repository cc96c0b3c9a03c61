#pragma once

#include "engine/gpu/recorder/Api.h"
#include "engine/gpu/recorder/Captures.h"
#include "engine/gpu/recorder/Modules.h"
#include "engine/trace/records/Protocol.h"

#include <atomic>
#include <memory>
#include <mutex>

namespace heddle::recorder {

/// Stops the program around one launch, and lets heddle-gpu read its memory for a snapshot. If heddle-gpu goes away,
/// the program goes on.
class Pause {
public:
    Pause(Spool& spool, const Modules& modules, const Captures& captures);
    Pause(const Pause&) = delete;
    Pause& operator=(const Pause&) = delete;
    ~Pause();

    /// Looks whether a snapshot is wanted.
    void poll();
    /// `offered` is the executable graph's own note of the last wish for which it was offered.
    bool isDue(std::uint64_t launch, std::uint32_t& offered) const;
    /// These two come on the launching thread.
    void beforeLaunch(raw::ExecId executable, std::uint64_t launch);
    void afterLaunch(bool succeeded);
    /// For the other threads, which would change the memory meanwhile.
    void waitUntilOver();

private:
    class Conversation;

    Spool& m_spool;
    const Modules& m_modules;
    const Captures& m_captures;
    /// Zero while none is wanted.
    std::atomic_uint32_t m_wish = 0;
    std::atomic_uint64_t m_launch = 0;
    /// It holds the mutex.
    std::atomic_uint32_t m_pausedThread = 0;
    std::mutex m_mutex;
    std::unique_ptr<Conversation> m_conversation;
};

} // namespace heddle::recorder
