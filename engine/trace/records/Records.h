#pragma once

#include "engine/model/SourceLine.h"
#include "engine/trace/records/Values.h"

/// What the recorder saw, unjudged. A recording of a program is the usual .hrec header and then frames of Observed
/// events. Observed::process counts from 1; 0 is heddle-gpu itself. A process's records come in the order in which
/// they were written: a call after it returned, a range after it ended, GPU work some time after it ran.
/// The order of `Record`, and of the fields in RecordCodec.cpp, are the file format: append, never reorder.
namespace heddle::raw {

enum class TraceMode : std::uint8_t {
    /// From the start, and then as the program's profiler calls say.
    Auto,
    All,
    Profiler,
    Manual,
    Off
};
constexpr auto spellings(TraceMode /*tag*/) {
    return std::to_array<std::string_view>({"auto", "all", "profiler", "manual", "off"});
}

/// First in process 0.
struct RecordingBegan {
    /// As typed.
    std::vector<std::string> command;
    TraceMode mode = TraceMode::Auto;
    std::uint64_t programId = 0;
};

/// Last in process 0. Without it the program is still running, or heddle-gpu was killed.
struct ProgramEnded {
    Nanoseconds time{};
    std::uint32_t status = 0;
    /// What killed it, or 0.
    std::uint32_t signal = 0;
};

/// First in every other process.
struct ProcessBegan {
    Nanoseconds time{};
    std::uint64_t id = 0;
    std::uint64_t parentId = 0;
    /// The program's name, without its folder.
    std::string name;
    std::string host;
    /// From the launcher's variables, as in Rank.
    std::optional<std::uint32_t> rank;
    std::optional<std::uint32_t> ranks;
    std::string job;
};

/// It called exit or _exit, and all its GPU work that had ended is in. Calls by its destructors may follow.
struct ProcessEnded {
    Nanoseconds time{};
};

struct Device {
    std::uint32_t ordinal = 0;
    std::string name;
    std::int32_t capability = 0;
    std::int32_t multiprocessors = 0;
    Bytes memory;
    std::int32_t driverVersion = 0;
    std::string cuptiVersion;
    /// The same in all processes, which an ordinal need not be.
    std::string busId;
};

/// Comes before the thread's first record, and again if NVTX names it.
struct ThreadNamed {
    std::uint32_t thread = 0;
    std::string name;
};

/// Ids count up from 1 without gaps.
struct Text {
    TextId id;
    std::string text;
};

enum class NoticeKind : std::uint8_t { OtherProfiler, NoCupti, CuptiError, Incomplete };

/// Something that the user should know of the recording.
struct Notice {
    NoticeKind kind = NoticeKind::Incomplete;
    /// A whole sentence.
    std::string message;
};

/// Since the last such record.
struct Dropped {
    Nanoseconds time{};
    /// For want of buffer space.
    std::uint64_t records = 0;
    /// GPU work without times: it faulted, or had not ended at exit.
    std::uint64_t unfinished = 0;
};

enum class TraceCause : std::uint8_t { Start, ProfilerCall, Command, LaunchCount, SpanLimit, ProgramProfiler };

/// Every process has one at its start. A profiler call gives one even if it changes nothing, unless the mode ignores
/// it.
struct TracingChanged {
    Nanoseconds time{};
    bool on = false;
    TraceCause cause = TraceCause::Start;
};

/// A graph, as it was when the next record that names it was made. One that has not changed is not repeated.
struct Listing {
    ListingId id;
    GraphId graph;
    /// The top level in the driver's order; then each nested graph as a block, followed by its own nested graphs.
    std::vector<GraphNode> nodes;
};

struct Instantiated {
    Call call;
    /// None if it failed.
    ExecId executable;
    ListingId listing;
    /// 1 auto-free, 2 upload, 4 device launch, 8 node priority.
    std::uint64_t flags = 0;
    std::uint32_t device = 0;
    /// From the graph's nodes to the ids in GpuRecord::node. Those of nested nodes are not the ids that records
    /// carry.
    std::vector<NodeClone> clones;
    /// CUPTI's id of the executable, which should be the upper half of GpuRecord::node.
    std::uint32_t tracedAs = 0;
    NodeId errorNode = 0;
    std::optional<FreeMemory> freeMemory;
    /// The thread's open NVTX ranges, outermost first.
    std::vector<TextId> ranges;
    /// A CUgraphInstantiateResult, from the one call that gives it. Zero otherwise.
    std::uint32_t result = 0;
};

struct GraphUpdate {
    Call call;
    ExecId executable;
    /// What was offered.
    ListingId listing;
    /// A CUgraphExecUpdateResult.
    std::uint32_t result = 0;
    NodeId errorNode = 0;
    NodeId errorFromNode = 0;
    /// Any that the driver made meanwhile.
    std::vector<NodeClone> clones;
};

struct NodeUpdate {
    Call call;
    ExecId executable;
    /// In the graph that was instantiated.
    NodeId node = 0;
    /// Nothing if it failed. A kernel's cluster, priority and cooperative flag stay as they were, and are not given.
    Params params;
    /// For a child node.
    ListingId child;
};

struct NodeEnabled {
    Call call;
    ExecId executable;
    NodeId node = 0;
    bool enabled = true;
};

struct ExecutableDestroyed {
    Call call;
    ExecId executable;
};

struct GraphDestroyed {
    Call call;
    GraphId graph;
};

/// `from` was cloned as `to`, or embedded in it.
struct GraphCopied {
    Call call;
    GraphId from;
    GraphId to;
    bool embedded = false;
};

/// Recorded whether or not tracing is on.
struct GraphLaunched {
    Call call;
    ExecId executable;
    std::uint64_t stream = 0;
    bool traced = false;
    /// For an executable's first launch, or its upload before that.
    std::optional<FreeMemory> freeMemory;
};

struct GraphUploaded {
    Call call;
    ExecId executable;
    std::optional<FreeMemory> freeMemory;
};

enum class CaptureMode : std::uint8_t { Global, ThreadLocal, Relaxed };

struct CaptureBegan {
    Call call;
    CaptureId capture;
    std::uint64_t stream = 0;
    CaptureMode mode = CaptureMode::Global;
    std::uint32_t device = 0;
    /// The thread's open NVTX ranges, outermost first.
    std::vector<TextId> ranges;
};

struct CaptureEnded {
    Call call;
    CaptureId capture;
    /// None if it failed.
    GraphId graph;
};

/// A kernel, copy or set that went to a stream that was not capturing, while some capture was open in the process.
struct UncapturedWork {
    Call call;
    Kind kind = Kind::Kernel;
    /// A kernel's.
    TextId symbol;
    std::uint64_t stream = 0;
    std::uint32_t device = 0;
    Size3 grid;
    Size3 block;
    /// As a kernel node's. For a memcpy or memset, its targets and sources.
    std::optional<std::vector<std::string>> arguments;
    /// The thread had called cuThreadExchangeStreamCaptureMode for the relaxed mode.
    bool isRelaxed = false;
};

/// Any failure but "not ready", before the call's own record if it has one. Outside captures, a call that keeps
/// failing in the same way is recorded 100 times.
struct CallFailed {
    Call call;
    /// The runtime's function that made the call, for waits, allocations and plain copies: "cudaDeviceSynchronize".
    TextId runtimeCall;
    /// Open captures that the driver first reported as invalidated after this call.
    std::vector<CaptureId> invalidated;
};

enum class CallKind : std::uint8_t { WorkLaunch, Wait, Memory };

/// A call with no record of its own, while tracing is on.
struct HostCall {
    Call call;
    CallKind kind = CallKind::Wait;
};

/// An NVTX range that began or ended while tracing was on, or a capture was open.
struct Range {
    Nanoseconds start{};
    Nanoseconds end{};
    /// Where it began.
    std::uint32_t thread = 0;
    TextId name;
    TextId domain;
    /// Pushed and popped. The others may overlap freely.
    bool nests = true;
};

/// What GPU records have in common. Ids count up from 1 without gaps.
struct WorkDefined {
    WorkId id;
    /// As reported: the driver runs some memcpys and memsets as kernels of its own.
    Kind kind = Kind::Kernel;
    /// A mangled symbol, "Memcpy HtoD" or "Memset".
    TextId name;
    Size3 grid;
    Size3 block;
    std::uint32_t registers = 0;
    /// Of a memcpy or a memset; for a kernel, its shared memory.
    Bytes size;
};

/// In no order.
struct GpuActivity {
    std::vector<GpuRecord> records;
};

enum class AllocationKind : std::uint8_t { Plain, Managed, Pool, Host, Registered, Mapped, Physical };

/// Only calls that succeeded. Under capture, a stream-ordered one is a node instead, and has no record.
struct Allocated {
    Call call;
    AllocationKind kind = AllocationKind::Plain;
    /// For Physical (cuMemCreate), the handle.
    std::uint64_t address = 0;
    Bytes size;
    std::uint32_t device = 0;
    /// The pool's handle; for Mapped, the Physical one.
    std::uint64_t source = 0;
    /// The open capture that this thread began.
    CaptureId capture;
    /// The context that it goes with, if any.
    std::uint64_t context = 0;
    bool onHost = false;
};

/// `kind` is that of the call: Plain for cuMemFree and Pool for cuMemFreeAsync, and either may free the other's memory
/// or a graph's.
struct Freed {
    Call call;
    AllocationKind kind = AllocationKind::Plain;
    std::uint64_t address = 0;
    /// For Mapped, where one call may unmap several.
    Bytes size;
};

/// Its own allocations are gone.
struct ContextDestroyed {
    Nanoseconds time{};
    std::uint32_t device = 0;
    std::uint64_t context = 0;
};

/// The first success of each function that gives a process memory from elsewhere, such as cuIpcOpenMemHandle.
struct MemoryImported {
    Call call;
};

struct DeviceMemory {
    Nanoseconds time{};
    std::uint32_t device = 0;
    /// Of the whole device.
    Bytes free;
};

/// When the counters have changed.
struct GraphMemory {
    Nanoseconds time{};
    std::uint32_t device = 0;
    Bytes used;
    Bytes reserved;
};

/// When the counters have changed.
struct PoolMemory {
    Nanoseconds time{};
    std::uint32_t device = 0;
    std::uint64_t pool = 0;
    Bytes used;
    Bytes reserved;
    Bytes releaseThreshold;
    bool destroyed = false;
};

enum class UserObjectAction : std::uint8_t { Create, Retain, Release, GraphRetain, GraphMove, GraphRelease };

/// The destructor's call is not seen.
struct UserObjectChanged {
    Call call;
    UserObjectAction action = UserObjectAction::Create;
    /// Handles are reused: each Create begins a new object.
    std::uint64_t object = 0;
    std::uint32_t count = 0;
    GraphId graph;
};

/// For each consumer of a programmatic edge, some time after its listing. heddle-gpu adds it to that process.
struct KernelCode {
    std::string symbol;
    /// Whether its machine code has the PDL wait.
    std::optional<bool> waits;
    /// Why that is not known: "cuobjdump was not found".
    std::string problem;
};

/// A frame, inside those of `caller`. Ids count up from 1 without gaps.
struct StackEntry {
    StackId id;
    StackId caller;
    PlaceId place;
};

/// A place in the program's code. It goes no further than heddle-gpu, which answers with a PlaceFound. Ids count up
/// from 1 without gaps.
struct PlaceWanted {
    PlaceId id;
    FrameKind kind = FrameKind::Python;
    /// Python's source, or the program or library.
    std::string file;
    /// Python's name of it, or a range's.
    std::string function;
    /// Python's line, or the address in the file.
    std::uint64_t number = 0;
};

/// In order of id, some time after the entries that name it.
struct PlaceFound {
    PlaceId id;
    /// Outermost first. There are several where code was inlined or generated.
    std::vector<SourceLine> lines;
};

/// A block that a caching allocator handed out. One that was alive as a capture began is written only then.
struct TensorMade {
    Origin origin;
    std::uint32_t thread = 0;
    std::uint32_t device = 0;
    std::uint64_t address = 0;
    Bytes size;
};

/// The program dropped it. The allocator may hold the block back for other streams.
struct TensorFreed {
    Origin origin;
    std::uint64_t address = 0;
};

/// A caching allocator's totals, five times a second while they change, and around captures.
struct AllocatorMemory {
    Nanoseconds time{};
    std::uint32_t device = 0;
    Bytes used;
    Bytes reserved;
};

/// Just before a launch: the pinned source of a memcpy node is not what it was just before the last.
struct HostSourceChanged {
    Nanoseconds time{};
    ExecId executable;
    std::uint64_t address = 0;
};

using Record =
    std::variant<RecordingBegan, ProgramEnded, ProcessBegan, ProcessEnded, Device, ThreadNamed, Text, Notice, Dropped,
                 TracingChanged, Listing, Instantiated, GraphUpdate, NodeUpdate, NodeEnabled, ExecutableDestroyed,
                 GraphDestroyed, GraphCopied, GraphLaunched, GraphUploaded, CaptureBegan, CaptureEnded, UncapturedWork,
                 CallFailed, HostCall, Range, WorkDefined, GpuActivity, Allocated, Freed, ContextDestroyed,
                 DeviceMemory, GraphMemory, PoolMemory, UserObjectChanged, KernelCode, MemoryImported, StackEntry,
                 PlaceWanted, PlaceFound, TensorMade, TensorFreed, AllocatorMemory, HostSourceChanged>;

std::string encodeRecord(const Record& record);
/// As `encodeRecord`, with a last field: when the recording's clock read zero, from the Unix epoch.
std::string encodeBeginning(const RecordingBegan& began, Nanoseconds clockStart);
/// From the bytes of a RecordingBegan. Nothing if it lacks that field.
std::optional<Nanoseconds> clockStartIn(std::string_view record);

/// Takes the first record off `bytes`, which must not be empty. Nothing for a kind that a later version added. Throws
/// Error on damage. Ids and positions are not checked.
std::optional<Record> takeRecord(std::string_view& bytes);

/// Takes it off unread, and gives its index in Record. Nothing if it is not all there.
std::optional<std::uint64_t> skipRecord(std::string_view& bytes);

/// How much of `bytes` is whole records.
std::size_t wholeRecords(std::string_view bytes);

} // namespace heddle::raw
