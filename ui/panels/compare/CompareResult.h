#pragma once

#include "engine/analysis/Compare.h"
#include "engine/analysis/RunAnalysis.h"
#include "engine/analysis/report/ReportTable.h"

#include <QRectF>

namespace heddle::ui {

enum Side : std::uint8_t { Before, After };
inline constexpr std::array bothSides{Before, After};

struct CompareSide {
    /// Of a design, it holds that one graph.
    Document document;
    /// Where the graph's launches are, and a program's graph itself. Null for a design that has not run.
    TracePointer trace;
    Ref<ObservedGraph> graph;

    /// Null for a design.
    const ObservedGraph* observed() const { return trace && !trace->hasCode() ? &(*trace)[graph] : nullptr; }
};

/// Two graphs compared, and laid out as one so that a node has the same place in both pictures. Nested nodes stand
/// after their parent.
struct CompareResult {
    struct Card {
        /// As the differences call it.
        NodeName name;
        QRectF box;
        /// By side. Null on the side that lacks it.
        std::array<const Node*, 2> nodes{};
        std::optional<Mark> mark;
        /// What changed, for a tooltip.
        std::string changes;
    };
    struct Link {
        /// Places in `cards`.
        std::size_t from = 0;
        std::size_t to = 0;
        /// By side. Nothing on the side that lacks it.
        std::array<std::optional<EdgeType>, 2> types;
        /// It is no edge, but leads from a child or conditional node to the start of a body.
        bool entersBody = false;
        std::optional<Mark> mark;
    };

    /// They keep the cards' nodes alive.
    std::array<CompareSide, 2> sides;
    Comparison comparison;
    /// An update needs the edges of both, and cannot lead from a design to a program.
    bool knowsUpdateMethod = false;
    /// Without rows, unless the sides are two runs. Its rows are about the nodes of `newRun`.
    ReportTable times;
    ReportTable sums;
    /// Of two programs that have steps.
    std::optional<BaselineDifference> step;
    RunPointer newRun;
    std::vector<Card> cards;
    std::vector<Link> links;
};

/// Too slow for the UI thread on a large graph.
CompareResult compareSides(std::array<CompareSide, 2> sides);

} // namespace heddle::ui
