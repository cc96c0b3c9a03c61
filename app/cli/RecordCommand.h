#pragma once

namespace heddle::cli {

/// Takes the whole command line, and gives the exit status. To record here it becomes heddle-gpu with the same
/// arguments, so that nothing more stands between the program and its signals.
int recordCommand(int argc, char** argv);

} // namespace heddle::cli
