#pragma once

#include "engine/gpu/recorder/Graphs.h"
#include "engine/gpu/recorder/Pause.h"
#include "engine/gpu/recorder/Tracing.h"

namespace heddle::recorder {

/// Follows executables from their instantiation, through updates and launches, to their end.
class Executables {
public:
    Executables(Spool& spool, Graphs& graphs, Modules& modules, Tracing& tracing, Pause& pause)
        : m_spool(spool), m_graphs(graphs), m_modules(modules), m_tracing(tracing), m_pause(pause) {}

    void entering(const DriverCall& call);
    void returned(const DriverCall& call);
    /// Whether this thread is in an instantiation or an update, which make nodes for the executable graph.
    static bool isCloningNodes();
    static void nodeCloned(const CUpti_GraphData& data);

private:
    struct Known {
        raw::ExecId id;
        bool isUploaded = false;
        std::uint64_t launches = 0;
        /// For Pause::isDue.
        std::uint32_t offered = 0;
    };

    raw::ExecId find(CUgraphExec executable);
    void enteringLaunch(const DriverCall& call, bool runs);
    void instantiated(const DriverCall& call, CUgraphExec* executable, CUgraph graph, std::uint64_t flags,
                      const CUgraphNode* errorNode, CUgraphInstantiateResult result = {});
    void updated(const DriverCall& call, CUgraphExec executable, CUgraph graph, CUgraphExecUpdateResultInfo outcome);
    void nodeUpdated(const DriverCall& call);
    void destroyed(const DriverCall& call);

    Spool& m_spool;
    Graphs& m_graphs;
    Modules& m_modules;
    Tracing& m_tracing;
    Pause& m_pause;

    HostSources m_hostSources{m_spool};
    std::mutex m_mutex;
    std::unordered_map<CUgraphExec, Known> m_known;
    raw::ExecId m_last;
};

} // namespace heddle::recorder
