#include "engine/rules/Rules.h"

#include <fmt/ranges.h>

namespace heddle {

void checkPdlCandidates(const Subject& subject, FindingSink& report) {
    constexpr std::size_t maxNamed = 8;
    std::set<EdgeEnds> edges;
    std::vector<NodeId> consumers;
    std::vector<std::string> names;
    for (NodeIndex index = 0; subject.document().snapshot && index < subject.topology().size(); ++index) {
        for (const auto& edge : subject.topology().predecessors(index)) {
            if (edge.type == EdgeType::Default && subject.node(edge.node).kind() == Kind::Kernel &&
                subject.waits(index).value_or(false)) {
                edges.insert(subject.endsOf(edge.node, index));
                consumers.push_back(subject.node(index).id);
                names.push_back(subject.name(edge.node) + " → " + subject.name(index));
            }
        }
    }
    if (edges.empty()) {
        return;
    }
    const auto convert = [edges](Document& /*document*/, Graph& graph) {
        for (Edge& edge : graph.edges) {
            edge.type = edges.contains(edge.ends()) ? EdgeType::Programmatic : edge.type;
        }
    };
    report.add({.rule = Rule::PdlCandidate,
                .severity = Severity::Note,
                .nodes = std::move(consumers),
                .message = fmt::format("{} could be programmatic: {}{}", counted(edges.size(), "default edge"),
                                       fmt::join(std::span(names).first(std::min(names.size(), maxNamed)), ", "),
                                       names.size() > maxNamed ? " …" : "."),
                .reason = "Each consumer already calls cudaGridDependencySynchronize(), so it could start before its "
                          "producer ends. That is safe only if it touches none of the producer's data before the wait.",
                .fix = Fix{fmt::format("Make {} programmatic", counted(edges.size(), "edge")), convert}});
}

} // namespace heddle
