#pragma once

#include "engine/formats/codegen/CppNodes.h"

namespace heddle::exporting {

/// The parts that the one-file program and the pair of header and source have in common.

/// In the first line of every exported file.
inline constexpr std::string_view exportMark = ", exported by Heddle.";

/// Its suffix keeps it apart from a kernel or a namespace that has the document's name.
std::string cppNamespace(const Outline& outline, CppForm form);
/// An #include for each header that `code` needs and `earlier` does not.
std::string cppIncludes(std::string_view code, std::string_view earlier = {});
/// Nothing without members.
std::string cppStruct(std::string_view comment, std::string_view name, const Texts& members);

std::string_view cppConstantType(const Term& term);
/// "const float*" for one of the `readOnly`.
std::string cppPointerType(const NamedBuffer& named, const std::set<BufferName>& readOnly);
/// Constants, Buffers, Allocations and Variables.
std::string cppInputs(const Outline& outline, const std::set<BufferName>& readOnly = {});
/// The body of `variables`. Empty if no buffer is a variable.
std::string cppVariablesBody(const Outline& outline);
/// Resources, and the functions that the class uses.
std::string cppBuild(const Outline& outline, const CppNodes& nodes, CppForm form);
/// The program's Graph, or the pair's Graph::State.
std::string cppClass(const Outline& outline, const CppNodes& nodes, CppForm form);

} // namespace heddle::exporting
