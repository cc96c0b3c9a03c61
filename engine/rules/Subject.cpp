#include "engine/rules/Subject.h"

#include "engine/rules/Arguments.h"
#include "engine/rules/Unknown.h"

#include <fmt/format.h>

#include <algorithm>

namespace heddle {
namespace {

Extent elementsOf(const Buffer& buffer, std::uint64_t offset, std::optional<std::uint64_t> count) {
    const Bytes width = sizeOf(buffer.type) * count.value_or(buffer.count - std::min(offset, buffer.count));
    return {sizeOf(buffer.type) * offset, width, 1, width};
}

} // namespace

std::string observedNodeName(const Trace& trace, const ObservedGraph& graph, NodeIndex node) {
    const Node& named = graph.topology.node(node);
    const auto name = graph.nodes[node].name;
    return fmt::format("{} ({})", named.name.text, name ? trace[name].brief : spell(named.kind()));
}

Subject::Subject(const Document& document, const BufferIndex& buffers, const Topology& topology, const Trace* trace,
                 const ObservedGraph* observed)
    : m_document(document),
      m_buffers(buffers),
      m_topology(topology),
      m_trace(trace),
      m_observed(observed),
      m_lacksCodeFile(std::ranges::any_of(document.linked.problems,
                                          [](const LinkProblem& problem) { return problem.role != FileRole::Data; })),
      m_facts(m_lacksCodeFile ? nullptr : document.currentFacts()),
      m_kernelFacts(topology.size()),
      m_unknown(topology.size()),
      m_footprints(topology.size()) {
    for (std::size_t index = 0; observed == nullptr && index < document.buffers.size(); ++index) {
        usageOf(&document.buffers[index]);
    }
    for (const NodeIndex index : topology.order()) {
        if (const auto* kernel = node(index).as<Kernel>()) {
            m_kernelFacts[index] = m_facts == nullptr ? nullptr : m_facts->find(kernel->function);
            m_unknown[index] = observed != nullptr || heddle::isUnknown(*kernel, factsOf(index));
            m_lacksWaits |= observed != nullptr || !waits(index).has_value();
        }
        m_footprints[index] = footprintOf(index);
        addToUsages(index);
    }
}

std::string Subject::name(NodeIndex index) const {
    return m_observed != nullptr ? observedNodeName(*m_trace, *m_observed, index) : node(index).name.text;
}

std::optional<bool> Subject::waits(NodeIndex index) const {
    if (m_observed != nullptr) {
        return m_observed->nodes[index].waits;
    }
    const auto* kernel = node(index).as<Kernel>();
    return kernel != nullptr ? knownWait(*kernel, factsOf(index)) : std::nullopt;
}

Footprint Subject::footprintOf(NodeIndex index) const {
    using enum AccessMode;
    const Footprint unknown{.isComplete = false};
    const auto ofCopy = [&](const Memcpy& copy) {
        if (const auto extents = extentsOf(copy)) {
            return Footprint{
                {{find(copy.from.buffer), extents->from, Read}, {find(copy.to.buffer), extents->to, Write}}};
        }
        // One side of a program's memcpy may be memory that no recorded call allocated.
        const bool reads = find(copy.from.buffer) != nullptr;
        const BufferRef& side = reads ? copy.from : copy.to;
        const Buffer* known = m_observed != nullptr ? find(side.buffer) : nullptr;
        return known != nullptr
                   ? Footprint{{{known, elementsOf(*known, side.offset, copy.count), reads ? Read : Write}}, false}
                   : unknown;
    };
    const auto ofSet = [&](const Memset& set) {
        const auto extent = extentOf(set);
        return extent ? Footprint{{{find(set.target.buffer), *extent, Write}}} : unknown;
    };
    const auto ofHost = [&](const Host& host) {
        const Buffer* buffer = host.buffer ? find(*host.buffer) : nullptr;
        if (buffer == nullptr || (host.action != HostAction::Add && host.action != HostAction::Print)) {
            return Footprint{};
        }
        return Footprint{{{buffer, elementsOf(*buffer, 0, {}), host.action == HostAction::Add ? Write : Read}}};
    };
    return std::visit(Overloaded{[&](const Kernel& kernel) { return footprintOf(kernel, index); }, ofCopy, ofSet,
                                 ofHost, [](const Other&) { return Footprint{.isComplete = false}; },
                                 [](const auto&) { return Footprint{}; }},
                      node(index).operation);
}

Footprint Subject::footprintOf(const Kernel& kernel, NodeIndex index) const {
    using enum AccessMode;
    const KernelFacts* facts = factsOf(index);
    const bool isTyped = facts != nullptr && facts->parameters.size() == kernel.arguments.size();
    Footprint footprint{.isComplete = isTyped && !isUnknown(index)};
    const auto add = [&](const BufferArgument& range, AccessMode mode) {
        const Buffer* buffer = find(range.start.buffer);
        footprint.isComplete &= buffer != nullptr;
        if (buffer != nullptr) {
            footprint.accesses.push_back({buffer, elementsOf(*buffer, range.start.offset, range.count), mode});
        }
    };
    const bool mayHaveChanged = m_observed != nullptr && m_observed->nodes[index].isDeviceUpdatable;
    for (std::uint32_t position = 0; !mayHaveChanged && position < kernel.arguments.size(); ++position) {
        const auto* raw = std::get_if<RawArgument>(&kernel.arguments[position]);
        for (std::size_t word = 0; raw != nullptr && word < raw->pointers.size(); ++word) {
            const RawArgument::Word& pointer = raw->pointers[word];
            if (const Buffer* buffer = find(pointer.target.buffer)) {
                // The surest access comes first, since a rule reports a node's first access to a buffer.
                const auto place =
                    std::ranges::upper_bound(footprint.accesses, pointer.certainty, {}, &Access::certainty);
                footprint.accesses.insert(place, Access{buffer, elementsOf(*buffer, pointer.target.offset, {}), Unknown,
                                                        pointer.certainty, position});
            }
        }
    }
    for (const Argument* argument : isTyped ? std::vector<const Argument*>() : leafArguments(kernel)) {
        if (const auto* range = std::get_if<BufferArgument>(argument)) {
            add(*range, Unknown);
        }
    }
    for (const BoundArgument& bound : isTyped ? bindArguments(kernel, *facts) : std::vector<BoundArgument>()) {
        const ParameterShape shape = shapeOf(*bound.parameter);
        const auto* range = std::get_if<BufferArgument>(bound.value);
        footprint.isComplete &= bound.value != nullptr && !whyNotArgument(*bound.value, *bound.parameter);
        if (const auto* pointer = std::get_if<PointerParameter>(&shape); range != nullptr && pointer != nullptr) {
            add(*range, pointer->isConst ? Read : Write);
        } else if (range != nullptr) {
            // A declaration says which bytes matter, but the address must still exist when the kernel runs.
            add(declaresAccesses(kernel) ? BufferArgument{range->start, 0} : *range, Unknown);
        }
    }
    for (const auto& [declared, mode] : {std::pair(&kernel.reads, Read), std::pair(&kernel.writes, Write)}) {
        for (const BufferArgument& range : declared->value_or(BufferRanges())) {
            add(range, mode);
        }
    }
    return footprint;
}

BufferUsage& Subject::usageOf(const Buffer* buffer) {
    const auto [entry, isNew] = m_usageIndexes.try_emplace(buffer, m_usages.size());
    return isNew ? m_usages.emplace_back(BufferUsage{.buffer = buffer}) : m_usages[entry->second];
}

void Subject::addToUsages(NodeIndex index) {
    for (const Access& access : m_footprints[index].accesses) {
        usageOf(access.buffer).uses.push_back({index, access});
    }
    const auto* alloc = node(index).as<Alloc>();
    const auto* free = node(index).as<Free>();
    const Buffer* buffer = alloc != nullptr ? find(alloc->buffer) : free != nullptr ? find(free->buffer) : nullptr;
    if (buffer == nullptr || buffer->memory != MemoryKind::Graph) {
        return;
    }
    BufferUsage& usage = usageOf(buffer);
    // A program can move a graph that allocates into a child node.
    if (node(index).scope.isTop() || m_observed != nullptr) {
        (alloc != nullptr ? usage.allocs : usage.frees).push_back(index);
    } else {
        usage.hasNestedAllocOrFree = true;
    }
}

NodeIndex Subject::outermost(NodeIndex index) const {
    while (const auto parent = m_topology.parentOf(index)) {
        index = *parent;
    }
    return index;
}

std::pair<NodeIndex, NodeIndex> Subject::siblingsOf(NodeIndex a, NodeIndex b) const {
    for (std::optional first = a; first; first = m_topology.parentOf(*first)) {
        for (std::optional second = b; second; second = m_topology.parentOf(*second)) {
            if (node(*first).scope == node(*second).scope) {
                return {*first, *second};
            }
        }
    }
    return {a, b};
}

bool Subject::ordersMemory(EdgeType type, NodeIndex target) const {
    return type == EdgeType::Default || (isProgrammatic(type) && waits(target).value_or(false));
}

const Ordering& Subject::presumedOrder() const {
    if (!m_lacksWaits) {
        return provenOrder();
    }
    const auto counts = [this](EdgeType type, NodeIndex target) {
        // A program may leave out a wait on purpose, and pdl-without-wait says so once.
        return ordersMemory(type, target) || (isProgrammatic(type) && (m_observed != nullptr || !waits(target)));
    };
    return m_presumed ? *m_presumed : m_presumed.emplace(m_topology, counts);
}

const Ordering& Subject::provenOrder() const {
    const auto counts = [this](EdgeType type, NodeIndex target) { return ordersMemory(type, target); };
    return m_proven ? *m_proven : m_proven.emplace(m_topology, counts);
}

const Ordering& Subject::dependencyOrder() const {
    const auto counts = [](EdgeType /*type*/, NodeIndex /*target*/) { return true; };
    return m_dependencies ? *m_dependencies : m_dependencies.emplace(m_topology, counts);
}

} // namespace heddle
