#pragma once

#include "engine/predict/Plan.h"
#include "engine/trace/Trace.h"

namespace heddle {

enum class Mark : std::uint8_t { Added, Removed, Changed };
constexpr auto spellings(Mark /*tag*/) {
    return std::to_array<std::string_view>({"added", "removed", "changed"});
}

/// Order is that of one node's dependencies.
enum class Aspect : std::uint8_t { Node, Edge, Order, Buffer, Flags, Source, Constant, Build, File };
constexpr auto spellings(Aspect /*tag*/) {
    return std::to_array<std::string_view>(
        {"node", "edge", "order", "buffer", "flags", "source", "constant", "build", "file"});
}

struct FieldChange {
    std::string field;
    std::string before;
    std::string after;

    bool operator==(const FieldChange&) const = default;
};

struct Difference {
    Mark mark = Mark::Changed;
    Aspect aspect = Aspect::Node;
    /// "kernel first", "edge first → second", "buffer x".
    std::string title;
    /// The node, or an edge's two ends, by their names in the new graph. A program's node that is gone is "old n7".
    std::vector<NodeName> nodes;
    /// Only for a change.
    std::vector<FieldChange> fields;
};

/// One side of a comparison.
struct ComparedGraph {
    const Document& document;
    const Topology& topology;
    /// Null for a design.
    const ObservedGraph* observed = nullptr;
};

struct Comparison {
    NodePairs pairs;
    /// By aspect.
    std::vector<Difference> differences;
    /// How an executable graph of the old side can follow the new. It means nothing unless both sides have edges.
    Plan plan;
    /// What could differ without showing, since one side does not tell it. Each is a sentence.
    std::vector<std::string> unknown;

    /// Both graphs have the same nodes and edges, yet some node lists its dependencies in another order.
    bool sameShapeInAnotherOrder() const;
};

/// Two processes never have the same addresses, and two graphs of one seldom do.
enum class Addresses : std::uint8_t { Compared, LeftOut };

/// Matches nodes with `pairNodes`, buffers and constants by name, and linked files by path. Positions on the canvas do
/// not count, and what one side does not know is left out of both. O((nodes + edges) log edges) after the pairing.
Comparison compareGraphs(const ComparedGraph& before, const ComparedGraph& after,
                         Addresses addresses = Addresses::Compared);
/// What a program's node is called once it is gone, since a node of the new graph may have its name.
NodeName nameOfRemoved(const NodeName& name);

/// The fields in which two operations differ, or their kinds. `facts` gives arguments their names, and may be null.
std::vector<FieldChange> changedFields(const Operation& before, const Operation& after, const SourceFacts* facts);

/// "grid 4 → 8, gain 2 → 0.5".
std::string describe(const std::vector<FieldChange>& changes);
/// "1 added, 2 changed", or "No differences".
std::string summarise(const Comparison& comparison);
/// "+", "−" or "~".
std::string_view signOf(Mark mark);
/// What the update method does to an executable, as a sentence.
std::string_view meaningOf(UpdateMethod method);

inline constexpr std::string_view dependencyOrderExplanation =
    "Same nodes and edges, different dependency order. An update pairs each node's dependencies by their place in its "
    "list, not by what they are, so the driver can see another topology in two graphs that are drawn alike. Add the "
    "edges, or make the captured calls, in the same order each time.";

} // namespace heddle
