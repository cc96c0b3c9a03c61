#pragma once

#include "engine/model/Document.h"
#include "engine/model/Topology.h"

#include <functional>

namespace heddle {

enum class Rule : std::uint8_t {
    Cycle,
    Race,
    UseAfterFree,
    UseBeforeAlloc,
    DoubleFree,
    UnfreedAllocation,
    IllegalInBody,
    PdlWithoutWait,
    PdlNeedsKernels,
    BadLaunch,
    BadArgument,
    CompileError,
    RedundantEdge,
    UnneededEdge,
    GuessedArgument,
    NotChecked,
    UpdateFailed,
    CaptureInvalidated,
    EscapedCapture,
    StalePointer,
    PageableCopy,
    LeakedAllocation,
    ExecutablesPileUp,
    InstantiateFailed,
    DriverFault,
    GraphChurn,
    PoolGrowth,
    HostBound,
    TinyKernels,
    PoolOverwrite,
    HostBufferRace,
    PdlCandidate,
    PdlEarlyRead,
    RestrictAlias,
    UninitializedRead,
    LoopNeverRuns,
    BadCapture
};
constexpr auto spellings(Rule /*tag*/) {
    return std::to_array<std::string_view>({"cycle",
                                            "race",
                                            "use-after-free",
                                            "use-before-alloc",
                                            "double-free",
                                            "unfreed-allocation",
                                            "illegal-in-body",
                                            "pdl-without-wait",
                                            "pdl-needs-kernels",
                                            "bad-launch",
                                            "bad-argument",
                                            "compile-error",
                                            "redundant-edge",
                                            "unneeded-edge",
                                            "guessed-argument",
                                            "not-checked",
                                            "update-failed",
                                            "capture-invalidated",
                                            "escaped-capture",
                                            "stale-pointer",
                                            "pageable-copy",
                                            "leaked-allocation",
                                            "executables-pile-up",
                                            "instantiate-failed",
                                            "driver-fault",
                                            "graph-churn",
                                            "pool-growth",
                                            "host-bound",
                                            "tiny-kernels",
                                            "pool-overwrite",
                                            "host-buffer-race",
                                            "pdl-candidate",
                                            "pdl-early-read",
                                            "restrict-alias",
                                            "uninitialized-read",
                                            "loop-never-runs",
                                            "bad-capture"});
}

struct Fix {
    /// For a button: "Add an edge from clear to first".
    std::string label;
    /// The graph is the one that was checked, inside the document.
    std::function<void(Document&, Graph&)> apply;
};

/// A point in a recorded program's time that a finding leads to.
struct Moment {
    /// "the free", "launch 31".
    std::string label;
    Nanoseconds time{};
};

struct Finding {
    Rule rule = Rule::Cycle;
    Severity severity = Severity::Error;
    std::vector<NodeId> nodes;
    /// What is wrong.
    std::string message;
    /// Why it matters, or what the driver would do.
    std::string reason;
    std::optional<Fix> fix;
    std::optional<EdgeEnds> edge;
    std::optional<BufferName> buffer;
    /// From 1; 0 if none.
    int line = 0;
    /// The linked file that the finding is about, or that its line is in. Empty for the document's own source.
    /// In a recorded program, the program's file.
    std::string file;
    /// In a trace, the graph that `nodes` are in, if there is one.
    std::optional<std::size_t> graphIndex;
    std::vector<Moment> moments;
    /// A less likely repair, such as the opposite order for a race.
    std::optional<Fix> otherFix;
    /// The user's reason, if it has been dismissed. It is then a note, whose fix restores it.
    std::optional<std::string> dismissal;
    /// For a finding about a stream program: the program, and its step.
    std::optional<std::pair<std::size_t, std::size_t>> streamStep;
};

/// How many findings of one rule and severity are listed. A note says when there are more.
inline constexpr std::size_t maxAlike = 100;

/// Every rule over one graph of the document, most severe first.
std::vector<Finding> check(const Document& document, const Topology& topology);

/// Whether the graph must not reach the driver. A race or a missing wait is an error, yet it runs, so that its
/// effect can be seen.
bool preventsRun(const Finding& finding);

/// Whether it is about nodes, has not been dismissed, and lets the graph run.
bool canDismiss(const Finding& finding);
/// The graph keeps the reason. Throws Error if that is blank.
void dismiss(Graph& graph, const Finding& finding, const std::string& reason);

} // namespace heddle
