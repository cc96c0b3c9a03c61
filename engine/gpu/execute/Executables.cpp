#include "engine/gpu/execute/Executables.h"

#include "engine/predict/TimedCopies.h"

namespace heddle::cuda {

bool Executables::needsTracedLaunch(const LiveExecutable& executable) const {
    return executable.owner() && !m_untraced.contains(executable.id()) &&
           mustTraceFirstLaunch(executable.revision().topology, m_resources.gpu().tracer() != nullptr);
}

void Executables::change(ExecutableId id, const ExecutableState& state,
                         const std::function<void(LiveExecutable&, const Updated&)>& work) {
    LiveExecutable& executable = m_table.executables.try_emplace(id, m_resources, id).first->second;
    const bool holding = m_launcher.isHolding();
    try {
        m_resources.gpu().setTracing(!holding);
        if (!holding && m_untraced.erase(id) > 0) {
            executable.destroyExecutable();
        }
        const Updated update = executable.follow(state);
        if (holding && update.method == UpdateMethod::Instantiate &&
            mustTraceFirstLaunch(state.effective->topology, m_resources.gpu().tracer() != nullptr)) {
            m_untraced.insert(id);
        }
        m_resources.memory().sample();
        work(executable, update);
    } catch (...) {
        if (!holding) {
            CU_RAW(cuStreamSynchronize)(m_resources.gpu().stream());
        }
        m_table.executables.erase(id);
        throw;
    }
}

void Executables::take(const step::Launch& launch) {
    LiveExecutable& executable = m_table.launchable(launch.executable);
    for (const auto& [id, other] : m_table.executables) {
        if (launch.hold && !isHolding() && needsTracedLaunch(other)) {
            m_launcher.uploadTraced(other);
        }
    }
    m_launcher.launch(executable, {.hold = launch.hold, .traced = needsTracedLaunch(executable)});
}

void Executables::take(const step::Clone& clone) {
    m_table.clone(clone.executable, [&] {
        CUgraph graph = nullptr;
        CU(cuGraphClone, &graph, at(clone.executable).driverGraph().handle());
        return std::shared_ptr<void>(Owned<CUgraph>(graph));
    });
}

void Executables::take(const step::Synchronize& /*synchronize*/) {
    m_launcher.requireIdle("Synchronising");
    m_resources.journal().step(StepKind::Synchronize, "synchronise");
    m_resources.gpu().synchronize();
}

void Executables::releaseOldIfDue(Nanoseconds idleFor) {
    releaseOld([&](const LiveExecutable& executable) {
        const Nanoseconds waited = m_resources.journal().now() - executable.supersededSince().value();
        return m_autoRelease &&
               (idleFor >= idleBeforeRelease || waited >= longestWaitForRelease || executable.hasPiledUp());
    });
}

void Executables::releaseOld(const std::function<bool(const LiveExecutable&)>& due) {
    for (auto entry = m_table.executables.begin(); entry != m_table.executables.end();) {
        try {
            if (entry->second.supersededSince() && due(entry->second)) {
                entry->second.releaseOld();
            }
            ++entry;
        } catch (const Error& error) {
            m_resources.journal().step(StepKind::Refused, error.what(), entry->first);
            entry = m_table.executables.erase(entry);
        }
    }
}

} // namespace heddle::cuda
