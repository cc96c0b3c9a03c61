#pragma once

#include "engine/protocol/record/RecordOptions.h"

#include <filesystem>

namespace heddle::recorder {

/// `heddle-gpu record` and `snapshot`, given the arguments from that word on. Gives the exit status, or dies by the
/// program's signal.
int recordCommand(int argc, char** argv);
/// The same, for options that say to record. The summary calls the recording `title`.
int recordHere(const RecordOptions& options, const std::string& title);

/// `heddle-gpu relay`: records the program that `heddle record --host` names over the standard streams, and sends back
/// its output and its recording. If the link is lost it ends the program, and keeps its own copy of the recording.
int relayCommand();

/// `heddle-gpu pack`: writes to standard output a .tar.gz of this program, the recorder, and the libraries that another
/// machine may lack. Gives the exit status.
int packCommand();

/// Throws Error if it is missing.
std::filesystem::path recorderLibrary();

} // namespace heddle::recorder
