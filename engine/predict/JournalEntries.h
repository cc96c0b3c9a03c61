#pragma once

#include "engine/model/Operation.h"

/// The entries that record what happens to memory and attachments in a workspace. As in Events.h, the order of fields
/// and alternatives is part of the file format.
namespace heddle {

using ExecutableId = Id<struct ExecutableTag>;
using AttachmentId = Id<struct AttachmentTag>;
using OwnerId = Id<struct OwnerTag>;
using SourceId = Id<struct SourceTag>;
using AllocationId = Id<struct AllocationTag>;

/// Every workspace has these three. Buffers whose memory is "pool" come from the last.
inline constexpr SourceId graphMemory{1};
inline constexpr SourceId defaultPool{2};
inline constexpr SourceId bufferPool{3};

enum class StepKind : std::uint8_t {
    Build,
    Edit,
    Instantiate,
    NodeUpdate,
    GraphUpdate,
    /// The graph update that an idle workspace makes, to release old attachments.
    ReleaseOld,
    Launch,
    LetGo,
    LaunchEnd,
    Clone,
    Destroy,
    Allocate,
    Free,
    Trim,
    ResetHigh,
    Configure,
    Synchronize,
    /// The driver refused a step, or Heddle had to take another. The label says why.
    Refused
};

/// A mark on the time axis. What it causes follows it.
struct StepTaken {
    StepKind kind = StepKind::Build;
    /// "edit scale", "launch 2".
    std::string label;
    /// Whichever of these it concerns.
    ExecutableId executable;
    SourceId source;
};

struct AttachmentMade {
    AttachmentId id;
    NodeName node;
    /// Counts the attachments of nodes of this name, from 1.
    std::uint32_t version = 0;
    std::vector<BufferName> buffers;
    Bytes bufferBytes;
    bool hasModule = false;
    bool hasEvent = false;
    bool hasHostPayload = false;
};

enum class OwnerKind : std::uint8_t { Graph, Clone, ChildCopy, Executable, Launch };
constexpr auto spellings(OwnerKind /*tag*/) {
    return std::to_array<std::string_view>({"graph", "clone", "child copy", "executable graph", "launch"});
}

struct OwnerMade {
    OwnerId id;
    OwnerKind kind = OwnerKind::Graph;
    /// Tells it from others of its kind: a child node's name, or "2" for a clone, or "2 to 101" for launches.
    std::string name;
    ExecutableId executable;
    /// A child copy's graph. Or a launch's executable, in which case the launch retains everything that the
    /// executable graph holds now.
    OwnerId parent;
};

struct Retained {
    OwnerId owner;
    AttachmentId attachment;
};

struct Dropped {
    OwnerId owner;
    AttachmentId attachment;
};

/// A clone, an instantiation or a graph update: `to` now holds what `from` and its child copies do, and `besides`.
struct HoldsCopied {
    OwnerId from;
    OwnerId to;
    std::vector<AttachmentId> besides;
};

/// The owner and its child copies release all their attachments.
struct OwnerEnded {
    OwnerId owner;
};

/// The driver ran the user object's destructor.
struct Released {
    AttachmentId attachment;
};

enum class SourceKind : std::uint8_t { GraphAllocator, OwnedPool, PoolView };

struct PoolSettings {
    /// At a synchronisation, the pool gives back what it reserves beyond this.
    Bytes releaseThreshold;
    /// Zero for the system's limit. It is fixed when a pool is made.
    Bytes sizeLimit;
    bool followsEvents = true;
    bool opportunistic = true;
    bool addsDependencies = true;

    bool operator==(const PoolSettings&) const = default;
};

/// A new source, or new settings as the driver reads them back.
struct SourceDescribed {
    SourceId id;
    SourceKind kind = SourceKind::GraphAllocator;
    std::string name;
    PoolSettings settings;
    bool destroyed = false;
};

struct MemoryCounters {
    Bytes used;
    Bytes reserved;
    Bytes usedHigh;
    Bytes reservedHigh;

    bool operator==(const MemoryCounters&) const = default;
};

/// Read from the driver, and sent only when a counter has changed.
struct MemorySampled {
    SourceId source;
    MemoryCounters counters;
};

enum class AllocationOrigin : std::uint8_t { ByHand, PoolBuffer, Escaped };

struct Allocated {
    AllocationId id;
    SourceId source;
    AllocationOrigin origin = AllocationOrigin::ByHand;
    /// Empty for one made by hand.
    BufferName buffer;
    Bytes size;
    std::uint64_t address = 0;
    /// For an escaped one, the launch that made it.
    ExecutableId executable;
    std::uint32_t launch = 0;
};

enum class FreedBy : std::uint8_t {
    Hand,
    AnotherGraph,
    AutoFree,
    /// Run frees what the executable's last launch left, since the driver would refuse the next.
    Run,
    /// The last attachment that used a pool buffer was released.
    Release
};

struct Freed {
    AllocationId id;
    FreedBy by = FreedBy::Hand;
};

struct JournalEntry {
    /// Since the workspace began. Only `Released` and the end of a launch may be earlier than what came before them.
    Nanoseconds time{};
    std::variant<StepTaken, AttachmentMade, OwnerMade, Retained, Dropped, HoldsCopied, OwnerEnded, Released,
                 SourceDescribed, MemorySampled, Allocated, Freed>
        what;
};

} // namespace heddle
