#pragma once

#include "engine/trace/Trace.h"

namespace heddle::take {

/// A sign of what type a tensor's elements have. A tensor takes the type whose signs weigh most.
struct TypeSign {
    /// The kernel or the framework says so.
    static constexpr int declared = 1 << 20;

    /// Stands for f16 or bf16, whichever the graph uses more.
    static constexpr ElementType eitherHalf = ElementType::U16;

    ElementType type = ElementType::U8;
    int weight = 1;
};

/// From a kernel's demangled name, for one of its pointers. `isResult` if the tensor was made for this launch to fill.
std::optional<TypeSign> typeSignOf(std::string_view kernel, const Pointer& pointer, bool isResult);
/// From the line that made a tensor, as those that torch.compile writes name its type.
std::optional<TypeSign> typeSignOf(const SourceLine& line);
/// How far an edited graph's result may lie from the original's: a few roundings of the type, as a fusion changes them.
Number toleranceOf(ElementType type);

} // namespace heddle::take
