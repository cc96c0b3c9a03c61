#pragma once

#include "engine/model/KernelFacts.h"

namespace heddle {

/// The numbers in a saved argument, with commas between them. One of a struct is read as a float if it looks like one.
/// Nothing for an argument that holds an address, or is too long to edit in a line.
std::optional<std::string> numbersIn(const RawArgument& raw, const Parameter& parameter);
/// The argument with those numbers. Throws Error.
RawArgument withNumbers(const RawArgument& raw, const Parameter& parameter, std::string_view text);

} // namespace heddle
