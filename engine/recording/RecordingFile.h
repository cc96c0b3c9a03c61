#pragma once

#include "engine/recording/Recording.h"

/// The .hrec file, described in docs/formats.md.
namespace heddle {

bool looksLikeRecording(std::string_view bytes);

/// Reads up to any cut or damage, and notes it in Recording::damage. Throws FileError if no run has begun by then,
/// or for a newer format.
Recording readRecording(std::string_view bytes, const std::string& fileName);

std::string writeRecording(const Recording& recording);

} // namespace heddle
