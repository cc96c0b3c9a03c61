#pragma once

#include "engine/rules/program/Diagnose.h"
#include "tests/engine/trace/Script.h"

#include <QStringList>

#include <algorithm>

namespace heddle::test {

/// "error stale-pointer n0; note escaped-capture", without what was not checked.
inline QString verdictOn(const Script& script) {
    const auto trace = traceOf(script);
    QStringList parts;
    for (const Finding& finding : check(*trace)) {
        std::string text = std::string(spell(finding.severity)) + " " + std::string(spell(finding.rule));
        for (const NodeId node : finding.nodes) {
            text += " " + trace->graphs[*finding.graphIndex].topology.find(node)->name.text;
        }
        if (finding.rule != Rule::NotChecked) {
            parts << QString::fromStdString(finding.moments.empty() ? text + " with no moment" : text);
        }
    }
    return parts.join("; ");
}

inline bool says(const Script& script, const std::string& part) {
    return std::ranges::any_of(check(*traceOf(script)), [&](const Finding& finding) {
        return (finding.message + finding.reason).find(part) != std::string::npos;
    });
}

inline raw::GraphNode allocAt(std::uint64_t address, const std::vector<std::uint32_t>& after = {}) {
    return Script::node(Kind::Alloc, after, raw::AllocParams{address, {mebibyte}});
}

inline raw::GraphNode freeAt(std::uint64_t address, const std::vector<std::uint32_t>& after) {
    return Script::node(Kind::Free, after, raw::FreeParams{address});
}

inline void refuse(Script& script, raw::ListingId graph, std::uint64_t flags = 0) {
    script.add(raw::Instantiated{.call = script.call("cuGraphInstantiateWithFlags", "CUDA_ERROR_INVALID_VALUE"),
                                 .listing = graph,
                                 .flags = flags});
}

} // namespace heddle::test
