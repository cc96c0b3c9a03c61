#pragma once

#include "engine/graph/Code.h"

#include <functional>

namespace heddle {

struct IncludeDirective {
    /// Between the quotes or the angle brackets. Empty if a macro names the file.
    std::string name;
    bool isQuoted = false;
    int line = 0;
    /// Where the name lies in the text, with its quotes or brackets.
    std::size_t start = 0;
    std::size_t length = 0;
    /// The same for the whole directive.
    std::size_t directiveStart = 0;
    std::size_t directiveLength = 0;
};

/// Every #include outside comments, whatever #if surrounds it.
std::vector<IncludeDirective> includesIn(std::string_view text);

/// The first place where the file exists: beside the including file if quoted, then in each include folder.
/// `from` is empty for the document's own source.
std::optional<std::string> resolveInclude(const IncludeDirective& directive, const std::string& from,
                                          const BuildSettings& settings,
                                          const std::function<bool(const std::string&)>& exists);

/// Whether an include that resolves to none of the user's files can only reach the toolkit's headers.
bool staysInToolkit(const IncludeDirective& directive);

} // namespace heddle
