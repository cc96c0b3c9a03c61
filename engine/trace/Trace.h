#pragma once

#include "engine/trace/Run.h"
#include "engine/trace/Sources.h"

#include <algorithm>

/// The one store of what was seen or measured: of Heddle's own runs, or of a program by the recorder, a DOT dump or a
/// profiler. The parts refer to each other by their positions in Trace's lists. Times count from Trace::origin.
namespace heddle {

/// A process's place in a job of several.
struct Rank {
    std::uint32_t index = 0;
    /// How many the job has, if the file says.
    std::optional<std::uint32_t> count;
    /// What the launcher calls the job. Empty if the file does not say.
    std::string job;
};

struct ObservedProcess {
    std::uint64_t id = 0;
    std::string command;
    /// By ordinal. A trace gives only some of each.
    std::vector<DeviceInfo> devices;
    /// Empty if the file does not say.
    std::string host;
    std::optional<Rank> rank;
    /// In a job across hosts: how far its times may be off from those of the first rank. Nothing if it is not known.
    std::optional<Nanoseconds> clockUncertainty;
};

struct ObservedThread {
    Ref<ObservedProcess> process;
    std::uint64_t id = 0;
    std::string name;
};

struct WorkName {
    /// Mangled, where the source has it so. Empty otherwise.
    std::string symbol;
    /// Demangled and whole, or "Memcpy HtoD".
    std::string whole;
    /// The part that tells kernels apart: "Mul", "gemm 128×256".
    std::string brief;
    /// What totals are grouped by: "elementwise_kernel", "gemm".
    std::string family;
};

/// What a span did. Equal ones are shared.
struct Work {
    Kind kind = Kind::Kernel;
    Ref<WorkName> name;
    std::optional<Dim3> grid;
    std::optional<Dim3> block;
    std::optional<std::uint32_t> registers;
    std::optional<Bytes> size;
};

enum class Residence : std::uint8_t { Unknown, Device, Pinned, Pageable, Managed };

struct Operand {
    std::optional<std::uint64_t> address;
    Residence residence = Residence::Unknown;
};

/// A word of a node that could be an address.
struct Pointer {
    std::uint64_t address = 0;
    /// From 0. Nothing for an operand.
    std::optional<std::uint32_t> argument;
    /// Nothing unless the argument is longer than a word.
    std::optional<std::uint32_t> offset;
    Certainty certainty = Certainty::Declared;
    /// It is a memcpy's source, or the kernel declares it as a pointer to const.
    bool isReadOnly = false;

    bool operator==(const Pointer&) const = default;
};

struct LaunchSize {
    Dim3 grid;
    Dim3 block;
};

/// What the source says of a node besides its Operation: the kernel's code, and the addresses behind its buffers.
struct NodeDetails {
    Ref<WorkName> name;
    std::optional<LaunchSize> launchSize;
    std::optional<std::uint32_t> registers;
    std::optional<Bytes> staticSharedMemory;
    /// Whether the kernel's code calls the PDL wait.
    std::optional<bool> waits;
    /// Nothing if the source lacks the kernel's arguments. Otherwise the Kernel has each as a RawArgument.
    std::optional<std::vector<Pointer>> argumentPointers;
    /// Kernels can change its parameters, so those that are known may not be the ones that it runs with.
    bool isDeviceUpdatable = false;
    /// A memcpy has both. A memset, an alloc and a free have a target.
    Operand source;
    Operand target;
    std::optional<Bytes> size;
    /// When and where the program gave it these parameters.
    std::optional<Nanoseconds> given;
    Ref<Stack> stack;
    /// Sources::lineOf and Sources::operatorOf for that stack, which `seal` sets.
    Ref<Frame> line;
    Ref<std::string> frameworkOperator;
    /// Anything else that the source said, as label and value, for the inspector.
    std::vector<std::pair<std::string, std::string>> notes;
};

enum class EdgeKnowledge : std::uint8_t {
    /// Rebuilt from a trace's spans, which tell only what ran. The graph has no edges.
    None,
    /// A dump: every edge reads as full, whatever it is.
    Ends,
    EndsAndTypes
};

/// One version of one graph. Its Kernel::function is the whole demangled name, and its node names are short ids.
struct ObservedGraph {
    Ref<ObservedProcess> process;
    /// Its name, unique in the trace, is the NVTX range that it was captured in, or its line, or "graph 3".
    Topology topology;
    /// One for each node.
    std::vector<NodeDetails> nodes;
    EdgeKnowledge edges = EdgeKnowledge::EndsAndTypes;
    /// The later version of the same graph, if there is one.
    Ref<ObservedGraph> supersededBy;
    /// When it was instantiated, or offered as an update.
    std::optional<Nanoseconds> time;
    /// Of its capture, or else of its instantiation.
    Ref<Stack> stack;
    /// What the file calls it, if the user has given it another name.
    std::optional<GraphName> originalName;
    /// Its nodes come from several functions of a Python program, which then say more than its kernels' names do.
    bool isNamedByCode = false;

    /// A graph that Heddle ran has none.
    const NodeDetails& detailsOf(NodeIndex node) const;
    bool hasSource() const {
        return std::ranges::any_of(nodes, [](const NodeDetails& node) { return bool(node.stack); });
    }
};

struct ObservedExecutable {
    Ref<ObservedGraph> graph;
    Ref<ObservedProcess> process;
    InstantiateFlags flags;
    std::optional<Nanoseconds> made;
    std::optional<Nanoseconds> destroyed;
};

enum class HostSpanKind : std::uint8_t {
    GraphLaunch,
    /// Of a kernel, a memcpy or a memset.
    WorkLaunch,
    Wait,
    Capture,
    Instantiate,
    Update,
    Memory,
    OtherCall,
    /// An NVTX range, or a trace's annotation or operator.
    Range
};

struct HostSpan {
    Nanoseconds start{};
    Nanoseconds end{};
    Ref<std::string> label;
    Ref<ObservedThread> thread;
    HostSpanKind kind = HostSpanKind::OtherCall;
};

struct GpuSpan;

struct ObservedLaunch {
    Ref<ObservedExecutable> executable;
    /// The version that the executable held then.
    Ref<ObservedGraph> graph;
    Ref<HostSpan> call;
    /// By start. Empty if it was not traced.
    std::vector<Ref<GpuSpan>> spans;
    /// The driver's name for the error, if it refused the launch.
    std::string error;
    /// Only for an executable graph's first launch, and for one that failed.
    Ref<Stack> stack;
    /// Whether the recorder was tracing, so that work that left no span did not finish.
    bool wasTraced = false;
    /// The GPU paused it, as it does for another program's time slice. It counts in no median.
    bool isInterrupted = false;
};

/// Where a span ran, as the driver names it. Lanes inside a launch come from the graph instead.
struct ObservedStream {
    Ref<ObservedProcess> process;
    std::uint32_t device = 0;
    std::uint64_t id = 0;
};

struct GpuSpan {
    Nanoseconds start{};
    Nanoseconds end{};
    Ref<Work> work;
    Ref<ObservedStream> stream;
    /// None for work outside graphs.
    Ref<ObservedLaunch> launch;
    /// In the launch's graph. None if it could not be tied to a node.
    Ref<Node> node;
};

/// When a kernel called the PDL trigger and the wait, as in Span.
struct PdlStamps {
    Ref<GpuSpan> span;
    std::optional<Nanoseconds> trigger;
    std::optional<Nanoseconds> waitStart;
    std::optional<Nanoseconds> waitEnd;
};

enum class TraceSource : std::uint8_t { Recorder, Dump, ChromeTrace, DumpAndTrace, Runs, Nsys };

/// Captures, updates, memory and user objects, which only the recorder sees. In Observations.h.
struct Observations;

struct Trace {
    TraceSource source = TraceSource::Recorder;
    /// On the source's own clock.
    Nanoseconds origin{};
    /// When that clock read zero, from the Unix epoch, if the file says.
    std::optional<Nanoseconds> clockStart;
    std::vector<ObservedProcess> processes;
    std::vector<ObservedThread> threads;
    std::vector<ObservedStream> streams;
    std::vector<WorkName> names;
    std::vector<Work> works;
    std::vector<std::string> labels;
    Sources sources;
    std::vector<ObservedGraph> graphs;
    std::vector<ObservedExecutable> executables;
    /// These three are in order of time. Of two host spans that start together, the longer comes first.
    std::vector<ObservedLaunch> launches;
    std::vector<GpuSpan> spans;
    std::vector<HostSpan> hostSpans;
    /// Sorted. Spans that a dump was joined to by order alone, where another node would have fitted as well.
    std::vector<Ref<GpuSpan>> ambiguous;
    /// By span, in times that count from the start of its launch.
    std::vector<PdlStamps> stamps;
    /// One for each graph if Heddle ran them, and otherwise empty. Use `runOf`.
    std::vector<Run> runs;
    /// The graph whose run the others are compared with.
    Ref<ObservedGraph> baseline;
    /// Memory and lifetimes in the workspace that made the runs.
    std::vector<JournalEntry> journalEntries;
    /// Null unless the source is the recorder.
    std::shared_ptr<const Observations> observations;
    /// What is missing from this file, such as a cut or dropped records. Each is a sentence.
    std::vector<std::string> warnings;
    /// What this format cannot tell. Each is a sentence.
    std::vector<std::string> limits;
    /// That of the last run. A program's has `graphs` in their order, or one empty graph; `seal` sets them. Its buffers
    /// are then the allocations that nodes point into.
    Document document;

    /// Whether `document` has the code and buffers to edit and run its graphs.
    bool hasCode() const { return !runs.empty(); }
    /// If not, the launches only follow each other, and no figure may rest on their distance.
    bool knowsTimeBetweenLaunches() const { return runs.empty(); }

    const ObservedProcess& operator[](Ref<ObservedProcess> ref) const { return processes[ref.index]; }
    const ObservedThread& operator[](Ref<ObservedThread> ref) const { return threads[ref.index]; }
    const ObservedStream& operator[](Ref<ObservedStream> ref) const { return streams[ref.index]; }
    const WorkName& operator[](Ref<WorkName> ref) const { return names[ref.index]; }
    const Work& operator[](Ref<Work> ref) const { return works[ref.index]; }
    const std::string& operator[](Ref<std::string> ref) const { return labels[ref.index]; }
    const Frame& operator[](Ref<Frame> ref) const { return sources[ref]; }
    const ObservedGraph& operator[](Ref<ObservedGraph> ref) const { return graphs[ref.index]; }
    const ObservedExecutable& operator[](Ref<ObservedExecutable> ref) const { return executables[ref.index]; }
    const ObservedLaunch& operator[](Ref<ObservedLaunch> ref) const { return launches[ref.index]; }
    const GpuSpan& operator[](Ref<GpuSpan> ref) const { return spans[ref.index]; }
    const HostSpan& operator[](Ref<HostSpan> ref) const { return hostSpans[ref.index]; }
};

/// Makes it immutable, and ties its runs to it.
TracePointer share(Trace trace);

/// A reader's last step. It fills in the lists in any order and on its own clock, with GpuSpan::launch set and
/// ObservedLaunch::spans empty. This sorts them, mends the references, moves time to start at zero, gives each launch
/// its spans and each graph a unique name, and makes the document. `observations` must be added afterwards.
/// Throws Error for a reference that leads nowhere. Zero is no later than `earliest`.
void seal(Trace& trace, std::optional<Nanoseconds> earliest = {});

/// The part of `seal` that sets NodeDetails::line and what follows from it.
void findLinesOfNodes(Trace& trace);
/// The part of `seal` that makes the names of the graphs unique.
void nameGraphs(Trace& trace);

/// The part of `seal` that sets ObservedLaunch::isInterrupted, though never for a graph's fastest launch.
void markInterruptedLaunches(Trace& trace);

struct TimeRange {
    Nanoseconds start{};
    Nanoseconds end{};

    Nanoseconds length() const { return end - start; }
};

/// From its first start to its last end on the GPU. Nothing if it was not traced. O(its spans).
std::optional<TimeRange> extentOf(const Trace& trace, const ObservedLaunch& launch);
/// When it was called, or else when it began on the GPU.
Nanoseconds timeOf(const Trace& trace, const ObservedLaunch& launch);
/// For each of Trace::launches, its place among those of its graph, from 1, which is how users know it. Zero if its
/// graph is not known.
std::vector<std::uint32_t> launchNumbersOf(const Trace& trace);

/// The launch alone, with times that count from its first span.
TracedLaunch tracedLaunchOf(const Trace& trace, const ObservedLaunch& launch);

/// What the program's code calls the node: "LlamaRMSNorm". Empty unless the graph `isNamedByCode`.
std::string codeNameOf(const Trace& trace, const ObservedGraph& graph, NodeIndex node);

/// The graph with the most time on the GPU; without spans, the one with the most launches, and then nodes.
Ref<ObservedGraph> busiestGraph(const Trace& trace);

} // namespace heddle
