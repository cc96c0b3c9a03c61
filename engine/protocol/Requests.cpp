#include "engine/protocol/Requests.h"

#include "engine/formats/heddle/DocumentFile.h"

namespace heddle {

RunRequest runRequestFor(const Executable& executable, std::uint32_t launches) {
    Document document = executable.version;
    if (!executable.overrides.empty()) {
        document.graphs.push_back(effectiveGraph(executable));
        document.graphs.back().name.text += " with overrides";
    }
    return {executable.id,
            writeDocument(document),
            {executable.disabled.begin(), executable.disabled.end()},
            launches,
            document.linked.files};
}

} // namespace heddle
