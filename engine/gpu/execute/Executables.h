#pragma once

#include "engine/gpu/execute/Launcher.h"
#include "engine/protocol/ExecutableTable.h"

namespace heddle::cuda {

/// A workspace's executables and clones, and the steps that a user takes on them by hand.
class Executables {
public:
    /// Old attachments are released after the workspace has been idle for the first duration, at the latest after the
    /// second, or at once if many accumulate.
    static constexpr auto idleBeforeRelease = std::chrono::milliseconds(200);
    static constexpr auto longestWaitForRelease = std::chrono::milliseconds(500);

    explicit Executables(Resources& resources)
        : m_resources(resources), m_table(resources.journal()), m_launcher(resources) {}

    Launcher& launcher() { return m_launcher; }
    bool isHolding() const { return m_launcher.isHolding(); }
    const LiveExecutable& at(ExecutableId id) const { return m_table.executables.at(id); }
    /// Makes it if need be. If `work` throws, the executable is discarded.
    void change(ExecutableId id, const ExecutableState& state,
                const std::function<void(LiveExecutable&, const Updated&)>& work);
    void destroy(ExecutableId id) { m_table.destroy(id); }

    void take(const step::Launch& launch);
    void take(const step::LetGo& /*letGo*/) { m_launcher.letGo(); }
    void take(const step::Clone& clone);
    void take(const step::Destroy& destroy) { m_table.destroy(destroy.owner); }
    void take(const step::SetAutoRelease& autoRelease) { m_autoRelease = autoRelease.on; }
    void take(const step::Synchronize& synchronize);

    void releaseOldIfDue(Nanoseconds idleFor);
    /// Releases the old attachments of each executable graph that has some and is `due`.
    void releaseOld(const std::function<bool(const LiveExecutable&)>& due);

private:
    bool needsTracedLaunch(const LiveExecutable& executable) const;

    Resources& m_resources;
    ExecutableTable<LiveExecutable> m_table;
    /// Instantiated while tracing was off, so that their loops would not report each iteration.
    std::set<ExecutableId> m_untraced;
    Launcher m_launcher;
    bool m_autoRelease = true;
};

} // namespace heddle::cuda
