#pragma once

#include "engine/model/Operation.h"

/// The parts of Records.h. Ids hold within one process, and zero is none. Times count from the start of the recording,
/// on one clock for the host and the GPUs of all processes.
namespace heddle::raw {

/// Defined by an earlier Text record. One text may come again under another id.
using TextId = Id<struct TextTag>;
using WorkId = Id<struct WorkTag>;
using ListingId = Id<struct ListingTag>;
using ExecId = Id<struct ExecTag>;
using CaptureId = Id<struct CaptureTag>;
/// Defined by an earlier StackEntry, which is its innermost frame.
using StackId = Id<struct StackTag>;
using PlaceId = Id<struct PlaceTag>;
/// CUPTI's number for a graph.
using GraphId = Id<struct RawGraphTag>;
/// CUPTI's number for a node: its graph's in the upper half, and its index there in the lower.
using NodeId = std::uint64_t;

/// A driver call, without the time that the recorder added to it.
struct Call {
    Nanoseconds start{};
    Nanoseconds end{};
    /// The system's id.
    std::uint32_t thread = 0;
    /// Without version or stream suffix: "cuGraphLaunch".
    TextId name;
    /// "CUDA_ERROR_INVALID_VALUE". None on success.
    TextId error;
    /// Shared with the GPU work that the call started.
    std::uint32_t correlation = 0;
    /// Of failures, captures, memory calls, instantiations, updates, first launches and work that missed a capture.
    StackId stack;
};

/// When and where the program did something.
struct Origin {
    Nanoseconds time{};
    StackId stack;
};

struct Size3 {
    std::uint32_t x = 0;
    std::uint32_t y = 0;
    std::uint32_t z = 0;

    bool operator==(const Size3&) const = default;
};

enum class MemoryKind : std::uint8_t { Unknown, Device, Pinned, Pageable, Managed, Array };

struct Place {
    std::uint64_t address = 0;
    MemoryKind memory = MemoryKind::Unknown;
    /// Bytes between rows, where there are several.
    std::uint64_t pitch = 0;
};

struct KernelParams {
    /// Mangled. None if the driver would not say.
    TextId symbol;
    Size3 grid;
    Size3 block;
    /// Zeros without clusters.
    Size3 cluster;
    Bytes dynamicShared;
    Bytes staticShared;
    std::optional<std::uint32_t> registers;
    bool cooperative = false;
    std::int32_t priority = 0;
    /// The bytes of each. A buffer passed through `extra` is split likewise, or is one argument if that fails.
    std::optional<std::vector<std::string>> arguments;
    /// Kernels can change this node's parameters, unseen.
    bool isDeviceUpdatable = false;
    /// The handle of the function's module.
    std::uint64_t module = 0;
};

struct MemcpyParams {
    Place source;
    Place target;
    Bytes width;
    std::uint64_t height = 1;
    std::uint64_t depth = 1;
};

struct MemsetParams {
    Place target;
    std::uint32_t value = 0;
    std::uint32_t elementSize = 1;
    /// In elements.
    std::uint64_t width = 0;
    std::uint64_t height = 1;
};

struct AllocParams {
    std::uint64_t address = 0;
    Bytes size;
    std::uint32_t device = 0;
};

struct FreeParams {
    std::uint64_t address = 0;
};

struct EventParams {
    std::uint64_t event = 0;
};

struct ConditionalParams {
    ConditionType type = ConditionType::If;
    std::uint32_t bodies = 0;
    std::uint64_t handle = 0;
    std::optional<std::uint32_t> initial;
};

/// Of Kind::Other.
struct OtherParams {
    TextId description;
};

/// Nothing for host, empty and child nodes, and where the driver would not say.
using Params = std::variant<std::monostate, KernelParams, MemcpyParams, MemsetParams, AllocParams, FreeParams,
                            EventParams, ConditionalParams, OtherParams>;

/// The numbers are those of CUgraphEdgeData.
struct Dependency {
    /// A position in Listing::nodes.
    std::uint32_t from = 0;
    /// 0 completion, 1 programmatic, 2 launch order.
    std::uint8_t fromPort = 0;
    /// 0 default, 1 programmatic.
    std::uint8_t type = 0;
};

struct GraphNode {
    NodeId id = 0;
    Kind kind = Kind::Other;
    /// The position of the child or conditional node that holds it, which is always an earlier one.
    std::optional<std::uint32_t> parent;
    std::uint32_t body = 0;
    /// In the driver's order.
    std::vector<Dependency> dependencies;
    Params params;
    /// Of its parameters. Zeros where source is not recorded.
    Origin origin;
};

struct NodeClone {
    NodeId original = 0;
    NodeId clone = 0;
};

struct GpuRecord {
    Nanoseconds start{};
    Nanoseconds end{};
    WorkId work;
    std::uint32_t device = 0;
    std::uint32_t stream = 0;
    /// Zero in conditional bodies.
    std::uint32_t correlation = 0;
    /// In the executable, as NodeClone::clone. Zero outside graphs.
    NodeId node = 0;
};

/// Of the whole device, so other processes move it too.
struct FreeMemory {
    Bytes before;
    Bytes after;
};

} // namespace heddle::raw
