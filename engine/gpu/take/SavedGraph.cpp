#include "engine/gpu/take/SavedGraph.h"

#include "engine/trace/WorkNames.h"

#include <cstring>
#include <fmt/ranges.h>

namespace heddle::take {

namespace {

/// The bytes from the start of the first row to the end of the last.
std::uint64_t reachOf(std::uint64_t width, std::uint64_t rows, std::uint64_t pitch) {
    return width + (rows > 1 ? (rows - 1) * pitch : 0);
}

class GraphSaver {
public:
    GraphSaver(const Trace& trace, const HeldGraph& held, PausedProgram& program, SavedKernels& kernels,
               ProgramMemory& memory, Snapshot snapshot)
        : m_trace(trace),
          m_held(held),
          m_observed(trace[held.graph]),
          m_program(program),
          m_kernels(kernels),
          m_memory(memory),
          m_snapshot(std::move(snapshot)),
          m_graph(m_observed.topology.graph()) {}

    Document save() && {
        forEachNode(&GraphSaver::findCode);
        for (const MemoryRegion& variable : m_kernels.variables()) {
            m_memory.add(variable);
            m_memory.want(variable.address);
        }
        forEachNode(&GraphSaver::findMemory);
        m_buffers.emplace(m_trace, m_observed, m_memory, m_stacks);
        forEachNode(&GraphSaver::nameTensors);
        m_buffers->chooseTypes();
        forEachNode(&GraphSaver::placeOperands);
        std::ranges::for_each(m_observed.topology.order(), [&](NodeIndex node) { endUnsetLoop(node); });
        describeNodes();
        m_graph.name = m_trace[m_held.version].topology.graph().name;
        m_graph.flags = m_trace[m_held.executable].flags;
        m_graph.flags.upload = false;
        m_snapshot.kernels = m_kernels.kernels();
        return {.buffers = m_buffers->all(), .graphs = {std::move(m_graph)}, .snapshot = std::move(m_snapshot)};
    }

private:
    void forEachNode(void (GraphSaver::*step)(NodeIndex)) {
        for (const NodeIndex node : m_observed.topology.order()) {
            try {
                if (m_graph.nodes[node]->kind() != Kind::Empty) {
                    (this->*step)(node);
                }
            } catch (const NotReplayed& cause) {
                m_graph.nodes[node].edit().operation = Empty{};
                note(cause.what(), node);
            }
        }
    }

    void note(const std::string& text, NodeIndex node) { m_notes[text].push_back(m_graph.nodes[node]->name.text); }

    template <class Params>
    const Params& paramsOf(NodeIndex node) const {
        const auto* params = std::get_if<Params>(&m_held.listing.nodes[node].params);
        return params != nullptr ? *params : throw NotReplayed("the driver did not give the parameters");
    }

    void findCode(NodeIndex node) {
        const Node& observed = *m_graph.nodes[node];
        if (observed.kind() == Kind::Host) {
            throw NotReplayed("a host node calls the program's own code");
        }
        if (const auto* other = observed.as<Other>()) {
            throw NotReplayed(fmt::format("Heddle cannot build a node of this kind ({})", other->description));
        }
        if (observed.kind() == Kind::Conditional) {
            m_conditions[paramsOf<raw::ConditionalParams>(node).handle] = observed.name;
        }
        if (observed.kind() != Kind::Kernel) {
            return;
        }
        const auto& params = paramsOf<raw::KernelParams>(node);
        const Ref<WorkName> name = m_observed.nodes[node].name;
        if (!name || !params.arguments) {
            throw NotReplayed("the driver did not give the kernel's name and arguments");
        }
        if (isNccl(m_trace[name])) {
            throw NotReplayed("a kernel of NCCL waits for its peers and its threads");
        }
        m_code[node] = m_kernels.find(m_trace[name], params);
        if (m_code[node] == nullptr) {
            throw NotReplayed("the kernel's module was not kept, for want of room in TMPDIR or past 1 GiB of modules");
        }
        if (params.isDeviceUpdatable) {
            m_snapshot.notes.push_back(
                fmt::format("Kernels may have changed the parameters of {}, unseen.", observed.name.text));
        }
    }

    void findMemory(NodeIndex node) {
        if (m_graph.nodes[node]->kind() == Kind::Alloc) {
            m_ownAllocations.push_back(
                {paramsOf<raw::AllocParams>(node).address, paramsOf<raw::AllocParams>(node).size});
        } else if (m_graph.nodes[node]->kind() == Kind::Memcpy) {
            const auto& copy = paramsOf<raw::MemcpyParams>(node);
            if (copy.depth > 1 || copy.source.memory == raw::MemoryKind::Array ||
                copy.target.memory == raw::MemoryKind::Array) {
                throw NotReplayed("a memcpy in three dimensions, or of a CUDA array, is not saved");
            }
            for (const raw::Place& place : {copy.source, copy.target}) {
                if (place.memory == raw::MemoryKind::Pageable) {
                    m_memory.add(
                        {RegionKind::Host, place.address, {reachOf(copy.width.value, copy.height, place.pitch)}});
                }
            }
        }
        for (const Pointer& pointer :
             m_graph.nodes[node]->kind() != Kind::Free ? pointersOf(m_observed.nodes[node]) : std::vector<Pointer>()) {
            if (std::ranges::none_of(m_ownAllocations,
                                     [&](AddressRange range) { return range.contains(pointer.address); })) {
                findUnallocated(pointer);
                m_memory.want(pointer.address);
            }
        }
    }

    /// Memory that this process did not allocate on this GPU is another's, or a variable of a module that no node runs.
    void findUnallocated(const Pointer& pointer) {
        const bool mayBeShared = !observationsOf(m_trace).imports.empty() || observationsOf(m_trace).gpus.size() > 1;
        if (m_memory.regionAt(pointer.address) != nullptr ||
            (pointer.certainty == Certainty::Possible && !mayBeShared)) {
            return;
        }
        const auto range = m_program.rangeAround(pointer.address);
        if (range && mayBeShared) {
            throw NotReplayed("it points into memory of another process or GPU, and may wait for that");
        }
        if (range) {
            m_memory.add({RegionKind::Device, range->start, range->size});
        }
    }

    void nameTensors(NodeIndex node) {
        Operation& operation = m_graph.nodes[node].edit().operation;
        if (auto* kernel = std::get_if<Kernel>(&operation)) {
            nameArguments(node, *kernel);
        } else if (auto* alloc = std::get_if<Alloc>(&operation)) {
            alloc->buffer =
                m_buffers->allocate(paramsOf<raw::AllocParams>(node).address, paramsOf<raw::AllocParams>(node).size)
                    .name;
        } else if (auto* free = std::get_if<Free>(&operation)) {
            const Buffer* freed = m_buffers->free(paramsOf<raw::FreeParams>(node).address);
            free->buffer = freed != nullptr ? freed->name : throw NotReplayed("it frees what another graph allocated");
        } else {
            for (const Pointer& pointer : pointersOf(m_observed.nodes[node])) {
                const Buffer* buffer = m_buffers->use(node, pointer);
                m_operands[{node, pointer.isReadOnly}] =
                    buffer != nullptr ? buffer : throw NotReplayed("its memory has been freed");
            }
        }
    }

    void nameArguments(NodeIndex node, Kernel& kernel) {
        const SavedKernels::Found& code = *m_code.at(node);
        kernel.function = code.facts.name;
        for (const Pointer& pointer : pointersOf(m_observed.nodes[node])) {
            if (const Buffer* buffer = m_buffers->use(node, pointer)) {
                std::get<RawArgument>(kernel.arguments[pointer.argument.value()])
                    .pointers.push_back(
                        {{buffer->name}, pointer.offset.value_or(0), pointer.certainty, pointer.isReadOnly});
            }
        }
        // A handle is a small number, so only its type tells it from one.
        for (std::size_t index = 0; code.maySetConditions && index < kernel.arguments.size(); ++index) {
            const std::string& bytes = std::get<RawArgument>(kernel.arguments[index]).bytes;
            const std::string& type = code.facts.parameters.at(index).type;
            std::uint64_t handle = 0;
            std::memcpy(&handle, bytes.data(), std::min(bytes.size(), sizeof handle));
            if (bytes.size() == sizeof handle && (type.empty() || type == "unsigned long long") &&
                m_conditions.contains(handle)) {
                m_setConditions.insert(m_conditions[handle]);
                kernel.arguments[index] = ConditionArgument{m_conditions[handle]};
            }
        }
    }

    /// Gives the place, and the size of an element there.
    std::pair<BufferRef, std::uint64_t> placeOf(NodeIndex node, bool isSource, const raw::Place& place,
                                                std::uint64_t width, std::uint64_t rows,
                                                std::optional<ElementType> type = {}) {
        const Buffer view =
            m_buffers->viewOf(*m_operands.at({node, isSource}), place.address, {width, rows > 1 ? place.pitch : 0},
                              reachOf(width, rows, place.pitch), type);
        const std::uint64_t element = sizeOf(view.type).value;
        return {{view.name, (place.address - view.saved.value().address) / element}, element};
    }

    void placeOperands(NodeIndex node) {
        Operation& operation = m_graph.nodes[node].edit().operation;
        const auto pitch = [](const raw::Place& place, std::uint64_t rows, std::uint64_t element) {
            return rows > 1 ? std::optional(place.pitch / element) : std::nullopt;
        };
        if (std::holds_alternative<Memcpy>(operation)) {
            const auto& copy = paramsOf<raw::MemcpyParams>(node);
            const auto [from, read] = placeOf(node, true, copy.source, copy.width.value, copy.height);
            const auto [to, written] = placeOf(node, false, copy.target, copy.width.value, copy.height);
            operation = Memcpy{from,
                               to,
                               copy.width.value / read,
                               copy.height,
                               pitch(copy.source, copy.height, read),
                               pitch(copy.target, copy.height, written)};
        } else if (std::holds_alternative<Memset>(operation)) {
            const auto& set = paramsOf<raw::MemsetParams>(node);
            const std::uint64_t width = set.width * set.elementSize;
            const std::uint32_t value = set.elementSize < 4 ? set.value & ((1U << 8 * set.elementSize) - 1) : set.value;
            const ElementType type = set.elementSize == 1   ? ElementType::U8
                                     : set.elementSize == 2 ? ElementType::U16
                                                            : ElementType::U32;
            const auto [target, element] =
                placeOf(node, false, set.target, width, set.height, value != 0 ? std::optional(type) : std::nullopt);
            operation = Memset{target, Number::integer(value), width / element, set.height,
                               pitch(set.target, set.height, element)};
        }
    }

    /// A loop that no kernel is seen to end would run for ever.
    void endUnsetLoop(NodeIndex node) {
        if (const auto* conditional = m_graph.nodes[node]->as<Conditional>();
            conditional != nullptr && conditional->type == ConditionType::While &&
            !m_setConditions.contains(m_graph.nodes[node]->name)) {
            std::get<Conditional>(m_graph.nodes[node].edit().operation).initial = 0;
            note("no kernel has the loop's handle as an argument of its own", node);
        }
    }

    void describeNodes() {
        const Topology& topology = m_observed.topology;
        for (NodeIndex index = 0; index < topology.size(); ++index) {
            const NodeDetails& details = m_observed.nodes[index];
            SavedNode& saved = m_snapshot.nodes.emplace_back(
                SavedNode{m_stacks.add(details.stack, details.name ? m_trace[details.name].whole : ""),
                          {},
                          topology.parentOf(index)});
            std::ranges::transform(topology.predecessors(index), std::back_inserter(saved.after),
                                   &Topology::Neighbour::node);
            m_graph.nodes[index].edit().saved = index;
            m_graph.nodes[index].edit().isDisabled = m_held.disabled.contains(index);
        }
        for (Edge& edge : m_graph.edges) {
            const auto isEmpty = [&](NodeId id) {
                return m_graph.nodes[topology.indexOf(id).value()]->kind() == Kind::Empty;
            };
            edge.type = isEmpty(edge.from) || isEmpty(edge.to) ? EdgeType::Default : edge.type;
        }
        for (const auto& [cause, names] : m_notes) {
            constexpr std::size_t maxNamed = 12;
            m_snapshot.notes.push_back(
                fmt::format("Not replayed, since {}: {}{}.", cause,
                            fmt::join(std::span(names).first(std::min(names.size(), maxNamed)), ", "),
                            names.size() > maxNamed ? fmt::format(" and {} more", names.size() - maxNamed) : ""));
        }
    }

    const Trace& m_trace;
    const HeldGraph& m_held;
    const ObservedGraph& m_observed;
    PausedProgram& m_program;
    SavedKernels& m_kernels;
    ProgramMemory& m_memory;
    Snapshot m_snapshot;
    Graph m_graph;
    SavedStacks m_stacks{m_trace, m_snapshot};
    std::optional<SavedBuffers> m_buffers;
    std::map<NodeIndex, const SavedKernels::Found*> m_code;
    /// By node, and whether it is the source.
    std::map<std::pair<NodeIndex, bool>, const Buffer*> m_operands;
    std::vector<AddressRange> m_ownAllocations;
    std::map<std::uint64_t, NodeName> m_conditions;
    std::set<NodeName> m_setConditions;
    /// The nodes that are not replayed, by cause.
    std::map<std::string, std::vector<std::string>> m_notes;
};

} // namespace

Document documentOf(const Trace& trace, const HeldGraph& held, PausedProgram& program, SavedKernels& kernels,
                    ProgramMemory& memory, Snapshot snapshot) {
    return GraphSaver(trace, held, program, kernels, memory, std::move(snapshot)).save();
}

} // namespace heddle::take
