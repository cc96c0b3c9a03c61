#include "tests/engine/gpu/RandomGraph.h"

#include "engine/base/Error.h"
#include "engine/gpu/compile/Inspect.h"
#include "engine/model/Edits.h"
#include "engine/predict/DriverFaults.h"
#include "engine/rules/Check.h"

#include <algorithm>

namespace heddle::test {
namespace {

/// Each kernel folds its whole launch shape into its result, so an update that is misapplied shows in the buffers.
constexpr const char* randomSource = R"(
__device__ void fold(const unsigned* in, unsigned* out, unsigned k) {
    cudaGridDependencySynchronize();
    cudaTriggerProgrammaticLaunchCompletion();
    unsigned cluster, shared;
    asm("mov.u32 %0, %%cluster_nctarank;" : "=r"(cluster));
    asm("mov.u32 %0, %%dynamic_smem_size;" : "=r"(shared));
    for (unsigned i = blockIdx.x * blockDim.x + threadIdx.x; i < 64; i += gridDim.x * blockDim.x)
        out[i] = out[i] * SALT + in[i] + k + gridDim.x * 3 + blockDim.x * 5 + cluster * 7 + shared;
}
extern "C" __global__ void mix(const unsigned* in, unsigned* out, unsigned k) { fold(in, out, k); }
__global__ void blend(const unsigned* in, unsigned* out, unsigned k, double more) { fold(in, out, ~k + (unsigned)more); }
extern "C" __global__ void idle() { cudaGridDependencySynchronize(); }
extern "C" __global__ void choose(cudaGraphConditionalHandle handle, const unsigned* in) {
    cudaGridDependencySynchronize();
    cudaGraphSetConditional(handle, in[5] % 3);
}
extern "C" __global__ void tick(cudaGraphConditionalHandle handle, unsigned* count) {
    cudaGridDependencySynchronize();
    cudaGraphSetConditional(handle, ++*count % 3 != 0);
}
)";

void useSource(Document& document, std::size_t variant) {
    static const std::array sources{std::string("#define SALT 31") + randomSource,
                                    std::string("#define SALT 37") + randomSource};
    static const std::array facts{cuda::inspectCode({sources[0]}), cuda::inspectCode({sources[1]})};
    document.source = sources.at(variant);
    document.facts = facts.at(variant);
}

/// Nodes that keep a graph deterministic: those that set conditions, and an allocation with its first set.
bool isScaffolding(const Node& node) {
    return node.name.text.starts_with('_');
}

} // namespace

RandomGraph::RandomGraph(std::uint32_t seed) : m_random(seed) {
    useSource(document(), 0);
    using enum MemoryKind;
    for (const auto& [name, memory] :
         {std::pair{"a", Device}, {"b", Device}, {"c", Device}, {"d", Pinned}, {"e", Pool}}) {
        document().buffers.push_back(
            {BufferName(name), ElementType::U32, 128, memory, Pattern::Random, Number::integer(999)});
    }
    document().buffers.push_back({BufferName("ticks"), ElementType::U32, 4096});
    for (int step = 0; step < 12; ++step) {
        edit();
    }
}

std::string RandomGraph::edit() {
    using Self = RandomGraph;
    static const std::vector<std::tuple<const char*, Edit, int>> edits{
        {"add work", &Self::addWork, 16},
        {"add a child", &Self::addChild, 1},
        {"add a conditional", &Self::addConditional, 2},
        {"add an allocation", &Self::addAllocation, 1},
        {"remove a node", &Self::removeNode, 7},
        {"remove an allocation", &Self::removeAllocation, 2},
        {"add an edge", &Self::addDependency, 4},
        {"remove an edge", &Self::removeDependency, 4},
        {"retype an edge", &Self::retypeEdge, 16},
        {"reorder edges", &Self::reorderEdges, 2},
        {"replace an operation", &Self::replaceOperation, 14},
        {"tweak an operation", &Self::tweakOperation, 14},
        {"change an attribute", &Self::changeAttribute, 8},
        {"change a conditional", &Self::changeConditional, 4},
        {"change a buffer", &Self::changeBuffer, 5},
        {"change the flags", &Self::changeFlags, 2},
        {"change the source", &Self::changeSource, 1},
        {"rename and shuffle", &Self::renameAndShuffle, 2},
        {"disable or enable", &Self::toggleDisabled, 4},
        {"override", &Self::overrideNode, 4}};
    for (const Executable before = m_state;; m_state = before) {
        const auto& [name, change, weight] = edits[below(edits.size())];
        try {
            if (std::cmp_less(below(16), weight)) {
                (this->*change)();
                if (repair() && isDeterministic() && driverFaultsIn(Topology(graph())).empty() &&
                    (document() != before.version || m_state.disabled != before.disabled ||
                     m_state.overrides != before.overrides)) {
                    return name;
                }
            }
        } catch (const Error&) {
            continue;
        }
    }
}

void RandomGraph::changeSource() {
    useSource(document(), below(2));
}

/// Applies the rules' own fixes for races and lifetimes. False if anything else is wrong.
bool RandomGraph::repair() {
    for (int round = 0; round < 12; ++round) {
        takeGraph(m_state, Document(document()), Graph(graph()));
        const auto findings = check(document(), Topology(graph()));
        const auto wrong = std::ranges::find(findings, Severity::Error, &Finding::severity);
        if (wrong == findings.end()) {
            return std::ranges::count(check(document(), Topology(effectiveGraph(m_state))), Severity::Error,
                                      &Finding::severity) == 0;
        }
        if (!wrong->fix ||
            (wrong->rule != Rule::Race && wrong->rule != Rule::UseBeforeAlloc && wrong->rule != Rule::UseAfterFree)) {
            return false;
        }
        wrong->fix->apply(document(), graph());
        for (const Edge& edge : std::vector(graph().edges)) {
            const auto* alloc = graph().find(edge.from)->as<Alloc>();
            const Node* first = alloc != nullptr ? graph().find(NodeName("_fill" + alloc->buffer.text)) : nullptr;
            if (first != nullptr && first->id != edge.to) {
                removeEdge(graph(), edge.ends());
                addEdge(graph(), {first->id, edge.to});
            }
        }
    }
    return false;
}

bool RandomGraph::isDeterministic() const {
    const Graph& current = m_state.graph();
    return current.nodes.size() <= 40 && std::ranges::all_of(current.nodes, [&](const Shared<Node>& node) {
               const auto* kernel = node->as<Kernel>();
               if (kernel == nullptr || kernel->function.text != "choose") {
                   return true;
               }
               const Node* chosen = current.find(std::get<ConditionArgument>(kernel->arguments[0]).conditional);
               return current.find(EdgeEnds{node->id, chosen->id}) != nullptr;
           });
}

Node RandomGraph::anyNode(std::initializer_list<Kind> kinds) {
    std::vector<const Node*> candidates;
    for (const auto& node : graph().nodes) {
        if (!isScaffolding(*node) && (kinds.size() == 0 || std::ranges::count(kinds, node->kind()) > 0)) {
            candidates.push_back(&*node);
        }
    }
    if (candidates.empty()) {
        throw Error("no such node");
    }
    return *candidates[below(candidates.size())];
}

Scope RandomGraph::anyScope() {
    if (below(2) == 0) {
        return {};
    }
    const Node parent = anyNode({Kind::Child, Kind::Conditional});
    return {parent.id, static_cast<std::uint32_t>(below(bodyCount(parent.operation)))};
}

BufferName RandomGraph::anyBuffer() {
    const BufferName name = document().buffers[below(document().buffers.size())].name;
    return name.text == "ticks" ? BufferName("a") : name;
}

/// Grids differ from node to node, so that a span tied to the wrong kernel counts as unmatched.
Kernel RandomGraph::anyKernel() {
    Kernel kernel{FunctionName("idle"), {4 * (1 + ++m_serial % 30)}, {32 * (1 + below(2))}};
    if (below(5) != 0) {
        kernel.function = FunctionName(below(2) == 0 ? "mix" : "blend");
        kernel.arguments = {BufferArgument{{anyBuffer()}, 64}, BufferArgument{{anyBuffer(), 64 * below(2)}, 64},
                            Number::natural(below(1000))};
        kernel.arguments.resize(kernel.function.text == "mix" ? 3 : 4, Number::real(2.5));
    }
    return kernel;
}

Operation RandomGraph::anyOperation(Kind kind) {
    const bool pitched = below(4) == 0;
    const std::uint64_t count = 1 + below(pitched ? 8 : 100);
    const std::uint64_t rows = pitched ? 2 + below(4) : 1;
    const auto pitch = [&] { return pitched ? std::optional(8 + 4 * below(3)) : std::nullopt; };
    switch (kind) {
    case Kind::Kernel:
        return anyKernel();
    case Kind::Memcpy:
        return Memcpy{{anyBuffer(), below(9)}, {anyBuffer(), below(9)}, count, rows, pitch(), pitch()};
    case Kind::Memset:
        return Memset{{anyBuffer(), below(9)}, Number::natural(below(5000)), count, rows, pitch()};
    case Kind::Host:
        return Host{HostAction::Add, BufferName("d"), Number::natural(below(9))};
    case Kind::EventRecord:
        return EventRecord{EventName(fmt::format("event{}", below(3)))};
    case Kind::EventWait:
        return EventWait{EventName(fmt::format("event{}", below(3)))};
    default:
        return Empty{};
    }
}

Operation RandomGraph::tweaked(const Operation& operation) {
    Operation result = operation;
    if (auto* kernel = std::get_if<Kernel>(&result); kernel != nullptr && !kernel->arguments.empty()) {
        kernel->arguments[2] = Number::natural(below(1000));
        kernel->sharedMemory = {below(4) == 0 ? 60000U : 0U};
    } else if (auto* set = std::get_if<Memset>(&result)) {
        set->value = Number::natural(below(5000));
        set->target.offset = below(9);
    } else if (auto* copy = std::get_if<Memcpy>(&result)) {
        (below(2) == 0 ? copy->from : copy->to).offset = below(9);
    }
    return result;
}

NodeId RandomGraph::place(const std::string& name, Operation operation, Scope scope) {
    return addNode(graph(), {{}, NodeName(name), std::move(operation), scope});
}

} // namespace heddle::test
