#pragma once

#include "engine/gpu/recorder/HostSources.h"
#include "engine/gpu/recorder/Modules.h"
#include "engine/gpu/recorder/NodeOrigins.h"

#include <map>

namespace heddle::recorder {

/// Reads the program's graphs from the driver, and follows the calls that set what the driver has no getter for.
class Graphs {
public:
    Graphs(Spool& spool, Modules& modules, NodeOrigins& origins)
        : m_spool(spool), m_modules(modules), m_origins(origins) {}

    void entering(const DriverCall& call);
    void returned(const DriverCall& call);

    /// Writes the graph, unless it is as it was last time. None if the driver will not list its nodes.
    raw::ListingId listing(CUgraph graph);
    /// Those of its last listing.
    std::vector<HostSources::Source> hostSourcesOf(CUgraph graph);
    /// The node's id, if it is at any depth in the graph. A failed call may leave anything where a node should be.
    raw::NodeId idIfIn(CUgraph graph, CUgraphNode node);
    bool hasSeenConditionals() const { return m_hasConditionals; }
    bool hasSeenAllocations() const { return m_hasAllocations; }

private:
    /// The driver has no getter for these.
    struct Conditional {
        raw::ConditionalParams params;
        std::vector<CUgraph> bodies;
    };
    struct Written {
        std::size_t hash = 0;
        raw::ListingId id;
        std::vector<HostSources::Source> hostSources;
    };
    class Walk;

    void nodeAdded(const DriverCall& call, CUgraphNode node, CUgraph graph, const CUgraphNodeParams& params);
    void forget(raw::GraphId graph);

    Spool& m_spool;
    Modules& m_modules;
    NodeOrigins& m_origins;
    std::atomic_bool m_hasConditionals = false;
    std::atomic_bool m_hasAllocations = false;

    std::mutex m_mutex;
    std::map<raw::NodeId, Conditional> m_conditionals;
    /// Of handles that no node has taken yet.
    std::unordered_map<CUgraphConditionalHandle, std::uint32_t> m_initialValues;
    std::unordered_map<raw::GraphId, Written> m_written;
    raw::ListingId m_lastListing;
};

} // namespace heddle::recorder
