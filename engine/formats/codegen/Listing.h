#pragma once

#include "engine/formats/codegen/SourceText.h"
#include "engine/trace/Trace.h"

/// The CUDA calls behind a graph, as a textbook would write them. They are those of an export, without its includes,
/// error checks, support code and kernels, and with each formula's result.
namespace heddle {

/// Lines of a listing that concern a node, or an edge into it.
struct ListedRange {
    NodeName node;
    /// For an edge.
    std::optional<NodeName> from;
    /// These count from 0, and `end` is one past the last.
    std::size_t first = 0;
    std::size_t end = 0;
    /// One past the call that adds the node, which more statements may follow. Zero where that is not told apart.
    std::size_t callEnd = 0;
    /// The edge is only an argument of the call that adds its target.
    bool isArgument = false;

    bool operator==(const ListedRange&) const = default;
};

struct Listing {
    exporting::Language language = exporting::Language::Cpp;
    /// None holds a line break or another control character.
    std::vector<std::string> lines;
    std::vector<ListedRange> ranges;
    /// The comments that start an action, in rising order.
    std::vector<std::size_t> headings;
    /// The heading of the user's latest action. What follows it only came of that.
    std::size_t focus = 0;

    std::string text() const;
    bool operator==(const Listing&) const = default;
};

struct ListingStyle {
    exporting::Language language = exporting::Language::Cpp;
    /// Lines are broken to fit where they can be.
    std::size_t columns = 80;

    bool operator==(const ListingStyle&) const = default;
};

/// Any graph: one with errors, or one whose kernels are not compiled, is listed as far as it is known.
struct GraphToList {
    Document document;
    /// Among the document's graphs.
    std::size_t graph = 0;
    /// For a program's graph: the trace that has it in the same position.
    TracePointer observed;
};

/// These are O(nodes + edges), and do not throw Error.
Listing listGraph(const GraphToList& subject, const ListingStyle& style);
/// The nodes are those of `predictCapture`.
Listing listCapture(const Document& document, const StreamProgram& program, const ListingStyle& style);

/// What was done with a graph, and what is yet to be.
struct ActionsToList {
    std::vector<JournalEntry> journal;
    /// The document whose first graph last reached an executable graph, if one did.
    std::optional<Document> applied;
    /// Whether that executable graph still exists, as opposed to one in a recording.
    bool isLive = false;
    /// Of the latest run. They tell which nodes it enabled or disabled, which the journal does not.
    std::vector<Reason> reasons;
};

/// The latest actions, oldest first, and then the update that the edits since call for. O(journal + nodes + edges).
Listing listActions(const GraphToList& subject, const ActionsToList& actions, const ListingStyle& style);

} // namespace heddle
