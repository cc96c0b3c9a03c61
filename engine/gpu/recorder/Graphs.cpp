#include "engine/gpu/recorder/Graphs.h"

#include "engine/gpu/recorder/Nvtx.h"
#include "engine/gpu/recorder/ParamsReader.h"
#include "engine/gpu/toolkit/NodeTypes.h"

#include <algorithm>

namespace heddle::recorder {
namespace {

ConditionType conditionTypeOf(const CUDA_CONDITIONAL_NODE_PARAMS& params) {
    if (params.type == CU_GRAPH_COND_TYPE_IF) {
        return params.size > 1 ? ConditionType::IfElse : ConditionType::If;
    }
    return params.type == CU_GRAPH_COND_TYPE_WHILE ? ConditionType::While : ConditionType::Switch;
}

} // namespace

class Graphs::Walk {
public:
    explicit Walk(Graphs& owner) : m_owner(owner), m_reader(owner.m_spool) {}

    std::optional<std::vector<raw::GraphNode>> of(CUgraph graph) {
        if (!addGraph(graph, std::nullopt, 0)) {
            return std::nullopt;
        }
        std::vector<std::uint32_t> pending;
        for (std::size_t known = 0; known < m_nodes.size() || !pending.empty();) {
            for (std::size_t position = m_nodes.size(); position > known; --position) {
                pending.push_back(position - 1);
            }
            known = m_nodes.size();
            const std::uint32_t parent = pending.back();
            pending.pop_back();
            std::uint32_t body = 0;
            for (CUgraph nested : bodiesOf(parent)) {
                addGraph(nested, parent, body++);
            }
        }
        return std::move(m_nodes);
    }

    bool met(CUgraphNode node) const { return m_positions.contains(node); }

private:
    bool addGraph(CUgraph graph, std::optional<std::uint32_t> parent, std::uint32_t body) {
        std::size_t count = 0;
        if (!DRIVER_OK(cuGraphGetNodes, graph, nullptr, &count)) {
            return false;
        }
        std::vector<CUgraphNode> handles(count);
        if (count > 0 && !DRIVER_OK(cuGraphGetNodes, graph, handles.data(), &count)) {
            return false;
        }
        for (CUgraphNode handle : handles) {
            m_positions.emplace(handle, m_handles.size());
            m_handles.push_back(handle);
        }
        for (CUgraphNode handle : handles) {
            raw::GraphNode& node = m_nodes.emplace_back(describe(handle));
            node.parent = parent;
            node.body = body;
        }
        return true;
    }

    raw::GraphNode describe(CUgraphNode handle) {
        raw::GraphNode node{
            .id = idOf(handle), .dependencies = dependenciesOf(handle), .origin = m_owner.m_origins.of(handle)};
        if (CUgraphNodeType type{}; DRIVER_OK(cuGraphNodeGetType, handle, &type)) {
            node.kind = toolkit::kindOfType(type);
            node.params = m_reader.read(handle, type);
        }
        const auto* kernel = std::get_if<raw::KernelParams>(&node.params);
        if (kernel != nullptr && std::ranges::any_of(node.dependencies, [](auto edge) { return edge.type != 0; })) {
            m_owner.m_modules.ask(m_reader.symbolOf(*kernel));
        }
        if (node.kind == Kind::Alloc) {
            m_owner.m_hasAllocations = true;
        }
        return node;
    }

    std::vector<raw::Dependency> dependenciesOf(CUgraphNode handle) const {
        std::size_t count = 0;
        if (!DRIVER_OK(cuGraphNodeGetDependencies, handle, nullptr, nullptr, &count) || count == 0) {
            return {};
        }
        std::vector<CUgraphNode> sources(count);
        std::vector<CUgraphEdgeData> edges(count);
        DRIVER(cuGraphNodeGetDependencies, handle, sources.data(), edges.data(), &count);
        std::vector<raw::Dependency> dependencies;
        for (std::size_t index = 0; index < sources.size(); ++index) {
            if (const auto source = m_positions.find(sources[index]); source != m_positions.end()) {
                dependencies.push_back({source->second, edges[index].from_port, edges[index].type});
            }
        }
        return dependencies;
    }

    std::vector<CUgraph> bodiesOf(std::uint32_t position) {
        raw::GraphNode& node = m_nodes[position];
        CUgraph child = nullptr;
        if (node.kind == Kind::Child && DRIVER_OK(cuGraphChildGraphNodeGetGraph, m_handles[position], &child)) {
            return {child};
        }
        if (node.kind == Kind::Conditional) {
            const std::scoped_lock lock(m_owner.m_mutex);
            if (const auto noted = m_owner.m_conditionals.find(node.id); noted != m_owner.m_conditionals.end()) {
                node.params = noted->second.params;
                return noted->second.bodies;
            }
        }
        return {};
    }

    Graphs& m_owner;
    ParamsReader m_reader;
    std::vector<raw::GraphNode> m_nodes;
    std::vector<CUgraphNode> m_handles;
    std::unordered_map<CUgraphNode, std::uint32_t> m_positions;
};

raw::ListingId Graphs::listing(CUgraph graph) {
    const OwnRange range("Heddle: reading a graph");
    const RelaxedCapture relaxed;
    auto nodes = graph != nullptr ? Walk(*this).of(graph) : std::nullopt;
    if (!nodes) {
        return {};
    }
    raw::Record record = raw::Listing{.graph = idOf(graph), .nodes = std::move(*nodes)};
    auto& listing = std::get<raw::Listing>(record);
    const std::size_t hash = std::hash<std::string>()(raw::encodeRecord(record));
    const std::scoped_lock lock(m_mutex);
    Written& last = m_written[listing.graph];
    if (!last.id || last.hash != hash) {
        listing.id = {++m_lastListing.value};
        last = {hash, listing.id, HostSources::sourcesIn(listing.nodes)};
        m_spool.write(record);
    }
    return last.id;
}

std::vector<HostSources::Source> Graphs::hostSourcesOf(CUgraph graph) {
    const raw::GraphId id = idOf(graph);
    const std::scoped_lock lock(m_mutex);
    const auto written = m_written.find(id);
    return written != m_written.end() ? written->second.hostSources : std::vector<HostSources::Source>();
}

raw::NodeId Graphs::idIfIn(CUgraph graph, CUgraphNode node) {
    const RelaxedCapture relaxed;
    Walk walk(*this);
    return graph != nullptr && node != nullptr && walk.of(graph) && walk.met(node) ? idOf(node) : 0;
}

void Graphs::entering(const DriverCall& call) {
    if (call.id == CALL_ID(cuGraphDestroy)) {
        call.entry.graph = idOf(call.as<cuGraphDestroy_params>().hGraph);
    }
}

void Graphs::returned(const DriverCall& call) {
    if (!call.succeeded()) {
        return;
    }
    const auto added = [&](const auto& params) {
        nodeAdded(call, *params.phGraphNode, params.hGraph, *params.nodeParams);
    };
    switch (call.id) {
    case CALL_ID(cuGraphAddNode):
        return added(call.as<cuGraphAddNode_params>());
    case CALL_ID(cuGraphAddNode_v2):
        return added(call.as<cuGraphAddNode_v2_params>());
    case CALL_ID(cuGraphAddChildGraphNode): {
        const auto& params = call.as<cuGraphAddChildGraphNode_params>();
        return m_spool.write(raw::GraphCopied{call.call, idOf(params.childGraph), idOf(params.hGraph), true});
    }
    case CALL_ID(cuGraphClone): {
        const auto& params = call.as<cuGraphClone_params>();
        return m_spool.write(raw::GraphCopied{call.call, idOf(params.originalGraph), idOf(*params.phGraphClone)});
    }
    case CALL_ID(cuGraphConditionalHandleCreate):
        if (const auto& params = call.as<cuGraphConditionalHandleCreate_params>();
            (params.flags & CU_GRAPH_COND_ASSIGN_DEFAULT) != 0) {
            const std::scoped_lock lock(m_mutex);
            m_initialValues[*params.pHandle_out] = params.defaultLaunchValue;
        }
        return;
    case CALL_ID(cuGraphDestroy):
        forget(call.entry.graph);
        return m_spool.write(raw::GraphDestroyed{call.call, call.entry.graph});
    default:
        return;
    }
}

void Graphs::nodeAdded(const DriverCall& call, CUgraphNode node, CUgraph graph, const CUgraphNodeParams& params) {
    if (params.type == CU_GRAPH_NODE_TYPE_GRAPH) {
        m_spool.write(raw::GraphCopied{call.call, idOf(params.graph.graph), idOf(graph), true});
    }
    if (params.type != CU_GRAPH_NODE_TYPE_CONDITIONAL || params.conditional.phGraph_out == nullptr) {
        return;
    }
    const CUDA_CONDITIONAL_NODE_PARAMS& given = params.conditional;
    Conditional noted{{conditionTypeOf(given), given.size, given.handle},
                      {given.phGraph_out, given.phGraph_out + given.size}};
    const raw::NodeId id = idOf(node);
    const std::scoped_lock lock(m_mutex);
    if (const auto initial = m_initialValues.extract(given.handle)) {
        noted.params.initial = initial.mapped();
    }
    m_conditionals[id] = std::move(noted);
    m_hasConditionals = true;
}

void Graphs::forget(raw::GraphId graph) {
    const raw::NodeId first = raw::NodeId{graph.value} << 32U;
    const std::scoped_lock lock(m_mutex);
    m_written.erase(graph);
    m_conditionals.erase(m_conditionals.lower_bound(first), m_conditionals.upper_bound(first | 0xffffffffU));
}

} // namespace heddle::recorder
