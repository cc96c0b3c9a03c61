#pragma once

#include "engine/model/KernelFacts.h"

/// How code writes the document's types and names.
namespace heddle::exporting {

std::string_view cppType(ElementType type);
std::string cppCast(std::string_view type, const std::string& operand);
/// Whether the code has "owner.", or that member of it.
bool usesMember(std::string_view code, std::string_view owner, std::string_view member = {});

/// A kernel's or a type's name from its facts, as code in the same unit writes it.
std::string spelledInSource(std::string name);

/// For an #include. Throws Error if none can name it.
std::string quotedHeader(const std::string& path);

/// As carrierOf. For a parameter that is not known, it is the type that C++ gives the number as written.
ElementType carrierFor(const Number& number, const Parameter& parameter);

} // namespace heddle::exporting
