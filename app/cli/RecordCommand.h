#pragma once

namespace heddle::cli {

/// Becomes heddle-gpu with the same arguments, so that nothing more stands between the program and its signals.
[[noreturn]] void recordCommand(char** argv);

} // namespace heddle::cli
