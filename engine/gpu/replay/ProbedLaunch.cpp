#include "engine/gpu/replay/ProbedLaunch.h"

namespace heddle::cuda {

namespace {

std::size_t countUses(const Topology& topology) {
    std::size_t uses = 0;
    for (const Shared<Node>& node : topology.graph().nodes) {
        uses += buffersUsed(node->operation).size();
    }
    return uses;
}

} // namespace

std::vector<ProbedTensor> probedTensorsOf(const DebuggedGraph& graph, const BufferIndex& buffers, NodeIndex node,
                                          const NodeChain& chain) {
    std::vector<ProbedTensor> tensors;
    for (const NodeTensor& use :
         tensorsOf(graph.revision.topology.node(node), graph.revision.document.currentFacts())) {
        const Buffer* buffer = buffers.find(use.buffer);
        if (buffer != nullptr && buffer->memory != MemoryKind::Graph) {
            tensors.push_back(
                {node, use, buffer, graph.resources.storage(graph.revision.document, *buffer)->address()});
        } else if (chain.bindings.allocations.contains(use.buffer)) {
            tensors.push_back({node, use, buffer, chain.bindings.allocations.at(use.buffer)});
        }
    }
    return tensors;
}

ProbedLaunch::ProbedLaunch(const DebuggedGraph& graph, Manner manner)
    : m_table(graph.resources.gpu(), graph.replay.memory().probeKernels(), 2 * countUses(graph.revision.topology)) {
    const BufferIndex buffers(graph.revision.document);
    const auto digest = [&](std::span<const ProbedTensor> tensors, NodeChain& chain) {
        std::vector<DigestedRange> ranges;
        for (const ProbedTensor& tensor : tensors) {
            ranges.push_back(DigestedRange::of(*tensor.buffer, tensor.address));
        }
        return m_table.add(ranges, chain);
    };
    std::optional<std::size_t> firstBefore;
    const auto before = [&](NodeIndex node, NodeChain& chain) {
        if (manner == Manner::SerialAndCleared) {
            graph.replay.fillAtBirth(graph.revision, node, chain, 0);
        }
        if (manner != Manner::AsGraph) {
            firstBefore = digest(probedTensorsOf(graph, buffers, node, chain), chain);
        }
    };
    const auto after = [&](NodeIndex node, NodeChain& chain) {
        std::vector<ProbedTensor> tensors = probedTensorsOf(graph, buffers, node, chain);
        std::erase_if(tensors, [&](const ProbedTensor& tensor) {
            return manner == Manner::AsGraph &&
                   (!tensor.buffer->saved || tensor.buffer->saved->role != TensorRole::Temporary);
        });
        const std::size_t first = digest(tensors, chain);
        for (std::size_t index = 0; index < tensors.size(); ++index) {
            m_slots.push_back(
                {tensors[index], firstBefore ? std::optional(*firstBefore + index) : std::nullopt, first + index});
        }
    };
    m_executable.emplace(graph.resources, graph.revision, graph.disabled,
                         Probing{manner != Manner::AsGraph, before, after});
}

std::vector<ProbedLaunch::Seen> ProbedLaunch::run() {
    m_table.reset();
    m_executable.value().run();
    const std::vector<Digest> digests = m_table.read();
    std::vector<Seen> seen;
    seen.reserve(m_slots.size());
    for (const Slots& slots : m_slots) {
        seen.push_back({slots.tensor, slots.before ? digests[*slots.before] : Digest{}, digests[slots.after]});
    }
    return seen;
}

} // namespace heddle::cuda
