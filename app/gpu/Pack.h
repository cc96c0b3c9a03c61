#pragma once

namespace heddle::recorder {

/// `heddle-gpu pack`: writes to standard output a .tar.gz of this program, the recorder, and the libraries that another
/// machine may lack. Gives the exit status.
int packCommand();

} // namespace heddle::recorder
