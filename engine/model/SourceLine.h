#pragma once

#include "engine/base/Enum.h"

#include <array>
#include <cstdint>
#include <string>

namespace heddle {

enum class FrameKind : std::uint8_t {
    Python,
    Native,
    /// An open NVTX range.
    Range,
    /// The operators that a compiler made a kernel from.
    Operator
};
constexpr auto spellings(FrameKind /*tag*/) {
    return std::to_array<std::string_view>({"python", "native", "range", "operator"});
}

/// One frame of a stack.
struct SourceLine {
    FrameKind kind = FrameKind::Python;
    /// Qualified, and without parameters. Empty if it is not known.
    std::string function;
    /// Relative to its package, or to the program's folder if it lies there. For native code without a line, the name
    /// of its library.
    std::string file;
    /// Zero if it is not known.
    std::uint32_t line = 0;
    /// Of that line, without its indentation.
    std::string text;
    /// It lies in a package or among the system's files, or a compiler wrote it.
    bool isInstalled = false;

    auto operator<=>(const SourceLine&) const = default;
};

} // namespace heddle
