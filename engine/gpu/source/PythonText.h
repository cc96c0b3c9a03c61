#pragma once

#include "engine/model/SourceLine.h"

#include <span>
#include <vector>

/// What the lines of a Python file tell of a frame in it.
namespace heddle::source {

std::string_view stripped(std::string_view line);

/// "Model.forward". Python 3.10 gives only "forward", so the classes and functions around it are read off the
/// indentation.
std::string qualifiedName(std::span<const std::string> lines, const SourceLine& frame);

/// For a line that launches a kernel in a file that Inductor wrote: the model's own lines, where its comments name
/// them, and then the operators. Otherwise nothing.
std::vector<SourceLine> inductorOrigins(std::span<const std::string> lines, std::uint32_t line);

} // namespace heddle::source
