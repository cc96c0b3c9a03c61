#pragma once

#include "engine/base/Strong.h"
#include "engine/model/Number.h"

#include <span>

namespace heddle {

using BufferName = Name<struct BufferTag>;

/// Graph memory exists only from its alloc node to its free node; the other kinds outlive a launch.
enum class MemoryKind : std::uint8_t { Device, Pinned, Pool, Graph };
constexpr auto spellings(MemoryKind /*tag*/) {
    return std::to_array<std::string_view>({"device", "pinned", "pool", "graph"});
}

/// What element i holds when a Run starts, with v the buffer's value: 0, v, v·i, uniform in [0, v), or one period of
/// v·sin over the buffer.
enum class Pattern : std::uint8_t { Zeros, Constant, Ramp, Random, Sine };
constexpr auto spellings(Pattern /*tag*/) {
    return std::to_array<std::string_view>({"zeros", "constant", "ramp", "random", "sine"});
}

enum class TensorRole : std::uint8_t {
    /// It exists before the launch and after it, as inputs, weights and caches do.
    Lasting,
    /// The capture made it, and the program kept it.
    Result,
    /// The capture made it and dropped it, so later tensors may have its address.
    Temporary,
    /// A library's scratch memory.
    Workspace
};
constexpr auto spellings(TensorRole /*tag*/) {
    return std::to_array<std::string_view>({"lasting", "result", "temporary", "workspace"});
}

/// What makes a buffer a part of a snapshot's memory. Two such buffers may overlap.
struct SavedTensor {
    /// In the program.
    std::uint64_t address = 0;
    TensorRole role = TensorRole::Lasting;
    /// For one that the capture made: the first node after that, as a position in Snapshot::nodes.
    std::optional<std::uint32_t> bornAt;
    /// Where it was made, as a position in Snapshot::stacks.
    std::optional<std::uint32_t> stack;
    /// Nothing declares its type, which comes from the names of the kernels that use it.
    bool isTypeInferred = false;

    bool outlivesLaunch() const { return role == TensorRole::Lasting || role == TensorRole::Result; }
    bool operator==(const SavedTensor&) const = default;
};

struct Buffer {
    BufferName name;
    ElementType type = ElementType::F32;
    std::uint64_t count = 0;
    MemoryKind memory = MemoryKind::Device;
    Pattern pattern = Pattern::Zeros;
    Number value = Number::integer(1);
    /// Makes it 2-D, with rows of this many elements.
    std::optional<std::uint64_t> columns;
    /// A .npy or raw file to start from, in place of the pattern, and one to compare the result with. Empty for none.
    std::string file;
    std::string reference;
    /// An element agrees with its reference r if it is within tolerance × max(1, |r|).
    Number tolerance;
    Formulas formulas;
    /// It then starts from the snapshot, and not from a pattern or a file.
    std::optional<SavedTensor> saved;
    /// The __device__ or __constant__ variable of the code that is its memory. Empty for none.
    std::string variable;

    Bytes size() const { return sizeOf(type) * count; }
    bool operator==(const Buffer&) const = default;
};

/// Writes the starting pattern into `bytes`, which has the buffer's size. The same buffer always gets the same bytes.
void writePattern(const Buffer& buffer, std::span<char> bytes);

/// A position in a buffer, counted in elements.
struct BufferRef {
    BufferName buffer;
    std::uint64_t offset = 0;

    bool operator==(const BufferRef&) const = default;
};

} // namespace heddle
