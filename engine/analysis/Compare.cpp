#include "engine/analysis/Compare.h"

#include "engine/analysis/CompareInputs.h"
#include "engine/analysis/FieldText.h"
#include "engine/analysis/KnownParts.h"
#include "engine/base/InWords.h"
#include "engine/model/Fields.h"
#include "engine/predict/Disabling.h"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <set>
#include <utility>

namespace heddle {
namespace {

using Differences = std::vector<Difference>;

void addFormulaChanges(const Formulas& before, const Formulas& after, std::vector<FieldChange>& changes) {
    for (const auto& [key, formula] : before) {
        const auto other = after.find(key);
        if (other == after.end() || other->second.text != formula.text) {
            changes.push_back({"formula of " + key, formula.text, other == after.end() ? "none" : other->second.text});
        }
    }
    for (const auto& [key, formula] : after) {
        if (!before.contains(key)) {
            changes.push_back({"formula of " + key, "none", formula.text});
        }
    }
}

template <class Owner>
std::vector<FieldChange> differingFields(const Owner& before, const Owner& after) {
    std::vector<FieldChange> changes;
    forEachField<Owner>([&](const auto& field) {
        if (before.*field.member != after.*field.member) {
            changes.push_back(
                {std::string(field.info.key), fieldText(before.*field.member), fieldText(after.*field.member)});
        }
    });
    if constexpr (requires { before.formulas; }) {
        addFormulaChanges(before.formulas, after.formulas, changes);
    }
    return changes;
}

/// Two structs with the same members are compared member by member.
void addArgumentChanges(const std::string& name, const Argument& before, const Argument& after,
                        std::vector<FieldChange>& changes) {
    const auto* was = std::get_if<StructArgument>(&before);
    const auto* now = std::get_if<StructArgument>(&after);
    if (was && now && std::ranges::equal(was->members, now->members, {}, &Member::name, &Member::name)) {
        for (std::size_t index = 0; index < now->members.size(); ++index) {
            addArgumentChanges(name + '.' + now->members[index].name, was->members[index].value,
                               now->members[index].value, changes);
        }
    } else if (before != after) {
        changes.push_back({name, fieldText(before), fieldText(after)});
    }
}

/// Where both launches have the same parameters, each changed argument is a change of its own.
std::vector<FieldChange> differingKernelFields(const Kernel& before, Kernel after, const SourceFacts* facts) {
    if (before.function != after.function || before.arguments.size() != after.arguments.size()) {
        return differingFields(before, after);
    }
    const std::vector<Argument> arguments = std::exchange(after.arguments, before.arguments);
    auto changes = differingFields(before, after);
    const KernelFacts* known = facts ? facts->find(after.function) : nullptr;
    for (std::size_t index = 0; index < arguments.size(); ++index) {
        if (before.arguments[index] != arguments[index]) {
            const bool named = known && index < known->parameters.size() && !known->parameters[index].name.empty();
            addArgumentChanges("argument " + (named ? known->parameters[index].name : std::to_string(index + 1)),
                               before.arguments[index], arguments[index], changes);
        }
    }
    return changes;
}

std::string placeText(const Topology& topology, const Node& node) {
    const Node* parent = topology.find(node.scope.parent);
    return parent ? fmt::format("body {} of {}", node.scope.body, parent->name.text) : "top level";
}

Difference nodeDifference(Mark mark, const Node& node, std::vector<FieldChange> fields = {}) {
    return {
        mark, Aspect::Node, fmt::format("{} {}", inWords(node.kind()), node.name.text), {node.name}, std::move(fields)};
}

void compareNodes(const Topology& before, const Topology& after, const NodePairs& pairs, const SourceFacts* facts,
                  Differences& out) {
    for (NodeIndex old = 0; old < before.size(); ++old) {
        if (!pairs.next[old]) {
            out.push_back(nodeDifference(Mark::Removed, before.node(old)));
        }
    }
    for (NodeIndex index = 0; index < after.size(); ++index) {
        const Node& node = after.node(index);
        const auto old = pairs.previous[index];
        if (!old) {
            out.push_back(nodeDifference(Mark::Added, node));
            continue;
        }
        auto fields = changedFields(before.node(*old).operation, node.operation, facts);
        if (const bool wasDisabled = before.node(*old).isDisabled; wasDisabled != node.isDisabled) {
            fields.push_back({"disabled", fieldText(wasDisabled), fieldText(node.isDisabled)});
        }
        const FieldChange place{"place", placeText(before, before.node(*old)), placeText(after, node)};
        if (place.before != place.after) {
            fields.push_back(place);
        }
        if (!fields.empty()) {
            out.push_back(nodeDifference(Mark::Changed, node, std::move(fields)));
        }
    }
}

using NamedEnds = std::pair<NodeName, NodeName>;

NamedEnds namedEnds(const Topology& topology, const Edge& edge) {
    return {topology.find(edge.from)->name, topology.find(edge.to)->name};
}

std::map<NamedEnds, EdgeType> edgesByName(const Topology& topology) {
    std::map<NamedEnds, EdgeType> edges;
    for (const Edge& edge : topology.graph().edges) {
        edges.emplace(namedEnds(topology, edge), edge.type);
    }
    return edges;
}

Difference edgeDifference(Mark mark, const NamedEnds& ends, std::vector<FieldChange> fields = {}) {
    return {mark,
            Aspect::Edge,
            fmt::format("edge {} → {}", ends.first.text, ends.second.text),
            {ends.first, ends.second},
            std::move(fields)};
}

void compareEdges(const Topology& before, const Topology& after, Differences& out) {
    const auto oldEdges = edgesByName(before);
    const auto newEdges = edgesByName(after);
    for (const Edge& edge : before.graph().edges) {
        if (const NamedEnds ends = namedEnds(before, edge); !newEdges.contains(ends)) {
            out.push_back(edgeDifference(Mark::Removed, ends));
        }
    }
    for (const Edge& edge : after.graph().edges) {
        const NamedEnds ends = namedEnds(after, edge);
        const auto old = oldEdges.find(ends);
        if (old == oldEdges.end()) {
            out.push_back(edgeDifference(Mark::Added, ends));
        } else if (old->second != edge.type) {
            out.push_back(
                edgeDifference(Mark::Changed, ends, {{"type", fieldText(old->second), fieldText(edge.type)}}));
        }
    }
}

std::vector<std::string> dependencyNames(const Topology& topology, NodeIndex node) {
    std::vector<std::string> names;
    for (const auto& from : topology.predecessors(node)) {
        names.push_back(topology.node(from.node).name.text);
    }
    return names;
}

void compareOrders(const Topology& before, const Topology& after, const NodePairs& pairs, Differences& out) {
    for (NodeIndex node = 0; node < after.size(); ++node) {
        const NodeName& name = after.node(node).name;
        const auto old = pairs.previous[node];
        if (!old) {
            continue;
        }
        const auto was = dependencyNames(before, *old);
        const auto now = dependencyNames(after, node);
        if (was != now && std::set(was.begin(), was.end()) == std::set(now.begin(), now.end())) {
            const FieldChange order{"order", fmt::format("({})", fmt::join(was, ", ")),
                                    fmt::format("({})", fmt::join(now, ", "))};
            out.push_back({Mark::Changed, Aspect::Order, "dependencies of " + name.text, {name}, {order}});
        }
    }
}

void compareBuffers(const Document& before, const Document& after, Differences& out) {
    std::map<BufferName, const Buffer*> unpaired;
    for (const Buffer& buffer : before.buffers) {
        unpaired.emplace(buffer.name, &buffer);
    }
    for (const Buffer& buffer : after.buffers) {
        const auto old = unpaired.extract(buffer.name);
        if (!old) {
            out.push_back({Mark::Added, Aspect::Buffer, "buffer " + buffer.name.text});
        } else if (*old.mapped() != buffer) {
            out.push_back({Mark::Changed,
                           Aspect::Buffer,
                           "buffer " + buffer.name.text,
                           {},
                           differingFields(*old.mapped(), buffer)});
        }
    }
    for (const auto& [name, buffer] : unpaired) {
        out.push_back({Mark::Removed, Aspect::Buffer, "buffer " + name.text});
    }
}

bool altersShape(const Difference& difference) {
    if (difference.aspect != Aspect::Node) {
        return difference.aspect == Aspect::Edge;
    }
    return difference.mark != Mark::Changed || std::ranges::any_of(difference.fields, [](const FieldChange& change) {
               return change.field == "kind" || change.field == "place";
           });
}

/// Paired nodes have one name.
Comparison comparePaired(const GraphView& before, const GraphView& after, NodePairs pairs) {
    Differences out;
    compareNodes(before.topology, after.topology, pairs, after.document.currentFacts(), out);
    compareEdges(before.topology, after.topology, out);
    compareOrders(before.topology, after.topology, pairs, out);
    compareBuffers(before.document, after.document, out);
    if (auto flags = differingFields(before.topology.graph().flags, after.topology.graph().flags); !flags.empty()) {
        out.push_back({Mark::Changed, Aspect::Flags, "instantiate flags", {}, std::move(flags)});
    }
    compareInputs(before.document, after.document, out);
    Plan plan = planUpdate(before, after, pairs);
    planDisabling(plan, {before.topology, disabledIn(before.topology.graph())},
                  {after.topology, disabledIn(after.topology.graph())});
    return {std::move(pairs), std::move(out), std::move(plan)};
}

/// The graph without what the other side does not know. It lists the buffers that its nodes then name in `buffers`.
/// `nameOf` gives what the comparison calls a node.
Topology reducedTo(const KnownParts& known, const ComparedGraph& side, const std::function<NodeName(NodeIndex)>& nameOf,
                   std::vector<Buffer>& buffers) {
    constexpr std::uint64_t everything = std::numeric_limits<std::uint64_t>::max();
    buffers = {{BufferName("device"), ElementType::U8, everything},
               {BufferName("host"), ElementType::U8, everything, MemoryKind::Pinned}};
    const NodeDetails none;
    Graph graph = side.topology.graph();
    for (NodeIndex index = 0; index < graph.nodes.size(); ++index) {
        const Node& node = side.topology.node(index);
        const NodeDetails& details = side.observed != nullptr ? side.observed->nodes[index] : none;
        Node reduced{node.id, nameOf(index), known.of(node, details), node.scope};
        if (node.kind() == Kind::Alloc && known.addresses) {
            buffers.push_back({BufferName(reduced.name.text), ElementType::U8, details.size.value_or(Bytes{}).value,
                               MemoryKind::Graph});
            reduced.operation = Alloc{buffers.back().name};
        }
        graph.nodes[index] = std::move(reduced);
    }
    graph.edges.resize(known.edges ? graph.edges.size() : 0);
    if (!known.edgeTypes) {
        graph.flags = {};
        std::ranges::for_each(graph.edges, [](Edge& edge) { edge.type = EdgeType::Default; });
    }
    if (!known.dependencyOrder()) {
        std::ranges::sort(graph.edges, {}, &Edge::ends);
    }
    return Topology(std::move(graph));
}

/// A change holds a type or a kind as files and JSON spell it.
std::string shownValue(const FieldChange& change, const std::string& value) {
    if (const auto type = change.field == "type" ? parseEnum<EdgeType>(value) : std::nullopt) {
        return std::string(edgeTypeName(*type));
    }
    return change.field == "type" || change.field == "kind" ? inWords(value) : value;
}

} // namespace

bool Comparison::sameShapeInAnotherOrder() const {
    return std::ranges::count(differences, Aspect::Order, &Difference::aspect) != 0 &&
           std::ranges::none_of(differences, altersShape);
}

Comparison compareGraphs(const ComparedGraph& before, const ComparedGraph& after, Addresses addresses) {
    KnownParts known(before, after);
    known.blanksAddresses = addresses == Addresses::LeftOut;
    const bool areDesigns = before.observed == nullptr && after.observed == nullptr;
    const NodePairs pairs = pairNodes(before.topology, after.topology, {areDesigns, known.edges});
    if (areDesigns) {
        return comparePaired({before.document, before.topology}, {after.document, after.topology}, pairs);
    }
    const auto newName = [&](NodeIndex node) { return after.topology.node(node).name; };
    const auto oldName = [&](NodeIndex node) {
        return pairs.next[node] ? newName(*pairs.next[node]) : nameOfRemoved(before.topology.node(node).name);
    };
    Document oldMemory;
    Document newMemory;
    Comparison comparison = comparePaired({oldMemory, reducedTo(known, before, oldName, oldMemory.buffers)},
                                          {newMemory, reducedTo(known, after, newName, newMemory.buffers)}, pairs);
    comparison.unknown = known.unknown();
    return comparison;
}

NodeName nameOfRemoved(const NodeName& name) {
    return NodeName("old " + name.text);
}

std::vector<FieldChange> changedFields(const Operation& before, const Operation& after, const SourceFacts* facts) {
    if (before.index() != after.index()) {
        return {{"kind", fieldText(kindOf(before)), fieldText(kindOf(after))}};
    }
    return std::visit(
        Overloaded{[&](const Kernel& old) { return differingKernelFields(old, std::get<Kernel>(after), facts); },
                   [&]<class T>(const T& old) { return differingFields(old, std::get<T>(after)); }},
        before);
}

std::string describe(const std::vector<FieldChange>& changes) {
    std::string text;
    for (const FieldChange& change : changes) {
        // The bytes of a recorded struct tell a reader nothing.
        const bool isBytes = change.field.starts_with("argument ") && change.after.size() >= 32 &&
                             change.after.find_first_not_of("0123456789abcdef") == std::string::npos;
        text +=
            (text.empty() ? "" : ", ") + (change.field.starts_with("argument ") ? change.field : inWords(change.field));
        text +=
            isBytes ? "" : fmt::format(" {} → {}", shownValue(change, change.before), shownValue(change, change.after));
    }
    return text;
}

std::string summarise(const Comparison& comparison) {
    std::string text;
    for (const Mark mark : {Mark::Added, Mark::Removed, Mark::Changed}) {
        if (const auto count = std::ranges::count(comparison.differences, mark, &Difference::mark); count != 0) {
            text += fmt::format("{}{} {}", text.empty() ? "" : ", ", count, spell(mark));
        }
    }
    return text.empty() ? "No differences" : text;
}

std::string_view signOf(Mark mark) {
    return std::to_array<std::string_view>({"+", "−", "~"}).at(static_cast<std::size_t>(mark));
}

std::string_view meaningOf(UpdateMethod method) {
    constexpr auto meanings = std::to_array<std::string_view>(
        {"The executable graph needs no change.",
         "The executable graph is kept, and each changed node is updated (cudaGraphExec*NodeSetParams).",
         "The executable graph is kept, and updated with cudaGraphExecUpdate.",
         "A new executable graph must be instantiated."});
    return meanings.at(static_cast<std::size_t>(method));
}

} // namespace heddle
