#include "engine/base/InWords.h"
#include "engine/rules/Fixes.h"
#include "engine/rules/Rules.h"

#include <fmt/format.h>

namespace heddle {
namespace {

std::optional<std::string_view> whyNotInside(const Subject& subject, Kind container, Kind kind) {
    // A program, unlike a document, can move a graph that allocates into a child node, which the driver allows.
    if ((kind == Kind::Alloc || kind == Kind::Free) && (container == Kind::Conditional || subject.isDesigned())) {
        return "Alloc and free nodes belong at the top level: the driver allows them neither in a conditional's body "
               "nor in a child graph that it copies.";
    }
    if (container == Kind::Child && kind == Kind::Conditional) {
        return "A child graph is a copy, and the driver cannot copy a graph that has a conditional node.";
    }
    if (container == Kind::Conditional &&
        (kind == Kind::Host || kind == Kind::EventRecord || kind == Kind::EventWait)) {
        return "The GPU runs a conditional's bodies by itself. At any depth they may hold only kernels, memcpys, "
               "memsets, empty nodes, child graphs and conditionals.";
    }
    return std::nullopt;
}

Fix hoistFix(const Node& node, const Node& outermost) {
    const bool before = node.kind() == Kind::Alloc || node.kind() == Kind::EventWait;
    return {fmt::format("Move it {} {}", before ? "before" : "after", outermost.name.text),
            [id = node.id, anchor = outermost.id, before](Document& /*document*/, Graph& graph) {
                bypass(graph, id, Side::Both);
                leaveGroups(graph, {editNode(graph, id).id});
                Node& moved = editNode(graph, id);
                moved.scope = {};
                moved.position.reset();
                addEdge(graph, before ? Edge{id, anchor} : Edge{anchor, id});
            }};
}

} // namespace

void checkBodies(const Subject& subject, FindingSink& report) {
    const Topology& topology = subject.topology();
    for (const NodeIndex index : topology.order()) {
        const Node& node = subject.node(index);
        for (auto parent = topology.parentOf(index); parent; parent = topology.parentOf(*parent)) {
            const Node& container = subject.node(*parent);
            if (const auto reason = whyNotInside(subject, container.kind(), node.kind())) {
                report.add({Rule::IllegalInBody,
                            Severity::Error,
                            {node.id, container.id},
                            fmt::format("The {} node {} cannot be inside the {} node {}.", inWords(node.kind()),
                                        node.name.text, inWords(container.kind()), container.name.text),
                            std::string(*reason),
                            hoistFix(node, subject.node(subject.outermost(index)))});
                break;
            }
        }
    }
}

} // namespace heddle
