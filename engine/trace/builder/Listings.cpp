#include "engine/trace/builder/Listings.h"

#include "engine/base/Limits.h"
#include "engine/trace/Pointers.h"

#include <unordered_set>

namespace heddle::building {
namespace {

Operand operandOf(const raw::Place& place) {
    constexpr std::array residences{Residence::Unknown,  Residence::Device,  Residence::Pinned,
                                    Residence::Pageable, Residence::Managed, Residence::Device};
    const bool hasAddress = place.memory != raw::MemoryKind::Array;
    return {hasAddress ? std::optional(place.address) : std::nullopt,
            residences.at(static_cast<std::size_t>(place.memory))};
}

struct NodeDescriber {
    Context& context;
    NodeDetails& details;

    void operator()(Kernel& kernel, const raw::KernelParams& params) const {
        details.name = context.draft().nameOf(Kind::Kernel, context.text(params.symbol));
        details.launchSize = {dimensionsOf(params.grid), dimensionsOf(params.block)};
        details.registers = params.registers;
        details.staticSharedMemory = params.staticShared;
        details.isDeviceUpdatable = params.isDeviceUpdatable;
        kernel.function = FunctionName(details.name ? context.trace()[details.name].whole : "");
        kernel.grid = dimensionsOf(params.grid);
        kernel.block = dimensionsOf(params.block);
        kernel.sharedMemory = params.dynamicShared;
        kernel.cluster = params.cluster.x == 0 ? std::nullopt : std::optional(dimensionsOf(params.cluster));
        kernel.cooperative = params.cooperative;
        kernel.priority = params.priority;
        if (params.arguments) {
            details.argumentPointers = pointersIn(*params.arguments, kernel.function.text);
            kernel.arguments.reserve(params.arguments->size());
            for (const std::string& bytes : *params.arguments) {
                kernel.arguments.emplace_back(RawArgument{bytes});
            }
        }
    }
    void operator()(Memcpy& copy, const raw::MemcpyParams& params) const {
        copy.rows = saturatingProduct(params.height, params.depth);
        copy.count = params.width.value;
        if (copy.rows > 1) {
            copy.fromPitch = params.source.pitch;
            copy.toPitch = params.target.pitch;
        }
        details.source = operandOf(params.source);
        details.target = operandOf(params.target);
        details.size = params.width * copy.rows;
    }
    void operator()(Memset& set, const raw::MemsetParams& params) const {
        set.value = Number::integer(params.value);
        set.count = saturatingProduct(params.width, params.elementSize);
        set.pitch = params.height > 1 ? std::optional(params.target.pitch) : std::nullopt;
        set.rows = params.height;
        details.target = operandOf(params.target);
        details.size = Bytes{params.elementSize} * params.width * params.height;
    }
    void operator()(Alloc& /*alloc*/, const raw::AllocParams& params) const {
        details.target = {params.address, Residence::Device};
        details.size = params.size;
    }
    void operator()(Free& /*free*/, const raw::FreeParams& params) const {
        details.target = {params.address, Residence::Device};
    }
    void operator()(EventRecord& record, const raw::EventParams& params) const {
        record.event = EventName(fmt::format("{:#x}", params.event));
    }
    void operator()(EventWait& wait, const raw::EventParams& params) const {
        wait.event = EventName(fmt::format("{:#x}", params.event));
    }
    void operator()(Conditional& conditional, const raw::ConditionalParams& params) const {
        if (params.bodies > maxCases) {
            throw Contradiction("has a conditional node with too many bodies");
        }
        conditional.type = params.type == ConditionType::If && params.bodies == 2 ? ConditionType::IfElse : params.type;
        conditional.cases = params.bodies;
        conditional.initial = params.initial;
    }
    void operator()(Other& other, const raw::OtherParams& params) const {
        other.description = context.text(params.description);
    }
    template <class AnyOperation, class AnyParams>
    void operator()(AnyOperation& /*operation*/, const AnyParams& /*params*/) const {}
};

EdgeType edgeTypeOf(const raw::Dependency& dependency) {
    constexpr std::uint8_t launchOrderPort = 2;
    if (dependency.fromPort == launchOrderPort) {
        return dependency.type == 0 ? EdgeType::LaunchOrder : EdgeType::ProgrammaticAtLaunch;
    }
    return dependency.type == 0 ? EdgeType::Default : EdgeType::Programmatic;
}

NodeId idAt(std::uint32_t position) {
    return {position + 1};
}

Scope scopeOf(const raw::GraphNode& node, const Graph& earlier, std::vector<std::uint32_t>& depths) {
    if (!node.parent) {
        depths.push_back(0);
        return {};
    }
    if (*node.parent >= earlier.nodes.size() || node.body >= bodyCount(earlier.nodes[*node.parent]->operation)) {
        throw Contradiction("has a node in a body that is not there");
    }
    depths.push_back(depths[*node.parent] + 1);
    limits::requireNesting(depths.back());
    return {idAt(*node.parent), node.body};
}

void addEdges(const raw::Listing& listing, Graph& graph) {
    for (std::uint32_t to = 0; to < listing.nodes.size(); ++to) {
        std::unordered_set<std::uint32_t> joined;
        for (const raw::Dependency& dependency : listing.nodes[to].dependencies) {
            if (dependency.from >= graph.nodes.size() ||
                graph.nodes[dependency.from]->scope != graph.nodes[to]->scope) {
                throw Contradiction("has an edge from a node that is not in the same graph");
            }
            if (joined.insert(dependency.from).second) {
                graph.edges.push_back({idAt(dependency.from), idAt(to), edgeTypeOf(dependency)});
            }
        }
    }
}

} // namespace

DescribedNode describeNode(Context& context, Kind kind, const raw::Params& params) {
    DescribedNode node{defaultOperation(kind), {}};
    std::visit(NodeDescriber{context, node.details}, node.operation, params);
    return node;
}

ObservedGraph graphOf(Context& context, const raw::Listing& listing, const std::string& name) {
    Graph graph{.name = GraphName(name)};
    ObservedGraph observed{.process = context.process(), .topology = Topology()};
    std::vector<std::uint32_t> depths;
    graph.nodes.reserve(listing.nodes.size());
    observed.nodes.reserve(listing.nodes.size());
    for (std::uint32_t position = 0; position < listing.nodes.size(); ++position) {
        const raw::GraphNode& node = listing.nodes[position];
        DescribedNode described = describeNode(context, node.kind, node.params);
        graph.nodes.emplace_back(Node{idAt(position), NodeName(fmt::format("n{}", position)),
                                      std::move(described.operation), scopeOf(node, graph, depths)});
        if (node.origin.time != Nanoseconds{}) {
            described.details.given = plausible(node.origin.time);
            described.details.stack = context.stack(node.origin.stack);
        }
        observed.nodes.push_back(std::move(described.details));
    }
    addEdges(listing, graph);
    observed.topology = Topology(std::move(graph));
    return observed;
}

Topology topologyOf(raw::Listing listing) {
    for (raw::GraphNode& node : listing.nodes) {
        node.origin = {};
        if (node.kind != Kind::Conditional) {
            node.params = {};
        }
    }
    Draft draft;
    Context context(draft);
    return graphOf(context, listing, "").topology;
}

} // namespace heddle::building
