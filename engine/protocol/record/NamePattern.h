#pragma once

#include "engine/trace/records/Records.h"

#include <string>
#include <string_view>

namespace heddle::recorder {

/// Whether the name holds %r, %p or %h, so that it may stand for several files.
bool isNamePattern(std::string_view name);

/// Replaces %r by the rank, or 0 for none; %p by the process; %h by this host; and %% by %. Any other % stays.
std::string expandName(std::string_view name, const raw::ProcessBegan& process);

} // namespace heddle::recorder
