#include "engine/model/Replacement.h"

#include "engine/base/Error.h"
#include "engine/model/BufferIndex.h"
#include "engine/model/Edits.h"
#include "engine/model/Signatures.h"
#include "engine/model/Topology.h"

namespace heddle {

namespace {

/// In the graph's order.
using ConnectedNodes = std::vector<NodeIndex>;

std::vector<ConnectedNodes> connectedGroups(const Topology& topology, std::set<NodeId> nodes) {
    std::vector<ConnectedNodes> groups;
    for (const NodeIndex start : topology.order()) {
        if (nodes.erase(topology.node(start).id) == 0) {
            continue;
        }
        ConnectedNodes& group = groups.emplace_back(ConnectedNodes{start});
        for (std::size_t next = 0; next < group.size(); ++next) {
            for (const auto edges : {topology.predecessors(group[next]), topology.successors(group[next])}) {
                for (const Topology::Neighbour& edge : edges) {
                    if (nodes.erase(topology.node(edge.node).id) > 0) {
                        group.push_back(edge.node);
                    }
                }
            }
        }
        std::ranges::sort(group);
    }
    return groups;
}

struct Boundary {
    std::vector<const Buffer*> inputs;
    std::vector<const Buffer*> outputs;
};

/// Which tensors pass into and out of a group of nodes.
class TensorFlow {
public:
    TensorFlow(const Document& document, const Topology& topology) : m_buffers(document) {
        for (NodeIndex node = 0; node < topology.size(); ++node) {
            for (const NodeTensor& tensor :
                 m_tensors.emplace_back(tensorsOf(topology.node(node), document.currentFacts()))) {
                m_users[tensor.buffer].push_back(node);
            }
        }
    }

    Boundary boundaryOf(const ConnectedNodes& group) const {
        Boundary boundary;
        std::set<BufferName> seen;
        for (const NodeIndex node : group) {
            for (const NodeTensor& tensor : m_tensors[node]) {
                const Buffer* buffer = m_buffers.find(tensor.buffer);
                if (buffer == nullptr || !seen.insert(tensor.buffer).second) {
                    continue;
                }
                const std::vector<NodeIndex>& users = m_users.at(tensor.buffer);
                const bool isOfCapture = buffer->saved && buffer->saved->bornAt;
                const bool isMadeHere =
                    isOfCapture ? users.front() == node : !tensor.isReadOnly && tensor.certainty == Certainty::Declared;
                const bool isKept = isOfCapture ? buffer->saved->outlivesLaunch() : users.back() == node;
                if (!isMadeHere) {
                    boundary.inputs.push_back(buffer);
                } else if (isKept || !std::ranges::binary_search(group, users.back())) {
                    boundary.outputs.push_back(buffer);
                }
            }
        }
        return boundary;
    }

private:
    BufferIndex m_buffers;
    std::vector<std::vector<NodeTensor>> m_tensors;
    std::map<BufferName, std::vector<NodeIndex>> m_users;
};

/// The first of the parameter's type, or else the first. Null if there is none.
const Buffer* takeTensor(std::vector<const Buffer*>& tensors, const PointerParameter& pointer) {
    auto found = std::ranges::find(tensors, pointer.element, &Buffer::type);
    found = found != tensors.end() ? found : tensors.begin();
    const Buffer* taken = found != tensors.end() ? *found : nullptr;
    std::erase(tensors, taken);
    return taken;
}

Kernel launchOf(const Replacement& replacement, const KernelFacts& facts, Boundary boundary) {
    Kernel kernel{replacement.function, replacement.grid, replacement.block};
    std::span numbers = replacement.numbers;
    for (const Parameter& parameter : facts.parameters) {
        const ParameterShape shape = shapeOf(parameter);
        if (const auto* pointer = std::get_if<PointerParameter>(&shape)) {
            // A pointer that is written, when no output is left, is to an input that is changed in place.
            const Buffer* tensor =
                takeTensor(pointer->isConst || boundary.outputs.empty() ? boundary.inputs : boundary.outputs, *pointer);
            if (tensor == nullptr) {
                throw Error(fmt::format("The nodes have no tensor left for {} {}.", parameter.type, parameter.name));
            }
            kernel.arguments.emplace_back(BufferArgument{{tensor->name}});
        } else if (numbers.empty()) {
            throw Error(fmt::format("Give a number for {} {}.", parameter.type, parameter.name));
        } else {
            kernel.arguments.emplace_back(numbers.front());
            numbers = numbers.subspan(1);
        }
    }
    if (!numbers.empty()) {
        throw Error(fmt::format("{} takes {}.", facts.name.text,
                                counted(replacement.numbers.size() - numbers.size(), "number")));
    }
    // With tensors to spare, the choice was not the only one.
    for (std::size_t index = 0;
         index < kernel.arguments.size() && !(boundary.inputs.empty() && boundary.outputs.empty()); ++index) {
        if (std::holds_alternative<BufferArgument>(kernel.arguments[index])) {
            kernel.guessed.insert(argumentKey(index));
        }
    }
    return kernel;
}

} // namespace

std::set<NodeId> replaceWithKernel(const Document& document, Graph& graph, const std::set<NodeId>& nodes,
                                   const Replacement& replacement) {
    const KernelFacts* facts =
        document.currentFacts() != nullptr ? document.currentFacts()->find(replacement.function) : nullptr;
    if (facts == nullptr) {
        throw Error(fmt::format("The source has no compiled kernel called {}.", replacement.function.text));
    }
    for (const Group& group : graph.groups) {
        if (group.repeat && std::ranges::any_of(withDescendants(graph, {group.nodes.begin(), group.nodes.end()}),
                                                [&](NodeId id) { return nodes.contains(id); })) {
            throw Error(fmt::format("The nodes of {} have other arguments in each repeat. Unroll the group first.",
                                    group.title));
        }
    }
    const Topology topology(graph);
    const TensorFlow flow(document, topology);
    Graph edited = graph;
    std::map<NodeId, NodeId> successors;
    std::set<NodeId> launches;
    std::set<NodeId> gone;
    std::set<std::string> names;
    for (const ConnectedNodes& group : connectedGroups(topology, nodes)) {
        Node& node = edited.nodes[group.front()].edit();
        for (const NodeIndex member : group) {
            if (bodyCount(topology.node(member).operation) > 0) {
                throw Error(fmt::format("{} holds a graph, and cannot be replaced.", topology.node(member).name.text));
            }
            successors[topology.node(member).id] = node.id;
            gone.insert(topology.node(member).id);
        }
        node.operation = launchOf(replacement, *facts, flow.boundaryOf(group));
        node.isDisabled = false;
        node.name.text = uniqueName(replacement.function.text, [&](const std::string& name) {
            return names.contains(name) || topology.indexOf(NodeName(name));
        });
        names.insert(node.name.text);
        launches.insert(node.id);
        gone.erase(node.id);
    }
    std::set<EdgeEnds> joined;
    edited.edges.clear();
    for (Edge edge : graph.edges) {
        for (NodeId* end : {&edge.from, &edge.to}) {
            edge.type = successors.contains(*end) ? EdgeType::Default : edge.type;
            *end = successors.contains(*end) ? successors[*end] : *end;
        }
        if (edge.from != edge.to && joined.insert(edge.ends()).second) {
            edited.edges.push_back(edge);
        }
    }
    removeNodes(edited, gone);
    graph = std::move(edited);
    return launches;
}

} // namespace heddle
