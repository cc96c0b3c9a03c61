#pragma once

#include "engine/model/Formulas.h"

/// Each edit either succeeds or throws Error and changes nothing.
namespace heddle {

/// Whatever has a formula that names the constant: "constant B", "buffer x", "node scale".
std::vector<std::string> usersOfConstant(Document document, const std::string& name);

/// Every formula follows.
void renameConstant(Document& document, const std::string& from, const std::string& to);
/// Refuses one that is in use, and names its users.
void removeConstant(Document& document, const std::string& name);

/// The formula with `text` wherever it names that constant.
std::string withReplaced(std::string formula, const std::string& name, const std::string& text);

} // namespace heddle
