#pragma once

#include "engine/model/KernelFacts.h"
#include "engine/predict/JournalEntries.h"
#include "engine/predict/Plan.h"

/// What the GPU process reports. A recording is these events in a file. Their order in `Event`, and the order of
/// their fields in EventCodec.cpp, are the file format: append, never reorder.
namespace heddle {

struct DeviceInfo {
    std::string name;
    /// Compute capability: 90 for Hopper.
    int capability = 0;
    int multiprocessors = 0;
    Bytes memory;
    /// 13000 for 13.0.
    int driverVersion = 0;
    /// "13.0". Empty where launches cannot be traced, and then `tracingProblem` says why.
    std::string cuptiVersion;
    std::string tracingProblem;

    bool overlapsProgrammaticEdges() const { return capability >= 90; }
};

/// The driver ran a graph, or the same calls went to plain streams.
enum class LaunchMode : std::uint8_t { Graph, Streams };

/// A node of the child graph that a call node was captured as.
struct CapturedNode {
    struct After {
        std::uint32_t node = 0;
        EdgeType type = EdgeType::Default;
    };

    /// The call's.
    NodeName call;
    Kind kind = Kind::Kernel;
    /// Of a kernel.
    std::string symbol;
    Dim3 grid;
    Dim3 block;
    /// Positions in RunStarted::captured, each earlier than this one's.
    std::vector<After> after;
};

/// Opens a run. The events up to RunEnded belong to it.
struct RunStarted {
    std::uint32_t process = 0;
    ExecutableId executable;
    /// Counts the executable's changes, from 1.
    std::uint32_t version = 0;
    /// A .heddle text whose one graph is what the executable holds, overrides included.
    std::string document;
    std::vector<NodeName> disabled;
    LaunchMode mode = LaunchMode::Graph;
    /// The document's linked files. Data and compiled code are here by hash alone.
    std::vector<LinkedFile> files;
    /// The run's topology has these after the document's nodes, each in the body of its call, which is a child node
    /// there.
    std::vector<CapturedNode> captured;
};

enum class GraphChange : std::uint8_t { Kept, Mutated, Rebuilt, Built, Captured };

/// How the executable came to hold this run's graph.
struct Updated {
    UpdateMethod method = UpdateMethod::None;
    /// Cheaper than `method` only if the driver refused it.
    UpdateMethod planned = UpdateMethod::None;
    std::vector<Reason> reasons;
    std::uint32_t nodesUpdated = 0;
    /// In the driver calls on the executable.
    Nanoseconds time{};
    GraphChange graphChange = GraphChange::Kept;
    /// Why the graph had to be rebuilt, if it was.
    std::string rebuildReason;
    Nanoseconds graphTime{};
};

/// One execution of one node. Times count from the start of the launch's first span.
struct Span {
    /// In the graph of RunStarted. Nothing if the record could not be tied to a node.
    std::optional<NodeIndex> node;
    Kind kind = Kind::Kernel;
    Nanoseconds start{};
    Nanoseconds end{};
    /// How often the node has already run in this launch, as in a loop.
    std::uint32_t iteration = 0;
    /// When the last block called the trigger.
    std::optional<Nanoseconds> trigger;
    /// From when the last blocked block reached the wait until the wait returned. Equal if no block was held up.
    std::optional<Nanoseconds> waitStart;
    std::optional<Nanoseconds> waitEnd;

    Nanoseconds duration() const { return end - start; }
    bool operator==(const Span&) const = default;
};

struct TracedLaunch {
    /// By start.
    std::vector<Span> spans;
};

/// Untraced launches, each timed on the GPU between two events.
struct TimedLaunches {
    std::vector<Nanoseconds> totals;
};

struct ValueRange {
    double lowest = 0;
    double highest = 0;
};

/// How a buffer compares with its reference file. Two NaNs agree.
struct ReferenceCheck {
    std::uint64_t mismatches = 0;
    /// The element that is furthest off, measured as Buffer::tolerance is.
    std::uint64_t worstIndex = 0;
    double worstError = 0;
    double actual = 0;
    double expected = 0;
};

/// A buffer after the run's first launch.
struct BufferContents {
    static constexpr std::uint64_t maxElements = 65536;
    static constexpr std::uint64_t maxBuckets = 2048;
    static constexpr std::uint64_t maxImageElements = std::uint64_t{1} << 22U;

    BufferName name;
    ElementType type = ElementType::F32;
    std::uint64_t count = 0;
    /// The first `maxElements`, for decodeElement; or all, if the request asked or the buffer is a 2-D one of up to
    /// `maxImageElements`.
    std::string bytes;
    /// The rest covers the whole buffer. Range, mean and buckets skip values that are not finite.
    std::uint64_t hash = 0;
    ValueRange range;
    double mean = 0;
    std::uint64_t notFinite = 0;
    /// Equal slices of a buffer of more than `maxElements`; empty otherwise.
    std::vector<ValueRange> buckets;
    std::optional<ReferenceCheck> reference;

    bool isWhole() const { return Bytes{bytes.size()} == sizeOf(type) * count; }
};

enum class LogSource : std::uint8_t { Kernel, HostNode, Heddle };

/// Output of the run's first launch, or something that Heddle did differently from what was asked.
struct Logged {
    LogSource source = LogSource::Heddle;
    std::string text;
};

struct RunEnded {
    std::uint64_t droppedRecords = 0;
};

/// The run that has just ended is the one that later runs are compared with.
struct BaselinePinned {};

enum class FailureKind : std::uint8_t {
    /// No driver, GPU or toolkit, or one too old.
    Unavailable,
    /// The compiler or the driver refused the request. The process carries on.
    Refused,
    /// A kernel faulted, which ends the process.
    Fault,
    /// The process died, was stopped or ran out of time. Reported by the side that started it.
    Lost,
    /// A snapshot needs addresses that the process has taken. The client repeats the request in a new one.
    NeedsFreshProcess
};

/// Ends a request, and abandons the run that it had opened.
struct Failed {
    FailureKind kind = FailureKind::Refused;
    std::string message;
    std::vector<NodeName> nodes;
};

struct Compiled {
    SourceFacts facts;
};

/// The graph that a real capture gave, read back from the driver.
struct Captured {
    /// A .heddle text with that one graph.
    std::string document;
};

/// Ends a request that succeeded.
struct Done {};

/// Belongs to no run, and also comes between requests, since the driver releases attachments when it likes.
struct JournalBatch {
    std::vector<JournalEntry> journalEntries;
};

/// What the recorder saw in one process of someone else's program.
struct Observed {
    std::uint32_t process = 0;
    /// Whole records of engine/trace/records/Records.h, one after another.
    std::string records;
};

/// A tensor whose bytes are not those expected.
struct TensorDifference {
    BufferName buffer;
    ReferenceCheck check;
};

enum class ReplayVerdict : std::uint8_t { Same, WithinTolerance, Differs, NothingChanged, NotKnown };
constexpr auto spellings(ReplayVerdict /*tag*/) {
    return std::to_array<std::string_view>({"same", "within tolerance", "differs", "nothing changed", "not known"});
}

/// How the first launch of a snapshot's run left memory: against the program's own launch, or after an edit, against
/// the graph as it was saved.
struct ReplayChecked {
    ReplayVerdict verdict = ReplayVerdict::NotKnown;
    bool isEdited = false;
    /// By the program's launch. Zero after an edit.
    Bytes changed;
    /// Those that are furthest off come first.
    std::vector<TensorDifference> differences;
    /// Bytes that differ, and lie in no tensor.
    Bytes elsewhere;
    /// The tensors that were filled with NaNs before an edited graph ran.
    std::uint32_t poisoned = 0;
};

/// What a question about a snapshot's launch came to.
struct DebugAnswer {
    bool isFound = false;
    std::optional<NodeName> node;
    std::optional<BufferName> buffer;
    std::string message;
};

/// A node's tensors, when the nodes run one at a time.
struct NodeInspected {
    NodeName node;
    std::vector<BufferContents> before;
    /// Empty if the node faulted.
    std::vector<BufferContents> after;
};

/// Hashes of a tensor around a node that uses it. `argument` and `byte` are those of NodeTensor.
struct TensorHashes {
    NodeName node;
    BufferName buffer;
    std::uint32_t argument = 0;
    std::uint32_t byte = 0;
    std::uint64_t before = 0;
    std::uint64_t after = 0;
};

/// In the order in which the nodes ran, one at a time.
struct LaunchHashed {
    std::vector<TensorHashes> tensors;
};

using Event = std::variant<DeviceInfo, RunStarted, Updated, TracedLaunch, TimedLaunches, BufferContents, Logged,
                           RunEnded, BaselinePinned, Failed, Compiled, Captured, Done, JournalBatch, Observed,
                           ReplayChecked, DebugAnswer, NodeInspected, LaunchHashed>;

} // namespace heddle
