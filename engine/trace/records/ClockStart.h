#pragma once

#include "engine/trace/records/Records.h"

namespace heddle::raw {

/// As `encodeRecord`, with a last field: when the recording's clock read zero, from the Unix epoch.
std::string encodeBeginning(const RecordingBegan& began, Nanoseconds clockStart);
/// From the bytes of a RecordingBegan. Nothing if it lacks that field.
std::optional<Nanoseconds> clockStartIn(std::string_view record);

} // namespace heddle::raw
