#pragma once

namespace heddle::recorder {

/// `heddle-gpu relay`: records the program that `heddle record --host` names over the standard streams, and sends back
/// its output and its recording. If the link is lost it ends the program, and keeps its own copy of the recording.
int relayCommand();

} // namespace heddle::recorder
