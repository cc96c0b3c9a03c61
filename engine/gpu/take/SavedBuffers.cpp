#include "engine/gpu/take/SavedBuffers.h"

#include "engine/gpu/take/TensorTypes.h"

namespace heddle::take {

namespace {

bool isWorkspace(const Trace& trace, const ObservedAllocation& tensor) {
    return std::ranges::any_of(trace.sources.framesOf(tensor.madeAt), [&](Ref<Frame> frame) {
        const std::string& function = trace[frame].function;
        return function.starts_with("at::cuda::") &&
               (function.ends_with("BlasHandle") || function.find("Workspace") != std::string::npos);
    });
}

} // namespace

SavedBuffers::SavedBuffers(const Trace& trace, const ObservedGraph& graph, const ProgramMemory& memory,
                           SavedStacks& stacks)
    : m_trace(trace), m_graph(graph), m_memory(memory), m_stacks(stacks), m_tensors(observationsOf(trace).tensors) {
    for (NodeIndex node = 0; node < graph.nodes.size(); ++node) {
        if (graph.nodes[node].given) {
            m_byTime.emplace(*graph.nodes[node].given, node);
        }
    }
    for (const ObservedAllocation& tensor : observationsOf(trace).tensors) {
        if (tensor.process == graph.process) {
            m_divided.insert(memory.regionAt(tensor.address));
        }
    }
}

SavedBuffers::Entry& SavedBuffers::add(const std::string& stem, AddressRange range, MemoryKind memory) {
    Buffer buffer{BufferName(fmt::format("{}{}", stem, ++m_counts[stem])), ElementType::U8, range.size.value, memory};
    buffer.saved = {.address = range.start, .isTypeInferred = true};
    return m_entries.emplace_back(Entry{std::move(buffer)});
}

SavedBuffers::Entry& SavedBuffers::entryOfTensor(const ObservedAllocation& tensor, NodeIndex node) {
    Entry*& known = m_known[&tensor];
    if (known != nullptr) {
        return *known;
    }
    const bool isScratch = isWorkspace(m_trace, tensor);
    known = &add(isScratch ? "workspace" : "t", {tensor.address, tensor.size}, MemoryKind::Device);
    SavedTensor& saved = known->buffer.saved.value();
    saved.stack = m_stacks.add(tensor.madeAt);
    const auto end = tensor.capture ? observationsOf(m_trace).captures[tensor.capture.index].end : std::nullopt;
    if (isScratch) {
        saved.role = TensorRole::Workspace;
    } else if (end && m_graph.nodes[node].given <= end) {
        saved.role = tensor.freed && tensor.freed <= end ? TensorRole::Temporary : TensorRole::Result;
        saved.bornAt = m_byTime.lower_bound(tensor.made)->second;
    }
    for (const Ref<Frame> frame : m_trace.sources.framesOf(tensor.madeAt)) {
        if (const auto sign = typeSignOf(m_trace[frame])) {
            known->signs[sign->type] += sign->weight;
        }
    }
    return *known;
}

SavedBuffers::Entry& SavedBuffers::entryOfRegion(const MemoryRegion& region) {
    Entry*& known = m_known[&region];
    if (known == nullptr) {
        const bool isHost = region.kind == RegionKind::Host;
        known = &add(region.kind == RegionKind::Variable ? "variable"
                     : isHost                            ? "host"
                                                         : "buffer",
                     {region.address, region.size}, isHost ? MemoryKind::Pinned : MemoryKind::Device);
        const auto& allocations = observationsOf(m_trace).allocations;
        const auto made = std::ranges::find_if(allocations, [&](const ObservedAllocation& each) {
            return each.process == m_graph.process && each.address == region.address && !each.freed;
        });
        known->buffer.saved.value().stack = made != allocations.end() ? m_stacks.add(made->madeAt) : std::nullopt;
    }
    return *known;
}

bool SavedBuffers::isGraphMemory(std::uint64_t address) const {
    const auto next = m_allocated.upper_bound(address);
    return next != m_allocated.begin() &&
           address - std::prev(next)->first < std::prev(next)->second->buffer.size().value;
}

SavedBuffers::Entry* SavedBuffers::entryFor(NodeIndex node, const Pointer& pointer) {
    if (isGraphMemory(pointer.address)) {
        return std::prev(m_allocated.upper_bound(pointer.address))->second;
    }
    const MemoryRegion* region = m_memory.regionAt(pointer.address);
    if (region == nullptr) {
        return nullptr;
    }
    const std::optional<Nanoseconds> given = m_graph.nodes[node].given;
    const ObservedAllocation* tensor = given ? m_tensors.latest(m_graph.process, pointer.address, *given) : nullptr;
    if (tensor != nullptr && tensor->isLiveAt(*given) && m_memory.regionAt(tensor->address) == region &&
        m_memory.regionAt(tensor->address + tensor->size.value - 1) == region) {
        return &entryOfTensor(*tensor, node);
    }
    return pointer.certainty == Certainty::Possible && m_divided.contains(region) && region->isFixed
               ? nullptr
               : &entryOfRegion(*region);
}

const Buffer* SavedBuffers::use(NodeIndex node, const Pointer& pointer) {
    Entry* entry = entryFor(node, pointer);
    if (entry == nullptr) {
        return nullptr;
    }
    const bool isResult = !std::exchange(entry->isUsed, true) && entry->buffer.saved.value().bornAt;
    const Ref<WorkName> name = m_graph.nodes[node].name;
    if (const auto sign =
            name && pointer.argument ? typeSignOf(m_trace[name].whole, pointer, isResult) : std::nullopt) {
        int& weight = entry->signs[sign->type];
        weight = std::min(weight + sign->weight, 8 * TypeSign::declared);
    }
    if (m_graph.topology.node(node).kind() == Kind::Memcpy && !pointer.isReadOnly && m_source != nullptr) {
        entry->copies.push_back(m_source);
        m_source->copies.push_back(entry);
    }
    m_source = entry;
    return &entry->buffer;
}

const Buffer& SavedBuffers::allocate(std::uint64_t address, Bytes size) {
    Entry& entry = add("allocation", {address, size}, MemoryKind::Graph);
    entry.buffer.saved.value().role = TensorRole::Temporary;
    m_allocated[address] = &entry;
    return entry.buffer;
}

const Buffer* SavedBuffers::free(std::uint64_t address) {
    const auto freed = m_allocated.extract(address);
    return freed ? &freed.mapped()->buffer : nullptr;
}

void SavedBuffers::chooseTypes() {
    const auto countWith = [&](ElementType type) {
        return std::ranges::count_if(m_entries, [type](const Entry& entry) { return entry.signs.contains(type); });
    };
    const ElementType half =
        countWith(ElementType::BF16) > countWith(ElementType::F16) ? ElementType::BF16 : ElementType::F16;
    for (auto& [buffer, ownSigns, isUsed, copies] : m_entries) {
        std::map<ElementType, int> signs = ownSigns;
        for (const Entry* other : copies) {
            for (const auto& [type, weight] : other->signs) {
                signs[type] += std::min(weight, 4);
            }
        }
        if (const auto either = signs.extract(TypeSign::eitherHalf)) {
            signs[half] += either.mapped();
        }
        const auto best = std::ranges::max_element(signs, {}, [](const auto& sign) { return sign.second; });
        SavedTensor& saved = buffer.saved.value();
        if (best != signs.end() && saved.role != TensorRole::Workspace &&
            (buffer.count | saved.address) % sizeOf(best->first).value == 0) {
            buffer.type = best->first;
            buffer.count /= sizeOf(buffer.type).value;
            buffer.tolerance = toleranceOf(buffer.type);
            saved.isTypeInferred = best->second < TypeSign::declared;
        }
    }
}

Buffer SavedBuffers::viewOf(const Buffer& buffer, std::uint64_t address, std::initializer_list<std::uint64_t> lengths,
                            std::uint64_t reach, std::optional<ElementType> type) {
    const std::uint64_t offset = address - buffer.saved.value().address;
    const auto isWhole = [&](std::uint64_t bytes) { return bytes % sizeOf(buffer.type).value == 0; };
    if (type.value_or(buffer.type) == buffer.type && isWhole(offset) && std::ranges::all_of(lengths, isWhole) &&
        offset + reach <= buffer.size().value) {
        return buffer;
    }
    if (buffer.memory == MemoryKind::Graph) {
        throw NotReplayed(fmt::format("its operand is no whole number of the elements of {}", buffer.name.text));
    }
    Buffer& view = add(buffer.name.text + "_part", {address, {reach}}, buffer.memory).buffer;
    view.type = type.value_or(ElementType::U8);
    view.count /= sizeOf(view.type).value;
    // The buffer that it lies in is the one to compare.
    view.saved.value().role = TensorRole::Workspace;
    view.saved.value().stack = buffer.saved.value().stack;
    return view;
}

std::vector<Buffer> SavedBuffers::all() const {
    std::vector<Buffer> buffers;
    std::ranges::transform(m_entries, std::back_inserter(buffers), &Entry::buffer);
    return buffers;
}

} // namespace heddle::take
