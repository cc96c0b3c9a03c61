#pragma once

#include "engine/model/BufferIndex.h"
#include "engine/model/KernelFacts.h"

namespace heddle {

/// A CUtensorMap parameter is given as a struct of these members, from which cuTensorMapEncodeTiled makes it: `data`;
/// `columns`, `rows` and `planes`; `row_pitch` and `plane_pitch`; `box_columns`, `box_rows` and `box_planes`;
/// `swizzle`.

inline bool isTensorMap(const Parameter& parameter) {
    return parameter.type == "CUtensorMap_st";
}
std::vector<Parameter> tensorMapMembers();

/// In elements, innermost first. There are as many sizes as dimensions, and one pitch fewer.
struct TensorMap {
    BufferRef data;
    ElementType type = ElementType::F32;
    std::vector<std::uint64_t> sizes;
    std::vector<std::uint64_t> pitches;
    std::vector<std::uint32_t> box;
    /// 0, 32, 64 or 128.
    Bytes swizzle;
};

/// Throws Error with a clause that says what the driver would refuse, or what lies outside the buffer.
TensorMap tensorMapOf(const StructArgument& fields, const BufferIndex& buffers);

} // namespace heddle
