#include "engine/protocol/record/NamePattern.h"

#include "engine/trace/records/Launcher.h"

namespace heddle::recorder {

bool isNamePattern(std::string_view name) {
    for (std::size_t at = name.find('%'); at != std::string_view::npos && at + 1 < name.size();
         at = name.find('%', at + 2)) {
        if (std::string_view("rph").find(name[at + 1]) != std::string_view::npos) {
            return true;
        }
    }
    return false;
}

std::string expandName(std::string_view name, const raw::ProcessBegan& process) {
    std::string expanded;
    for (std::size_t at = 0; at < name.size(); ++at) {
        if (name[at] != '%' || at + 1 == name.size()) {
            expanded += name[at];
            continue;
        }
        const char letter = name[++at];
        expanded += letter == 'r'   ? std::to_string(process.rank.value_or(0))
                    : letter == 'p' ? std::to_string(process.id)
                    : letter == 'h' ? raw::hostName()
                    : letter == '%' ? std::string("%")
                                    : std::string(name.substr(at - 1, 2));
    }
    return expanded;
}

} // namespace heddle::recorder
