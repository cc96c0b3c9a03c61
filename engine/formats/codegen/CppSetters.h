#pragma once

#include "engine/formats/codegen/CppNodes.h"

namespace heddle::exporting {

/// The buffers that no node writes, or takes as a pointer that is not const.
std::set<BufferName> readOnlyBuffers(const Outline& outline);

/// A member function of the pair's Graph for each buffer and each constant that the caller may set.
struct CppSetters {
    std::string declarations;
    std::string definitions;
};

CppSetters cppSetters(const Outline& outline, const CppNodes& nodes, const std::set<BufferName>& readOnly);

} // namespace heddle::exporting
