#include "engine/protocol/Requests.h"

#include "engine/formats/heddle/DocumentFile.h"

namespace heddle {

RunRequest runRequestFor(const Executable& executable, std::uint32_t launches) {
    Document document = executable.version;
    if (!executable.overrides.empty()) {
        document.graphs.push_back(effectiveGraph(executable));
        document.graphs.back().name.text += " with overrides";
    }
    const std::set<NodeName> disabled = disabledIn(executable);
    return {executable.id,
            writeDocument(document),
            {disabled.begin(), disabled.end()},
            launches,
            document.linked.files,
            {},
            document.linked.allowsHostCode};
}

} // namespace heddle
