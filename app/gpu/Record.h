#pragma once

namespace heddle::recorder {

/// `heddle-gpu record`, given the arguments from "record" on. Gives the exit status, or dies by the program's signal.
int recordCommand(int argc, char** argv);

} // namespace heddle::recorder
