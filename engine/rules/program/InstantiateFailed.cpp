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
    const Subject subject(evidence, failed.graph, failed.flags);
    FindingSink found;
    checkBodies(subject, found);
    checkDeviceLaunch(subject, found);
    if (!found.findings().empty()) {
        const Finding& first = found.findings().front();
        if (first.rule == Rule::BadLaunch) {
            return {first.message, first.reason, first.nodes};
        }
        const NodeIndex node = graph.topology.indexOf(first.nodes.front()).value();
        return {fmt::format("The node {} cannot be in body {} of {}.", subject.name(node),
                            subject.node(node).scope.body + 1, subject.name(graph.topology.parentOf(node).value())),
                first.reason, first.nodes};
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
    return evidence.isInstantiatedAfter(failed.graph, failed.call.time);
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
        report.add(evidence.at(
            failed.call.stack,
            {.rule = Rule::InstantiateFailed,
             .severity = secondary ? Severity::Note : Severity::Error,
             .nodes = cause.nodes,
             .message = fmt::format("{} failed with {}. {}", failed.call.call, failed.call.error, cause.text),
             .reason = (secondary && failed.graph ? "The program then instantiated it. " : "") + cause.advice,
             .graphIndex = failed.graph ? std::optional<std::size_t>(failed.graph.index) : std::nullopt,
             .moments = {{failed.call.call, failed.call.time}}}));
    }
}

} // namespace heddle::diagnosis
