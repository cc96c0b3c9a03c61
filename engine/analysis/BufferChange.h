#pragma once

#include "engine/trace/Run.h"

namespace heddle {

/// Whether a buffer equals the baseline's, compared bit for bit.
enum class BufferChange : std::uint8_t { Same, Changed, Absent };
constexpr auto spellings(BufferChange /*tag*/) {
    return std::to_array<std::string_view>(
        {"same as the baseline", "changed from the baseline", "not in the baseline"});
}

BufferChange changeOf(const BufferContents& contents, const Run& baseline);

/// How many of the first elements the run holds.
std::uint64_t heldElements(const BufferContents& contents);
/// `index` is below heldElements.
Number elementOf(const BufferContents& contents, std::uint64_t index);
/// With the fewest digits that tell the element from its neighbours in that type: "0.1", not "0.10000000149".
std::string formatElement(const BufferContents& contents, std::uint64_t index);

} // namespace heddle
