#include "engine/link/Requests.h"

#include "engine/document/DocumentFile.h"

namespace heddle {

RunRequest runRequestFor(const Executable& executable, std::uint32_t launches) {
    Document document = executable.version;
    if (!executable.overrides.empty()) {
        document.definitions.push_back(effectiveGraph(executable));
        document.definitions.back().name.text += " with overrides";
    }
    return {executable.id,
            writeDocument(document),
            {executable.disabled.begin(), executable.disabled.end()},
            launches,
            document.linked.files};
}

std::optional<NumbersRequest> numbersRequestFor(ExecutableId executable, const Graph& before, const Graph& after) {
    constexpr std::size_t mostChanges = 16;
    if (before.nodes.size() != after.nodes.size() || before.edges != after.edges) {
        return std::nullopt;
    }
    NumbersRequest request{executable};
    for (NodeIndex index = 0; index < before.nodes.size(); ++index) {
        if (before.nodes[index] == after.nodes[index]) {
            continue;
        }
        Node patched = *before.nodes[index];
        auto* kernel = std::get_if<Kernel>(&patched.operation);
        const auto* next = after.nodes[index]->as<Kernel>();
        if (kernel == nullptr || next == nullptr || kernel->arguments.size() != next->arguments.size()) {
            return std::nullopt;
        }
        for (std::uint32_t at = 0; at < next->arguments.size(); ++at) {
            const auto* number = std::get_if<Number>(&next->arguments[at]);
            if (number != nullptr && kernel->arguments[at] != next->arguments[at] &&
                std::holds_alternative<Number>(kernel->arguments[at])) {
                kernel->arguments[at] = *number;
                request.changes.push_back({index, at, toText(*number)});
            }
        }
        kernel->formulas = next->formulas;
        if (patched != *after.nodes[index] || request.changes.size() > mostChanges) {
            return std::nullopt;
        }
    }
    return request.changes.empty() ? std::nullopt : std::optional(request);
}

} // namespace heddle
