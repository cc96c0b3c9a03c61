#pragma once

#include "engine/rules/Check.h"
#include "engine/trace/Trace.h"

namespace heddle {

/// Every rule over every graph and moment of the trace, most severe first. A note names the rules that need what the
/// source lacks. Finding::graphIndex is a position in Trace::graphs. No finding has a fix: the reason says what to
/// do.
std::vector<Finding> check(const Trace& trace);

} // namespace heddle
