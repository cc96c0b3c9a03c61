#pragma once

#include <string>

namespace heddle {

/// The name as c++filt prints it. One that cannot be read in full still gives its qualified identifier, and one that
/// is not mangled comes back as it is.
std::string demangled(const std::string& symbol);

/// "at::_ops::add::call" for "at::Tensor at::_ops::add::call<int>(at::Tensor const&) const [clone .cold]".
std::string withoutSignature(std::string_view function);

/// Loads libc++abi, which `demangled` needs for a symbol of over 1,024 characters. False if it is not installed.
bool loadLongNameDemangler();

} // namespace heddle
