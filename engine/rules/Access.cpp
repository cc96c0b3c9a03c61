#include "engine/rules/Access.h"

#include <algorithm>
#include <fmt/format.h>

namespace heddle {
namespace {

/// The first row that ends after this byte. It may be past the last row.
std::uint64_t firstRowPast(const Extent& extent, Bytes position) {
    const Bytes firstEnd = extent.offset + extent.width;
    return position < firstEnd ? 0 : (position.value - firstEnd.value) / extent.pitch.value + 1;
}

Bytes rowStart(const Extent& extent, std::uint64_t row) {
    return extent.offset + extent.pitch * row;
}

bool isSolid(const Extent& extent) {
    return extent.rows == 1 || extent.pitch <= extent.width;
}

bool touches(const Extent& pitched, Bytes begin, Bytes end) {
    const std::uint64_t row = firstRowPast(pitched, begin);
    return row < pitched.rows && rowStart(pitched, row) < end;
}

} // namespace

bool overlaps(const Extent& a, const Extent& b) {
    if (a.size() == Bytes{} || b.size() == Bytes{} || a.end() <= b.offset || b.end() <= a.offset) {
        return false;
    }
    if (isSolid(a)) {
        return isSolid(b) || touches(b, a.offset, a.end());
    }
    if (isSolid(b)) {
        return touches(a, b.offset, b.end());
    }
    // With one pitch the pattern repeats at once. With two, rows that miss for this long are assumed to meet later.
    const std::uint64_t rowsToTry = a.pitch == b.pitch ? 3 : 65536;
    const std::uint64_t first = firstRowPast(a, b.offset);
    for (std::uint64_t row = first; row < a.rows && rowStart(a, row) < b.end(); ++row) {
        if (row - first == rowsToTry) {
            return a.pitch != b.pitch;
        }
        if (touches(b, rowStart(a, row), rowStart(a, row) + a.width)) {
            return true;
        }
    }
    return false;
}

bool covers(const Extent& outer, const Extent& inner) {
    return outer == inner || (isSolid(outer) && outer.offset <= inner.offset && inner.end() <= outer.end());
}

bool conflicts(const Access& a, const Access& b) {
    return a.buffer == b.buffer && (a.mode == AccessMode::Write || b.mode == AccessMode::Write) &&
           overlaps(a.extent, b.extent);
}

bool conflicts(const Footprint& a, const Footprint& b) {
    return std::ranges::any_of(a.accesses, [&](const Access& first) {
        return std::ranges::any_of(b.accesses, [&](const Access& second) { return conflicts(first, second); });
    });
}

AccessMode modeOf(std::uint32_t uses, bool isConst) {
    const bool writes = (uses & (Writes | UpdatesAtomically)) != 0 || ((uses & Reads) == 0 && !isConst);
    return writes ? AccessMode::Write : AccessMode::Read;
}

std::string sharedElements(const Access& a, const Access& b) {
    const std::uint64_t width = sizeOf(a.buffer->type).value;
    const std::uint64_t first = std::max(a.extent.offset, b.extent.offset).value / width;
    const std::uint64_t last = (std::min(a.extent.end(), b.extent.end()).value - 1) / width;
    return first == last ? fmt::format("element {}", first)
                         : fmt::format("{}elements {} to {}", isSolid(a.extent) && isSolid(b.extent) ? "" : "some of ",
                                       first, last);
}

} // namespace heddle
