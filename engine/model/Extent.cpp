#include "engine/model/Extent.h"

#include <algorithm>

namespace heddle {
namespace {

Extent placeRows(const Buffer& buffer, const BufferRef& start, Bytes width, std::uint64_t rows,
                 std::optional<std::uint64_t> pitch) {
    const Bytes element = sizeOf(buffer.type);
    return {element * start.offset, width, rows, pitch && rows > 1 ? element * *pitch : width};
}

Bytes rowWidth(const Buffer& buffer, const BufferRef& start, std::optional<std::uint64_t> count, std::uint64_t rows,
               std::optional<std::uint64_t> pitch) {
    const std::uint64_t rest = buffer.count - std::min(buffer.count, start.offset);
    return sizeOf(buffer.type) * count.value_or(rows > 1 ? pitch.value_or(rest / rows) : rest);
}

} // namespace

std::optional<MemcpyExtents> extentsOf(const Memcpy& copy, const Buffer* from, const Buffer* to) {
    if (from == nullptr || to == nullptr) {
        return std::nullopt;
    }
    const Bytes width = rowWidth(*from, copy.from, copy.count, copy.rows, copy.fromPitch);
    return MemcpyExtents{placeRows(*from, copy.from, width, copy.rows, copy.fromPitch),
                         placeRows(*to, copy.to, width, copy.rows, copy.toPitch)};
}

std::optional<Extent> extentOf(const Memset& set, const Buffer* buffer) {
    if (buffer == nullptr) {
        return std::nullopt;
    }
    return placeRows(*buffer, set.target, rowWidth(*buffer, set.target, set.count, set.rows, set.pitch), set.rows,
                     set.pitch);
}

std::optional<MemsetPattern> memsetPatternOf(const Number& value, ElementType type) {
    const auto bits = encodeElement(value, type);
    if (!bits || (sizeOf(type) == Bytes{8} && *bits >> 32U != (*bits & 0xffffffffU))) {
        return std::nullopt;
    }
    return MemsetPattern{static_cast<std::uint32_t>(*bits), std::min(sizeOf(type), Bytes{4})};
}

} // namespace heddle
