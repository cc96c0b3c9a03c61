#pragma once

#include "engine/trace/Trace.h"

namespace heddle {

/// Appends, in order of time, what became of a recording's user objects. The recorder sees neither the driver's own
/// references nor the destructors, so both follow from the rule that an object lives while the program, a graph,
/// an executable or a launch in flight holds it.
void addInferredOwners(const Trace& trace, std::vector<JournalEntry>& journalEntries);

} // namespace heddle
