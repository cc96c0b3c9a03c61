#pragma once

#include "engine/recording/Recording.h"

#include <functional>

/// The .hrec file, described in docs/formats.md.
namespace heddle {

bool looksLikeRecording(std::string_view bytes);

/// May throw Error for damage, which ends the reading, or FileError to refuse the file.
using ObservedHandler = std::function<void(const Observed&)>;

/// Reads up to any cut or damage, and notes it in Recording::damage. What the recorder saw of a program goes to
/// `onObserved`. Throws FileError if neither that nor a run has come by then, or for a newer format.
Recording readRecording(std::string_view bytes, const std::string& fileName, const ObservedHandler& onObserved = {});

std::string writeRecording(const Recording& recording);

} // namespace heddle
