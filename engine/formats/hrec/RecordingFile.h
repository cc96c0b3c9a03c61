#pragma once

#include "engine/trace/Run.h"

#include <span>

/// The .hrec file, described in docs/formats.md.
namespace heddle {

bool looksLikeRecording(std::string_view bytes);

/// Reads up to any cut or damage, and says so in Trace::warnings. `readProblem` is a fault that was found in reading
/// the bytes. Throws FileError if neither a run nor a program's records have come by then, for a newer format, and past
/// a limit.
TracePointer readRecording(std::string_view bytes, const std::string& fileName, const std::string& readProblem = {});

/// The baseline comes first. Either may be null; a recording of nothing is the header alone.
std::string writeRecording(const RunPointer& latest, const RunPointer& baseline = {},
                           std::span<const JournalEntry> journalEntries = {});

} // namespace heddle
