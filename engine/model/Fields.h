#pragma once

#include "engine/model/StreamProgram.h"

#include <tuple>

/// Each editable field, described once. The document file, the inspector and the diff all walk these descriptions and
/// overload on the field's type.
namespace heddle {

enum class Presence : std::uint8_t {
    /// A file must give it.
    Required,
    /// A file leaves it out while it has its default.
    Optional,
    /// The same, and the inspector folds it away while it has its default.
    Advanced
};

struct FieldInfo {
    std::string_view key;
    std::string_view label;
    Presence presence = Presence::Required;
    std::string_view help;
};

template <class Owner, class Value>
struct Field {
    Value Owner::* member;
    FieldInfo info;
};
template <class Owner, class Value>
Field(Value Owner::*, FieldInfo) -> Field<Owner, Value>;

template <class Owner>
inline constexpr auto fieldsOf = std::tuple();

/// Calls `visit(field)` for each Field of Owner.
template <class Owner, class Visit>
void forEachField(Visit&& visit) {
    std::apply([&](const auto&... field) { (visit(field), ...); }, fieldsOf<Owner>);
}

// clang-format off
template <>
inline constexpr auto fieldsOf<Kernel> = std::tuple(
    Field{&Kernel::function, {"function", "Function", Presence::Required, "The __global__ function to launch."}},
    Field{&Kernel::grid, {"grid", "Grid", Presence::Required, "Blocks in the launch, along x, y and z."}},
    Field{&Kernel::block, {"block", "Block", Presence::Required, "Threads in each block: 1,024 at most."}},
    Field{&Kernel::sharedMemory, {"shared", "Shared memory", Presence::Optional,
        "Dynamic shared memory for each block. Heddle opts in for you above 48 KiB."}},
    Field{&Kernel::arguments, {"args", "Arguments", Presence::Optional, "One value for each parameter."}},
    Field{&Kernel::cluster, {"cluster", "Cluster", Presence::Advanced,
        "Blocks that run together and can read each other's shared memory. It must divide the grid."}},
    Field{&Kernel::cooperative, {"cooperative", "Cooperative", Presence::Advanced,
        "All blocks are resident at once, so the whole grid can synchronise."}},
    Field{&Kernel::priority, {"priority", "Priority", Presence::Advanced,
        "Lower numbers run first. It counts only if the graph is instantiated with node priority."}},
    Field{&Kernel::reads, {"reads", "Reads", Presence::Advanced,
        "Buffers that the kernel reads in ways that Heddle cannot see, such as through a table of pointers."}},
    Field{&Kernel::writes, {"writes", "Writes", Presence::Advanced,
        "Buffers that the kernel writes in ways that Heddle cannot see."}},
    Field{&Kernel::waits, {"waits", "Waits", Presence::Advanced,
        "For a kernel from a cubin: it calls cudaGridDependencySynchronize before it touches its input."}});

template <>
inline constexpr auto fieldsOf<Call> = std::tuple(
    Field{&Call::function, {"function", "Function", Presence::Required,
        "A function of the host code whose first parameter is a cudaStream_t. Its work is captured as a child graph."}},
    Field{&Call::arguments, {"args", "Arguments", Presence::Optional, "One value for each parameter after the stream."}},
    Field{&Call::reads, {"reads", "Reads", Presence::Advanced, "Buffers that the call reads in ways that Heddle cannot see."}},
    Field{&Call::writes, {"writes", "Writes", Presence::Advanced, "Buffers that the call writes in ways that Heddle cannot see."}});

template <>
inline constexpr auto fieldsOf<Memcpy> = std::tuple(
    Field{&Memcpy::from, {"from", "From", Presence::Required, "The buffer to read."}},
    Field{&Memcpy::to, {"to", "To", Presence::Required, "The buffer to write."}},
    Field{&Memcpy::count, {"count", "Elements", Presence::Optional, "Source elements in each row. Empty means all."}},
    Field{&Memcpy::rows, {"rows", "Rows", Presence::Advanced, "More than one makes this a pitched, 2-D memcpy."}},
    Field{&Memcpy::fromPitch, {"from_pitch", "Source pitch", Presence::Advanced,
        "Elements from the start of one source row to the next."}},
    Field{&Memcpy::toPitch, {"to_pitch", "Target pitch", Presence::Advanced,
        "Elements from the start of one target row to the next."}});

template <>
inline constexpr auto fieldsOf<Memset> = std::tuple(
    Field{&Memset::target, {"buffer", "Buffer", Presence::Required, "The buffer to write."}},
    Field{&Memset::value, {"value", "Value", Presence::Required, "What each element becomes, in the buffer's type."}},
    Field{&Memset::count, {"count", "Elements", Presence::Optional, "Elements in each row. Empty means all."}},
    Field{&Memset::rows, {"rows", "Rows", Presence::Advanced, "More than one makes this a pitched, 2-D memset."}},
    Field{&Memset::pitch, {"pitch", "Pitch", Presence::Advanced, "Elements from the start of one row to the next."}});

template <>
inline constexpr auto fieldsOf<Host> = std::tuple(
    Field{&Host::action, {"action", "Action", Presence::Required,
        "What the CPU does here: nothing, sleep, add to a pinned buffer, or print one."}},
    Field{&Host::buffer, {"buffer", "Buffer", Presence::Optional, "The pinned buffer to add to or print."}},
    Field{&Host::value, {"value", "Value", Presence::Optional, "Microseconds to sleep, or the number to add."}});

template <>
inline constexpr auto fieldsOf<EventRecord> = std::tuple(
    Field{&EventRecord::event, {"event", "Event", Presence::Required, "The event that completes at this point."}});

template <>
inline constexpr auto fieldsOf<EventWait> = std::tuple(
    Field{&EventWait::event, {"event", "Event", Presence::Required,
        "Later nodes wait for this event. Within one graph, use an edge to order work."}});

template <>
inline constexpr auto fieldsOf<Alloc> = std::tuple(
    Field{&Alloc::buffer, {"buffer", "Buffer", Presence::Required, "The graph-memory buffer that this node allocates."}});

template <>
inline constexpr auto fieldsOf<Free> = std::tuple(
    Field{&Free::buffer, {"buffer", "Buffer", Presence::Required, "The graph-memory buffer that this node frees."}});

template <>
inline constexpr auto fieldsOf<Conditional> = std::tuple(
    Field{&Conditional::type, {"type", "Type", Presence::Required, "How the condition picks and repeats the bodies."}},
    Field{&Conditional::cases, {"cases", "Cases", Presence::Optional, "The bodies of a switch. Value n runs body n."}},
    Field{&Conditional::initial, {"default", "Default", Presence::Optional,
        "The condition at the start of each launch. A kernel changes it with cudaGraphSetConditional."}});

template <>
inline constexpr auto fieldsOf<Other> = std::tuple(
    Field{&Other::description, {"description", "Description", Presence::Optional, "What the driver calls this node."}});

template <>
inline constexpr auto fieldsOf<Buffer> = std::tuple(
    Field{&Buffer::type, {"type", "Type", Presence::Required, "The type of each element."}},
    Field{&Buffer::count, {"count", "Elements", Presence::Required, "How many elements the buffer holds."}},
    Field{&Buffer::memory, {"memory", "Memory", Presence::Optional,
        "On the GPU, pinned on the host, from the GPU's pool, or made by an alloc node of the graph."}},
    Field{&Buffer::variable, {"variable", "Variable", Presence::Advanced,
        "A __device__ or __constant__ variable of the code. The buffer is then that variable's memory."}},
    Field{&Buffer::pattern, {"pattern", "Starts as", Presence::Optional,
        "What each Run starts from. Graph memory has no starting contents."}},
    Field{&Buffer::value, {"value", "Scale", Presence::Optional,
        "The constant, the ramp's step, the random range or the sine's height."}},
    Field{&Buffer::columns, {"columns", "Columns", Presence::Optional, "Makes the buffer 2-D, and shows it as an image."}},
    Field{&Buffer::file, {"file", "From file", Presence::Optional, "A .npy or raw file that each Run starts from."}},
    Field{&Buffer::reference, {"reference", "Reference", Presence::Optional,
        "A .npy or raw file that the result should match."}},
    Field{&Buffer::tolerance, {"tolerance", "Tolerance", Presence::Optional,
        "How far an element may be from its reference: absolute below 1, relative above."}});

template <>
inline constexpr auto fieldsOf<InstantiateFlags> = std::tuple(
    Field{&InstantiateFlags::autoFree, {"auto_free", "Auto-free", Presence::Optional,
        "Each launch first frees what the previous one left allocated."}},
    Field{&InstantiateFlags::nodePriority, {"node_priority", "Node priority", Presence::Optional,
        "Kernels run at their own priority instead of the stream's."}},
    Field{&InstantiateFlags::upload, {"upload", "Upload", Presence::Optional,
        "Sends the executable graph to the GPU at once, so the first launch costs no more than the others."}},
    Field{&InstantiateFlags::deviceLaunch, {"device_launch", "Device launch", Presence::Optional,
        "Lets a kernel launch this executable graph. It may then hold only kernels, memcpys, memsets and child graphs."}});
// clang-format on

} // namespace heddle
