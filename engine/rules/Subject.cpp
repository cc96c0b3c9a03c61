#include "engine/rules/Subject.h"

#include "engine/model/Repeats.h"
#include "engine/rules/Footprints.h"
#include "engine/rules/Unknown.h"
#include "engine/rules/program/Evidence.h"

#include <algorithm>

namespace heddle {

Subject::Subject(const Document& document, const BufferIndex& buffers, const Topology& topology)
    : m_document(document),
      m_buffers(buffers),
      m_topology(topology),
      m_flags(topology.graph().flags),
      m_lacksCodeFile(std::ranges::any_of(document.linked.problems,
                                          [](const LinkProblem& problem) { return problem.role != FileRole::Data; })),
      m_facts(m_lacksCodeFile ? nullptr : document.currentFacts()) {
    for (const Buffer& buffer : document.buffers) {
        usageOf(&buffer);
    }
    studyNodes();
}

Subject::Subject(const diagnosis::Evidence& evidence, Ref<ObservedGraph> graph, InstantiateFlags flags)
    : m_document(evidence.trace().document),
      m_buffers(evidence.buffers()),
      m_topology(evidence.trace()[graph].topology),
      m_flags(flags),
      m_evidence(&evidence),
      m_graph(graph) {
    studyNodes();
}

bool Subject::isRepeated(NodeIndex index) const {
    for (std::optional at = index; at && !m_repeated.empty(); at = m_topology.parentOf(*at)) {
        if (m_repeated.contains(originalOf(node(*at)))) {
            return true;
        }
    }
    return false;
}

void Subject::studyNodes() {
    for (const Group& group : m_topology.graph().groups) {
        if (group.repeat) {
            m_repeated.insert(group.nodes.begin(), group.nodes.end());
        }
    }
    m_kernelFacts.resize(m_topology.size());
    m_footprints.resize(m_topology.size());
    for (const NodeIndex index : m_topology.order()) {
        if (const Kernel* kernel = invocationOf(node(index).operation)) {
            const KernelFacts* facts = m_facts == nullptr ? nullptr : m_facts->find(kernel->function);
            const bool isCall = node(index).kind() == Kind::Call;
            m_kernelFacts[index] = facts != nullptr && facts->isCall == isCall ? facts : nullptr;
            m_lacksWaits |= !isCall && (!isDesigned() || !waits(index).has_value());
        }
        m_footprints[index] = isDesigned() ? designedFootprint(node(index), factsOf(index), m_buffers)
                                           : observedFootprint(*m_evidence, m_graph, index);
        addToUsages(index);
    }
}

std::string Subject::name(NodeIndex index) const {
    return isDesigned() ? node(index).name.text : m_evidence->nameOf(m_graph, index);
}

bool Subject::isUnknown(NodeIndex index) const {
    const Kernel* kernel = invocationOf(node(index).operation);
    return kernel != nullptr && (!isDesigned() || heddle::isUnknown(*kernel, factsOf(index)));
}

std::optional<bool> Subject::waits(NodeIndex index) const {
    if (!isDesigned()) {
        return m_evidence->trace()[m_graph].nodes[index].waits;
    }
    const auto* kernel = node(index).as<Kernel>();
    if (kernel != nullptr && m_document.build.isBeforeHopper()) {
        return true;
    }
    return kernel != nullptr ? knownWait(*kernel, factsOf(index)) : std::nullopt;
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
    if (node(index).scope.isTop() || !isDesigned()) {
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
        return ordersMemory(type, target) || (isProgrammatic(type) && (!isDesigned() || !waits(target)));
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
