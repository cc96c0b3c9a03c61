#include "engine/analysis/Tensors.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace heddle {

std::vector<TensorUse> tensorUsesOf(const AllocationIndex& tensors, Ref<ObservedProcess> process,
                                    const NodeDetails& details, NodeIndex node) {
    const auto doubtOf = [](const Pointer& pointer) { return std::pair(pointer.certainty, pointer.isReadOnly); };
    std::vector<TensorUse> uses;
    for (const Pointer& pointer : details.given ? pointersOf(details) : std::vector<Pointer>()) {
        const ObservedAllocation* tensor = tensors.latest(process, pointer.address, *details.given);
        if (tensor == nullptr || !tensor->isLiveAt(*details.given)) {
            continue;
        }
        if (const auto known = std::ranges::find(uses, tensor, &TensorUse::tensor); known == uses.end()) {
            uses.push_back({tensor, node, pointer});
        } else if (doubtOf(pointer) < doubtOf(known->pointer)) {
            known->pointer = pointer;
        }
    }
    return uses;
}

TensorUsers tensorUsersIn(const AllocationIndex& tensors, const ObservedGraph& graph) {
    TensorUsers users;
    for (NodeIndex node = 0; node < graph.nodes.size(); ++node) {
        for (const TensorUse& use : tensorUsesOf(tensors, graph.process, graph.nodes[node], node)) {
            users[use.tensor].push_back(use);
        }
    }
    for (auto& [tensor, uses] : users) {
        std::ranges::stable_sort(uses, {}, [&](const TensorUse& use) { return graph.nodes[use.node].given; });
    }
    return users;
}

GraphTensors::GraphTensors(const Trace& trace, Ref<ObservedGraph> graph)
    : m_trace(trace),
      m_graph(graph),
      m_index(observationsOf(trace).tensors),
      m_users(tensorUsersIn(m_index, trace[graph])) {
    profilePool();
}

void GraphTensors::profilePool() {
    const Observations& seen = observationsOf(m_trace);
    const ObservedGraph& graph = m_trace[m_graph];
    std::set<Ref<ObservedCapture>> captures;
    for (const auto& [tensor, uses] : m_users) {
        if (tensor->capture && seen.captures[tensor->capture.index].graph == m_graph) {
            captures.insert(tensor->capture);
        }
    }
    const AllocationIndex allocations(seen.allocations);
    std::set<const ObservedAllocation*> segments;
    std::multimap<Nanoseconds, std::int64_t> changes;
    for (const ObservedAllocation& tensor : seen.tensors) {
        if (!captures.contains(tensor.capture)) {
            continue;
        }
        m_pool.tensors.push_back(&tensor);
        changes.emplace(tensor.made, tensor.size.value);
        changes.emplace(tensor.freed.value_or(Nanoseconds::max()), -tensor.size.value);
        // In an expandable segment, one tensor may cover many mappings.
        for (std::uint64_t address = tensor.address; address - tensor.address < tensor.size.value;) {
            const ObservedAllocation* segment = allocations.latest(tensor.process, address, tensor.made);
            if (segment == nullptr) {
                break;
            }
            m_pool.reserved += segments.insert(segment).second ? segment->size : Bytes{};
            address = segment->address + segment->size.value;
        }
    }
    if (m_pool.tensors.empty()) {
        return;
    }
    std::ranges::copy_if(graph.topology.order(), std::back_inserter(m_pool.nodes),
                         [&](NodeIndex node) { return graph.nodes[node].given.has_value(); });
    std::ranges::stable_sort(m_pool.nodes, {}, [&](NodeIndex node) { return graph.nodes[node].given; });
    Bytes used;
    auto change = changes.begin();
    for (const NodeIndex node : m_pool.nodes) {
        for (; change != changes.end() && change->first <= graph.nodes[node].given; ++change) {
            used.value += change->second;
        }
        m_pool.used.push_back(used);
    }
    m_pool.peak = std::ranges::max_element(m_pool.used) - m_pool.used.begin();
}

std::vector<TensorUse> GraphTensors::usesOf(NodeIndex node) const {
    return tensorUsesOf(m_index, m_trace[m_graph].process, m_trace[m_graph].nodes[node], node);
}

std::span<const TensorUse> GraphTensors::usesOf(const ObservedAllocation& tensor) const {
    const auto uses = m_users.find(&tensor);
    return uses != m_users.end() ? std::span(uses->second) : std::span<const TensorUse>();
}

std::vector<const ObservedAllocation*> GraphTensors::aliveAt(NodeIndex node) const {
    const Nanoseconds time = m_trace[m_graph].nodes[node].given.value_or(Nanoseconds::min());
    std::vector<const ObservedAllocation*> alive;
    std::ranges::copy_if(m_pool.tensors, std::back_inserter(alive),
                         [&](const ObservedAllocation* tensor) { return tensor->isLiveAt(time); });
    std::ranges::stable_sort(alive, std::greater(), &ObservedAllocation::size);
    return alive;
}

std::string GraphTensors::whyAlive(const ObservedAllocation& tensor, NodeIndex node) const {
    const ObservedGraph& graph = m_trace[m_graph];
    const auto nameOf = [&](const TensorUse& use) {
        const Ref<Frame> line = graph.nodes[use.node].line;
        return graph.topology.node(use.node).name.text + (line ? " at " + placeName(m_trace[line]) : "");
    };
    const auto uses = usesOf(tensor);
    const auto next = std::ranges::find_if(
        uses, [&](const TensorUse& use) { return graph.nodes[use.node].given >= graph.nodes[node].given; });
    const std::string need =
        next != uses.end() ? fmt::format("It is needed until {}.", nameOf(uses.back()))
        : uses.empty()     ? "No node of this graph points into it."
                       : fmt::format("No node needs it after {}, but the program still holds it.", nameOf(uses.back()));
    const std::optional<Nanoseconds> end = observationsOf(m_trace).captures[tensor.capture.index].end;
    const std::string release =
        tensor.freed && tensor.freed < end
            ? fmt::format("It is dropped{}.", atLine(m_trace, tensor.freedAt))
            : "It outlives the capture, as a result does, so no later capture can use its block.";
    return fmt::format("The program made {}{}. {} {}", tensorName(m_trace, tensor), atLine(m_trace, tensor.madeAt),
                       need, release);
}

std::string tensorName(const Trace& trace, const ObservedAllocation& tensor) {
    return fmt::format("tensor {}", &tensor - trace.observations->tensors.data() + 1);
}

std::string poolName(const Trace& trace, const ObservedAllocation& tensor) {
    if (!tensor.capture) {
        return "default pool";
    }
    const Ref<ObservedGraph> graph = trace.observations->captures[tensor.capture.index].graph;
    return graph ? "private pool of " + trace[graph].topology.graph().name.text : "private pool";
}

std::string atLine(const Trace& trace, Ref<Stack> stack) {
    const Ref<Frame> line = trace.sources.lineOf(stack);
    return !line ? "" : (trace[line].line != 0 ? " at " : " in ") + placeName(trace[line]);
}

} // namespace heddle
