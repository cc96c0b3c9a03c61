#pragma once

#include "engine/model/BufferIndex.h"

namespace heddle {

/// The bytes of one buffer that a memcpy or a memset touches: `rows` runs of `width`, `pitch` apart.
struct Extent {
    Bytes offset;
    Bytes width;
    std::uint64_t rows = 1;
    Bytes pitch;

    /// One past the last byte. The rules hold it to the buffer's size.
    Bytes end() const { return offset + pitch * (rows == 0 ? 0 : rows - 1) + width; }
    Bytes size() const { return width * rows; }
    bool operator==(const Extent&) const = default;
};

struct MemcpyExtents {
    Extent from;
    Extent to;
};

/// Without a count, a row is as long as its pitch, or else the rows share the rest of the (source) buffer. Without a
/// pitch, rows follow each other. Nothing if a buffer does not exist.
std::optional<MemcpyExtents> extentsOf(const Memcpy& copy, const Buffer* from, const Buffer* to);
std::optional<Extent> extentOf(const Memset& set, const Buffer* buffer);

template <class T>
concept BufferFinder = std::same_as<T, Document> || std::same_as<T, BufferIndex>;

std::optional<MemcpyExtents> extentsOf(const Memcpy& copy, const BufferFinder auto& buffers) {
    return extentsOf(copy, buffers.find(copy.from.buffer), buffers.find(copy.to.buffer));
}
std::optional<Extent> extentOf(const Memset& set, const BufferFinder auto& buffers) {
    return extentOf(set, buffers.find(set.target.buffer));
}

/// What the driver repeats for a memset: 1, 2 or 4 bytes.
struct MemsetPattern {
    std::uint32_t bits = 0;
    Bytes size;
};

/// Nothing if the type cannot hold the value, or if the halves of a 64-bit element differ.
std::optional<MemsetPattern> memsetPatternOf(const Number& value, ElementType type);

} // namespace heddle
