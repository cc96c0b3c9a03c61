#pragma once

#include "engine/predict/JournalEntries.h"
#include "engine/trace/Trace.h"

namespace heddle {

/// The recorded program's memory and user objects, in order of time and fit for History. Who holds a user object is
/// inferred from the calls that were seen, and a view must say so. Empty unless the source is the recorder.
std::vector<JournalEntry> journalOf(const Trace& trace);

} // namespace heddle
