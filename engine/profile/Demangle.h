#pragma once

#include <string>

namespace heddle {

/// The name as c++filt prints it. One that cannot be read in full still gives its qualified identifier, and one that
/// is not mangled comes back as it is.
std::string demangled(const std::string& symbol);

} // namespace heddle
