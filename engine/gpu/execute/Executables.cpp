#include "engine/gpu/execute/Executables.h"

#include "engine/gpu/measure/TracingRules.h"

namespace heddle::cuda {

LiveExecutable& Executables::known(ExecutableId id) {
    if (!m_executables.contains(id)) {
        throw Error("That executable graph does not exist yet. Run the graph first.");
    }
    return m_executables.at(id);
}

bool Executables::needsTracedLaunch(const LiveExecutable& executable) const {
    return executable.owner() && !m_untraced.contains(executable.id()) &&
           mustTraceFirstLaunch(m_resources.gpu(), executable.snapshot().topology);
}

void Executables::change(ExecutableId id, const ExecutableState& state,
                         const std::function<void(LiveExecutable&, const Updated&)>& work) {
    LiveExecutable& executable = m_executables.try_emplace(id, m_resources, id).first->second;
    const bool holding = m_launcher.isHolding();
    try {
        m_resources.gpu().setTracing(!holding);
        if (!holding && m_untraced.erase(id) > 0) {
            executable.destroyExecutable();
        }
        const Updated update = executable.follow(state);
        if (holding && update.method == UpdateMethod::Instantiate &&
            mustTraceFirstLaunch(m_resources.gpu(), state.effective->topology)) {
            m_untraced.insert(id);
        }
        m_resources.memory().sample();
        work(executable, update);
    } catch (...) {
        if (!holding) {
            CU_RAW(cuStreamSynchronize)(m_resources.gpu().stream());
        }
        m_executables.erase(id);
        throw;
    }
}

void Executables::destroy(ExecutableId id) {
    if (m_executables.contains(id)) {
        m_resources.journal().step(StepKind::Destroy, "destroy graph and executable graph", id);
        m_executables.erase(id);
    }
}

void Executables::take(const step::Launch& launch) {
    LiveExecutable& executable = known(launch.executable);
    if (!executable.owner()) {
        throw Error("That executable graph has been destroyed. Run instantiates it again.");
    }
    for (const auto& [id, other] : m_executables) {
        if (launch.hold && !isHolding() && needsTracedLaunch(other)) {
            m_launcher.uploadTraced(other);
        }
    }
    m_launcher.launch(executable, {.hold = launch.hold, .traced = needsTracedLaunch(executable)});
}

void Executables::take(const step::LetGo& /*letGo*/) {
    m_launcher.letGo();
}

void Executables::take(const step::Clone& clone) {
    const LiveExecutable& executable = known(clone.executable);
    if (!executable.graphOwner()) {
        throw Error("That graph has been destroyed. Run builds it again.");
    }
    if (const auto obstacle = whyNotClone(executable.driverGraph().snapshot().topology)) {
        throw Error(*obstacle);
    }
    Journal& journal = m_resources.journal();
    journal.step(StepKind::Clone, "clone", clone.executable);
    CUgraph graph = nullptr;
    CU(cuGraphClone, &graph, executable.driverGraph().handle());
    const std::string name = std::to_string(++m_clonesMade);
    auto owner = std::make_unique<ScopedOwner>(journal, OwnerMade{{}, OwnerKind::Clone, name, clone.executable});
    const OwnerId id = owner->id();
    journal.note(HoldsCopied{executable.graphOwner(), id});
    m_clones[id] = {Owned<CUgraph>(graph), std::move(owner), name};
}

void Executables::take(const step::Destroy& destroy) {
    Journal& journal = m_resources.journal();
    if (m_clones.contains(destroy.owner)) {
        journal.step(StepKind::Destroy, "destroy clone " + m_clones[destroy.owner].name);
        m_clones.erase(destroy.owner);
        return;
    }
    for (auto& [id, executable] : m_executables) {
        if (destroy.owner && executable.graphOwner() == destroy.owner) {
            journal.step(StepKind::Destroy, "destroy graph", id);
            executable.destroyGraph();
            return;
        }
        if (destroy.owner && executable.owner() == destroy.owner) {
            journal.step(StepKind::Destroy, "destroy executable graph", id);
            executable.destroyExecutable();
            return;
        }
    }
    throw Error("Only a graph, a clone or an executable graph that still exists can be destroyed.");
}

void Executables::take(const step::SetAutoRelease& autoRelease) {
    m_autoRelease = autoRelease.on;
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
    for (auto entry = m_executables.begin(); entry != m_executables.end();) {
        try {
            if (entry->second.supersededSince() && due(entry->second)) {
                entry->second.releaseOld();
            }
            ++entry;
        } catch (const Error& error) {
            m_resources.journal().step(StepKind::Refused, error.what(), entry->first);
            entry = m_executables.erase(entry);
        }
    }
}

} // namespace heddle::cuda
