#include "engine/rules/program/Evidence.h"

#include <algorithm>
#include <set>

namespace heddle::diagnosis {
namespace {

struct InstantiateCause {
    /// A whole sentence, like the advice.
    std::string text;
    std::string advice;
    std::vector<NodeId> nodes;
};

/// What a rule of documents finds in the graph that was refused.
std::vector<Finding> findingsOf(void (&rule)(const Subject&, FindingSink&), const Topology& topology) {
    const Document document;
    FindingSink found;
    rule(Subject(document, document, topology), found);
    std::vector<Finding> findings = found.take();
    for (Finding& finding : findings) {
        finding.fix.reset();
    }
    return findings;
}

/// A program, unlike a document, can move a graph with alloc nodes into a child node, which the driver allows.
std::vector<Finding> nodesIllegalInBodies(const Topology& topology) {
    std::vector<Finding> findings = findingsOf(checkBodies, topology);
    std::erase_if(findings, [&](const Finding& finding) {
        auto node = finding.nodes.empty() ? std::nullopt : topology.indexOf(finding.nodes.front());
        while (node && topology.node(*node).kind() != Kind::Conditional) {
            node = topology.parentOf(*node);
        }
        return !node;
    });
    return findings;
}

bool allowsOneExecutable(const ObservedGraph& graph) {
    return graph.topology.contains(Kind::Alloc) || graph.topology.contains(Kind::Free) ||
           graph.topology.contains(Kind::Conditional) ||
           std::ranges::any_of(graph.nodes, &NodeDetails::isDeviceUpdatable);
}

bool hasLiveExecutable(const Trace& trace, const FailedInstantiation& failed) {
    return std::ranges::any_of(trace.executables, [&](const ObservedExecutable& each) {
        return each.graph == failed.graph && each.made < failed.call.time &&
               each.destroyed.value_or(Nanoseconds::max()) > failed.call.time;
    });
}

std::optional<InstantiateCause> causeInCall(const FailedInstantiation& failed) {
    if (failed.call.error == "CUDA_ERROR_OUT_OF_MEMORY") {
        return InstantiateCause{"There was too little memory for the executable graph.",
                                "Destroy the executable graphs that are no longer launched, or free memory first."};
    }
    if (!failed.graph) {
        return InstantiateCause{"It was given no valid graph.",
                                "A capture that fails gives a null graph, and a destroyed graph cannot be used again."};
    }
    if (failed.result == InstantiateResult::ConditionalHandleUnused) {
        return InstantiateCause{"A conditional handle of the graph belongs to no conditional node.",
                                "Add a node for each handle that cudaGraphConditionalHandleCreate made."};
    }
    if (failed.result == InstantiateResult::MultipleContexts) {
        return InstantiateCause{"The nodes belong to several contexts.",
                                "A graph for device launch, and a conditional node's body, must keep to one device."};
    }
    if (failed.flags.upload && failed.call.call != "cuGraphInstantiateWithParams") {
        return InstantiateCause{"Only cudaGraphInstantiateWithParams takes the upload flag.",
                                "Use that call, which also takes the stream, or call cudaGraphUpload afterwards."};
    }
    return std::nullopt;
}

InstantiateCause causeInGraph(const Evidence& evidence, const FailedInstantiation& failed) {
    const ObservedGraph& graph = evidence.trace()[failed.graph];
    if (graph.topology.hasCycle()) {
        return {"The graph's edges form a cycle.", "Remove one of them."};
    }
    if (const auto illegal = nodesIllegalInBodies(graph.topology); !illegal.empty()) {
        const NodeIndex node = *graph.topology.indexOf(illegal.front().nodes.front());
        return {fmt::format("The node {} cannot be in body {} of {}.", evidence.nameOf(failed.graph, node),
                            graph.topology.node(node).scope.body + 1,
                            evidence.nameOf(failed.graph, *graph.topology.parentOf(node))),
                illegal.front().reason, illegal.front().nodes};
    }
    Graph flagged = graph.topology.graph();
    flagged.flags = failed.flags;
    if (const auto unfit = findingsOf(checkDeviceLaunch, Topology(std::move(flagged))); !unfit.empty()) {
        return {unfit.front().message, unfit.front().reason, unfit.front().nodes};
    }
    if (allowsOneExecutable(graph) && hasLiveExecutable(evidence.trace(), failed)) {
        return {"The graph already has an executable graph.",
                "A graph with alloc, free, conditional or device-updatable nodes can have only one at a time. Destroy "
                "the first, or update it."};
    }
    if (failed.blamed) {
        return {
            fmt::format("The driver reports {} as the error node.", evidence.nameOf(failed.graph, failed.blamed.index)),
            "It does not say why.",
            {graph.topology.node(failed.blamed.index).id}};
    }
    return {"The recording does not show why.",
            "cudaGraphInstantiateWithParams reports a cause and a node, and CUDA_LOG_FILE=stderr has the driver print "
            "its own message."};
}

/// Whether the program got over it, or the failure only follows from one that another finding reports.
bool isSecondary(const Evidence& evidence, const FailedInstantiation& failed) {
    const auto process = evidence.trace()[failed.call.thread].process;
    if (!failed.graph) {
        return std::ranges::any_of(evidence.seen().captures, [&](const ObservedCapture& capture) {
            return capture.process == process && !capture.error.empty() && capture.start < failed.call.time;
        });
    }
    return std::ranges::any_of(evidence.trace().executables, [&](const ObservedExecutable& each) {
        return each.graph == failed.graph && each.made > failed.call.time;
    });
}

} // namespace

void checkInstantiations(const Evidence& evidence, FindingSink& report) {
    std::set<std::pair<Ref<ObservedGraph>, std::string>> said;
    for (const FailedInstantiation& failed : evidence.seen().failedInstantiations) {
        if (said.size() > maxAlike || isFault(failed.call) || !said.emplace(failed.graph, failed.call.error).second) {
            continue;
        }
        const std::optional<InstantiateCause> inCall = causeInCall(failed);
        const InstantiateCause cause = inCall ? *inCall : causeInGraph(evidence, failed);
        const bool secondary = isSecondary(evidence, failed);
        const std::vector<Moment> moments{{failed.call.call, failed.call.time}};
        const auto graphIndex = failed.graph ? std::optional<std::size_t>(failed.graph.index) : std::nullopt;
        report.add({.rule = Rule::InstantiateFailed,
                    .severity = secondary ? Severity::Note : Severity::Error,
                    .nodes = cause.nodes,
                    .message = fmt::format("{} failed with {}. {}", failed.call.call, failed.call.error, cause.text),
                    .reason = (secondary && failed.graph ? "The program then instantiated it. " : "") + cause.advice,
                    .graphIndex = graphIndex,
                    .moments = moments});
        if (failed.graph && !secondary) {
            for (Finding& illegal : nodesIllegalInBodies(evidence.trace()[failed.graph].topology)) {
                illegal.graphIndex = graphIndex;
                illegal.moments = moments;
                report.add(std::move(illegal));
            }
        }
    }
}

} // namespace heddle::diagnosis
