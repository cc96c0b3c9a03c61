#pragma once

#include "engine/trace/Trace.h"

/// What only the recorder sees. Each list is kept while tracing is off, and is in order of time; the captures are so
/// only within a process. A `device` is a position in Observations::gpus.
namespace heddle {

struct FailedCall {
    Nanoseconds time{};
    Ref<ObservedThread> thread;
    /// "cudaDeviceSynchronize".
    std::string call;
    /// "CUDA_ERROR_INVALID_VALUE".
    std::string error;
    Ref<Stack> stack;
};

/// A kernel, copy or set that went to a stream that was not capturing, while another was.
struct WorkBesideCapture {
    Nanoseconds time{};
    Ref<ObservedThread> thread;
    Kind kind = Kind::Kernel;
    NodeDetails details;
    /// The thread had switched to the relaxed capture mode, as a library does to work beside a capture on purpose.
    bool isRelaxed = false;
};

struct ObservedCapture {
    Ref<ObservedProcess> process;
    Ref<ObservedThread> thread;
    Nanoseconds start{};
    std::optional<Nanoseconds> end;
    /// The innermost NVTX range at its start.
    std::string name;
    /// None if it failed, or its graph was never instantiated or offered as an update.
    Ref<ObservedGraph> graph;
    /// It made only a part of `graph`, such as a child graph or a conditional's body.
    bool isPart = false;
    /// Of the call that ended it. Empty on success.
    std::string error;
    /// The first call after which the driver reported it as invalidated.
    std::optional<FailedCall> brokenBy;
    std::vector<WorkBesideCapture> beside;
    /// Of the calls that began and ended it.
    Ref<Stack> stack;
    Ref<Stack> endStack;
};

/// In the order of CUgraphInstantiateResult.
enum class InstantiateResult : std::uint8_t {
    NotGiven,
    Error,
    InvalidStructure,
    NodeOperationNotSupported,
    MultipleContexts,
    ConditionalHandleUnused
};

struct FailedInstantiation {
    FailedCall call;
    /// None if the program gave no valid graph.
    Ref<ObservedGraph> graph;
    InstantiateFlags flags;
    InstantiateResult result = InstantiateResult::NotGiven;
    Ref<Node> blamed;
};

/// In the order of CUgraphExecUpdateResult.
enum class UpdateResult : std::uint8_t {
    Accepted,
    Failed,
    TopologyChanged,
    KindChanged,
    FunctionChanged,
    ParametersChanged,
    NotSupported,
    UnsupportedFunctionChange,
    AttributesChanged
};
constexpr auto spellings(UpdateResult /*tag*/) {
    return std::to_array<std::string_view>({"accepted", "failed", "topology changed", "node type changed",
                                            "function changed", "parameters changed", "not supported",
                                            "unsupported function change", "attributes changed"});
}

struct ObservedUpdate {
    Nanoseconds time{};
    Ref<ObservedExecutable> executable;
    /// The node that was updated, in the executable's graph. None for a graph update.
    Ref<Node> node;
    UpdateResult result = UpdateResult::Accepted;
    /// Only for a graph update that was refused: the graph that was offered, and the node of it that the driver blamed.
    Ref<ObservedGraph> offered;
    Ref<Node> blamed;
    /// Only for one that was accepted: the kernels whose arguments are not those that they were instantiated with.
    std::uint32_t withNewArguments = 0;
    Ref<Node> firstWithNewArguments;
    Ref<Stack> stack;
};

/// From `time` on, the executable's node differs from its graph's in this way. A change of numbers alone is no edit.
struct NodeEdit {
    Nanoseconds time{};
    Ref<ObservedExecutable> executable;
    Ref<Node> node;
    std::optional<NodeDetails> details;
    std::optional<bool> enabled;
};

enum class AllocationKind : std::uint8_t {
    Plain,
    Managed,
    Pinned,
    /// From a pool, in stream order.
    Pooled,
    /// A range of reserved addresses with memory mapped to it. It takes no memory of its own.
    Mapped,
    /// What cuMemCreate made, until it is released and no longer mapped. Its address is that of its first mapping.
    Physical,
    /// By an alloc node that has no free node in its graph.
    Graph,
    /// A block of a caching allocator, inside one of the others.
    Tensor
};

struct ObservedAllocation {
    Ref<ObservedProcess> process;
    AllocationKind kind = AllocationKind::Plain;
    std::uint32_t device = 0;
    std::uint64_t pool = 0;
    std::uint64_t address = 0;
    Bytes size;
    Nanoseconds made{};
    std::optional<Nanoseconds> freed;
    /// The capture during which it was made.
    Ref<ObservedCapture> capture;
    /// For graph memory: the launch and the node that made it, and what freed it.
    Ref<ObservedLaunch> launch;
    Ref<Node> node;
    FreedBy freedBy = FreedBy::Hand;
    /// Physical memory and its mappings share a number, from 1. Zero for a mapping of imported memory.
    std::uint32_t backing = 0;
    bool onHost = false;
    Ref<Stack> madeAt;
    Ref<Stack> freedAt;

    bool takesGpuMemory() const { return kind != AllocationKind::Mapped && !onHost; }
    bool isLiveAt(Nanoseconds time) const { return made <= time && (!freed || time < *freed); }
};

enum class Gauge : std::uint8_t {
    /// The whole GPU, with every program on it. `reserved` is its size.
    Device,
    GraphMemory,
    Pool,
    /// A caching allocator, such as PyTorch's.
    Allocator
};

struct MemoryReading {
    Nanoseconds time{};
    Ref<ObservedProcess> process;
    Gauge gauge = Gauge::Device;
    std::uint32_t device = 0;
    std::uint64_t pool = 0;
    MemoryCounters counters;
    Bytes releaseThreshold;
};

/// By how much the GPU's free memory fell in a call. Nothing if another recorded process allocated or freed on that
/// GPU meanwhile. Other programs disturb it unseen.
struct ExecutableCost {
    std::uint32_t device = 0;
    std::optional<Bytes> instantiation;
    std::optional<Bytes> firstLaunch;
};

enum class OwnershipChange : std::uint8_t {
    /// The program makes `object` with `count` references, takes more, or gives some up.
    ObjectMade,
    ObjectRetained,
    ObjectReleased,
    /// `definition` takes new references to `object`, takes over the program's, or gives some up.
    GraphRetained,
    GraphTookOver,
    GraphReleased,
    /// `definition` is a new copy of `original`, or has one embedded.
    Cloned,
    GraphDestroyed,
    /// `executable` now holds what `definition` does, by instantiation or graph update.
    Adopted
};

/// Objects and graphs are numbered from 1 across the trace.
struct OwnershipEvent {
    Nanoseconds time{};
    OwnershipChange change = OwnershipChange::ObjectMade;
    std::uint32_t object = 0;
    std::uint32_t graph = 0;
    std::uint32_t original = 0;
    std::uint32_t count = 1;
    Ref<ObservedExecutable> executable;
};

/// As a launch was called, the pinned memory that a memcpy node reads was not what it had been at the last launch.
struct HostSourceChange {
    Nanoseconds time{};
    Ref<ObservedExecutable> executable;
    std::uint64_t address = 0;
};

struct Observations {
    std::vector<ObservedCapture> captures;
    std::vector<FailedCall> failures;
    std::vector<FailedInstantiation> failedInstantiations;
    std::vector<ObservedUpdate> updates;
    std::vector<NodeEdit> edits;
    std::vector<ObservedAllocation> allocations;
    /// Those that were alive during a capture or an instantiation. One that was made in a capture is in a private pool.
    std::vector<ObservedAllocation> tensors;
    std::vector<HostSourceChange> hostSourceChanges;
    std::vector<MemoryReading> readings;
    std::vector<OwnershipEvent> ownership;
    /// One for each of Trace::executables.
    std::vector<ExecutableCost> costs;
    /// One for each of Trace::processes: when it exited, if it was seen to, so that nothing of it is missing.
    std::vector<std::optional<Nanoseconds>> exited;
    /// Their names. Processes that share a GPU may know it by different ordinals.
    std::vector<std::string> gpus;
    /// Why it is not known whether some kernels wait: "cuobjdump was not found".
    std::vector<std::string> waitProblems;
    /// The calls that gave a process memory from elsewhere: "cuIpcOpenMemHandle".
    std::vector<std::string> imports;
};

} // namespace heddle
