#include "ui/canvas/Stencils.h"

#include "engine/model/Edits.h"
#include "engine/rules/Arguments.h"
#include "engine/rules/Guesses.h"

#include <unordered_set>

namespace heddle::ui {
namespace {

/// Fills in what a stencil leaves open.
struct Furnisher {
    Document& document;
    const Graph& graph;
    const SourceFacts* facts;

    void operator()(Kernel& kernel) const {
        if (const KernelFacts* chosen = functionFor(kernel, false)) {
            kernel.function = chosen->name;
            kernel.block.x = std::min(kernel.block.x, chosen->maxThreads.value_or(kernel.block.x));
            kernel.block = chosen->requiredBlock.value_or(kernel.block);
            kernel.grid = chosen->requiredCluster.value_or(kernel.grid);
            fitArguments(kernel, chosen->parameters, document);
        }
    }
    void operator()(Call& call) const {
        if (const KernelFacts* chosen = functionFor(call, true)) {
            call.function = chosen->name;
            fitArguments(call, chosen->parameters, document);
        }
    }
    void operator()(Memcpy& copy) const {
        const Buffer from = *document.find(onDevice());
        const auto to = std::ranges::find_if(document.buffers, [&](const Buffer& buffer) {
            return buffer.memory == MemoryKind::Pinned && buffer.type == from.type && buffer.count == from.count;
        });
        copy.from.buffer = from.name;
        copy.to.buffer = to != document.buffers.end()
                             ? to->name
                             : addBuffer(document, {BufferName("result"), from.type, from.count, MemoryKind::Pinned});
    }
    void operator()(Memset& set) const { set.target.buffer = onDevice(); }
    void operator()(EventRecord& record) const {
        const auto recorded = valuesIn(&EventRecord::event);
        record.event.text =
            uniqueName("event", [&](const std::string& name) { return recorded.contains(EventName(name)); });
    }
    void operator()(EventWait& wait) const {
        const auto recorded = valuesIn(&EventRecord::event);
        wait.event = recorded.empty() ? EventName("event") : *recorded.rbegin();
    }
    void operator()(Alloc& alloc) const { alloc.buffer = graphBufferOutside(valuesIn(&Alloc::buffer)); }
    void operator()(Free& free) const { free.buffer = graphBufferOutside(valuesIn(&Free::buffer)); }
    void operator()(auto& /*complete*/) const {}

    /// The one that the stencil names, or the first that no node uses, or else the last. Null if there is none.
    const KernelFacts* functionFor(const Kernel& wanted, bool isCall) const {
        if (facts == nullptr || !wanted.function.text.empty()) {
            return facts != nullptr ? facts->find(wanted.function) : nullptr;
        }
        std::unordered_set<std::string_view> unused;
        for (const KernelFacts& each : facts->kernels) {
            unused.insert(each.name.text);
        }
        for (auto node = graph.nodes.begin(); node != graph.nodes.end() && !unused.empty(); ++node) {
            if (const Kernel* kernel = invocationOf((*node)->operation)) {
                unused.erase(kernel->function.text);
            }
        }
        const KernelFacts* chosen = nullptr;
        for (const KernelFacts& each : facts->kernels) {
            if (each.isCall == isCall && (chosen == nullptr || !unused.contains(chosen->name.text))) {
                chosen = &each;
            }
        }
        return chosen;
    }

    template <class Owner, class Value>
    std::set<Value> valuesIn(Value Owner::* field) const {
        std::set<Value> values;
        for (const auto& node : graph.nodes) {
            if (const auto* operation = node->template as<Owner>()) {
                values.insert(operation->*field);
            }
        }
        return values;
    }

    BufferName onDevice() const {
        const auto found = std::ranges::find_if(document.buffers, [](const Buffer& buffer) {
            return buffer.memory == MemoryKind::Device || buffer.memory == MemoryKind::Pool;
        });
        return found != document.buffers.end() ? found->name : addDefaultBuffer(document);
    }

    BufferName graphBufferOutside(const std::set<BufferName>& served) const {
        const auto found = std::ranges::find_if(document.buffers, [&](const Buffer& buffer) {
            return buffer.memory == MemoryKind::Graph && !served.contains(buffer.name);
        });
        return found != document.buffers.end() ? found->name : addDefaultBuffer(document, MemoryKind::Graph);
    }
};

} // namespace

std::span<const Stencil> stencils() {
    constexpr std::uint64_t threads = 256;
    static const std::vector<Stencil> all{
        {"kernel", "Kernel", "Launches a __global__ function.",
         Kernel{.grid = {defaultBufferCount / threads}, .block = {threads}}},
        {"call", "Call", "Captures what a host function of yours launches, such as a cuBLAS call.", Call{}},
        {"copy", "Memcpy", "Copies one buffer, or part of it, to another.", Memcpy{}},
        {"set", "Memset", "Fills a buffer with one value.", Memset{}},
        {"alloc", "Allocate", "Allocates a buffer of graph memory.", Alloc{}},
        {"free", "Free", "Frees a buffer of graph memory.", Free{}},
        {"record", "Record", "Records an event, for work outside the graph to wait on.", EventRecord{}},
        {"wait", "Wait", "Waits for an event.", EventWait{}},
        {"host", "Host", "Runs a built-in function on the CPU.", Host{}},
        {"empty", "Empty", "Does nothing. It joins many nodes to many with few edges.", Empty{}},
        {"if", "If", "Runs its body if a condition is not zero.", Conditional{.type = ConditionType::If, .initial = 1}},
        {"branch", "If / else", "Runs one of two bodies.", Conditional{.type = ConditionType::IfElse, .initial = 1}},
        {"while", "While", "Repeats its body until a kernel clears the condition.",
         Conditional{.type = ConditionType::While, .initial = 1}},
        {"switch", "Switch", "Runs the body that a number selects.",
         Conditional{.type = ConditionType::Switch, .cases = 3, .initial = 0}},
        {"child", "Child", "Holds a whole graph as one node.", Child{}}};
    return all;
}

Stencil stencilFor(const KernelFacts& function) {
    Stencil stencil = *std::ranges::find(stencils(), function.isCall ? Kind::Call : Kind::Kernel, &Stencil::kind);
    stencil.label = QString::fromStdString(function.name.text);
    invocationOf(stencil.operation)->function = function.name;
    return stencil;
}

Node nodeFrom(const Stencil& stencil, Document& document, const Graph& graph, const SourceFacts* facts) {
    Node node{.name = NodeName(stencil.name), .operation = stencil.operation};
    std::visit(Furnisher{document, graph, facts}, node.operation);
    if (const Kernel* kernel = invocationOf(node.operation); kernel != nullptr && !kernel->function.text.empty()) {
        node.name.text = kernel->function.text;
    }
    return node;
}

BufferName addDefaultBuffer(Document& document, MemoryKind memory) {
    Buffer buffer{BufferName(memory == MemoryKind::Graph ? "scratch" : "data"), ElementType::F32, defaultBufferCount,
                  memory};
    if (!document.buffers.empty()) {
        buffer.type = document.buffers.back().type;
        buffer.count = document.buffers.back().count;
    }
    return addBuffer(document, std::move(buffer));
}

} // namespace heddle::ui
