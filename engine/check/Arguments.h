#pragma once

#include "engine/graph/Document.h"

namespace heddle {

/// The size of a buffer that Heddle makes when nothing suggests another.
inline constexpr std::uint64_t defaultBufferCount = 1024;

/// "const float* in", or the type alone.
std::string declarationOf(const Parameter& parameter);
/// Whether a condition handle can be passed for it.
bool takesCondition(const Parameter& parameter);
/// Why the argument is the wrong sort of thing, or a number that does not fit: the end of a sentence.
std::optional<std::string> whyNotArgument(const Argument& argument, const Parameter& parameter);
/// Whether a kernel that takes this pointer reads the buffer's elements as what they are, or as plain bytes.
bool pointsAt(const PointerParameter& pointer, ElementType type);

/// Gives the kernel one suitable argument for each parameter. An argument stays where it suits. A pointer otherwise
/// gets a buffer of its type that the kernel does not use yet, made if there is none.
void fitArguments(Kernel& kernel, std::span<const Parameter> parameters, Document& document);

} // namespace heddle
