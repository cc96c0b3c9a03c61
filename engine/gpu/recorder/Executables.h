#pragma once

#include "engine/gpu/recorder/Graphs.h"
#include "engine/gpu/recorder/Tracing.h"

namespace heddle::recorder {

/// Follows executables from their instantiation, through updates and launches, to their end.
class Executables {
public:
    Executables(Spool& spool, Graphs& graphs, Modules& modules, Tracing& tracing)
        : m_spool(spool), m_graphs(graphs), m_modules(modules), m_tracing(tracing) {}

    void entering(const DriverCall& call);
    void returned(const DriverCall& call);
    /// On the thread that instantiates or updates, during that call.
    static void nodeCloned(const CUpti_GraphData& data);

private:
    struct Known {
        raw::ExecId id;
        bool isUploaded = false;
    };

    raw::ExecId find(CUgraphExec executable);
    void enteringLaunch(const DriverCall& call);
    void instantiated(const DriverCall& call, CUgraphExec* executable, CUgraph graph, std::uint64_t flags,
                      const CUgraphNode* errorNode, CUgraphInstantiateResult result = {});
    void updated(const DriverCall& call, CUgraphExec executable, CUgraph graph, CUgraphExecUpdateResultInfo outcome);
    void nodeUpdated(const DriverCall& call);
    void destroyed(const DriverCall& call);

    Spool& m_spool;
    Graphs& m_graphs;
    Modules& m_modules;
    Tracing& m_tracing;

    std::mutex m_mutex;
    std::unordered_map<CUgraphExec, Known> m_known;
    raw::ExecId m_last;
};

} // namespace heddle::recorder
