#include "engine/analysis/GraphList.h"
#include "engine/analysis/HostTime.h"
#include "engine/predict/NodePairs.h"
#include "engine/rules/program/Evidence.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace heddle::diagnosis {
namespace {

constexpr std::size_t leastRebuilds = 10;
constexpr std::size_t leastVariants = 16;
constexpr Nanoseconds leastCostToWarn = std::chrono::milliseconds(10);

/// What one process did to make and launch its graphs.
struct Churn {
    std::size_t captures = 0;
    std::size_t instantiations = 0;
    std::size_t updates = 0;
    std::size_t launches = 0;
    /// The launches, after the first, that followed some of that work.
    std::size_t afterRebuild = 0;
    bool isRebuilding = false;
    /// Without the profiler's own work.
    Nanoseconds cost{};
    Nanoseconds gpuTime{};
    Nanoseconds lastRebuild{};
    /// The launches of each graph that was launched.
    std::map<Ref<ObservedGraph>, std::size_t> graphs;
};

std::map<Ref<ObservedProcess>, Churn> churnsOf(const Trace& trace) {
    const HostTime host(trace);
    std::map<Ref<ObservedProcess>, Churn> churns;
    for (const HostSpan& span : trace.hostSpans) {
        if (!span.thread) {
            continue;
        }
        Churn& churn = churns[trace[span.thread].process];
        const bool isUpdate =
            span.kind == HostSpanKind::Update && span.label && trace[span.label].ends_with("ExecUpdate");
        if (span.kind == HostSpanKind::GraphLaunch) {
            churn.afterRebuild += std::exchange(churn.isRebuilding, false) && churn.launches > 0 ? 1 : 0;
            ++churn.launches;
        } else if (isUpdate || span.kind == HostSpanKind::Capture || span.kind == HostSpanKind::Instantiate) {
            ++(isUpdate ? churn.updates : span.kind == HostSpanKind::Capture ? churn.captures : churn.instantiations);
            churn.isRebuilding = true;
            churn.lastRebuild = span.start;
            TimeByCause parts;
            host.divide(span.thread, {span.start, span.end}, parts);
            for (const auto& [cause, time] : parts) {
                churn.cost += isProfilers(cause) ? Nanoseconds{} : time;
            }
        }
    }
    for (const ObservedLaunch& launch : trace.launches) {
        if (launch.graph) {
            Churn& churn = churns[trace[launch.graph].process];
            ++churn.graphs[launch.graph];
            churn.gpuTime += extentOf(trace, launch).value_or(TimeRange{}).length();
        }
    }
    return churns;
}

/// The launched graphs with the topology that most of them have.
std::vector<Ref<ObservedGraph>> variantsIn(const Trace& trace, const Churn& churn) {
    std::map<std::uint64_t, std::vector<Ref<ObservedGraph>>> byShape;
    for (const auto& [graph, launches] : churn.graphs) {
        byShape[shapeOf(trace[graph].topology)].push_back(graph);
    }
    return std::ranges::max_element(byShape, {}, [](const auto& entry) { return entry.second.size(); })->second;
}

std::string whatUpdatesChange(const Evidence& evidence, Ref<ObservedGraph> graph) {
    ObservedUpdate most;
    for (const ObservedUpdate& update : evidence.seen().updates) {
        if (evidence.trace()[update.executable].graph == graph && update.withNewArguments > most.withNewArguments) {
            most = update;
        }
    }
    if (most.withNewArguments == 0) {
        return "The graph's kernels, launch sizes and arguments are the same each time.";
    }
    const Topology& topology = evidence.trace()[graph].topology;
    return fmt::format("Only the arguments of {} of its {} change{} {}.", most.withNewArguments,
                       counted(topology.size(), "node"), most.withNewArguments == 1 ? ":" : ", such as",
                       topology.node(most.firstWithNewArguments.index).name.text);
}

std::string whatDiffers(const Evidence& evidence, const std::vector<Ref<ObservedGraph>>& variants) {
    if (variants.size() == 1) {
        return whatUpdatesChange(evidence, variants.front());
    }
    const Trace& trace = evidence.trace();
    const Topology& first = trace[variants.front()].topology;
    const Topology& last = trace[variants.back()].topology;
    std::map<std::string_view, std::size_t> nodes;
    for (NodeIndex node = 0; node < std::min(first.size(), last.size()); ++node) {
        const auto* before = first.node(node).as<Kernel>();
        const auto* after = last.node(node).as<Kernel>();
        if (signatureOf(first.node(node)) != signatureOf(last.node(node))) {
            ++nodes["kernel"];
        } else if (before != nullptr && after != nullptr &&
                   (before->grid != after->grid || before->block != after->block)) {
            ++nodes["launch size"];
        } else if (first.node(node).operation != last.node(node).operation) {
            ++nodes["arguments"];
        }
    }
    std::vector<std::string> parts;
    parts.reserve(nodes.size());
    for (const auto& [what, count] : nodes) {
        parts.push_back(fmt::format("the {} of {}", what, counted(count, "node")));
    }
    return fmt::format("{} graphs have the same topology, and the first and the last {}.", variants.size(),
                       parts.empty() ? "do not differ" : fmt::format("differ only in {}", fmt::join(parts, " and ")));
}

} // namespace

void checkChurn(const Evidence& evidence, FindingSink& report) {
    const Trace& trace = evidence.trace();
    for (const auto& [process, churn] : churnsOf(trace)) {
        if (churn.afterRebuild < leastRebuilds || churn.graphs.empty()) {
            continue;
        }
        const std::vector<Ref<ObservedGraph>> variants = variantsIn(trace, churn);
        const bool isConstant = churn.afterRebuild * 20 >= churn.launches * 9;
        const bool isBySize = variants.size() >= leastVariants && churn.instantiations * 4 <= churn.launches * 3;
        // A pile of executable graphs is the same mistake, and has its own warning.
        if ((!isConstant && !isBySize) || pilesUpExecutables(evidence, process)) {
            continue;
        }
        const bool isLarge = isConstant && churn.cost >= leastCostToWarn && churn.cost * 2 >= churn.gpuTime;
        const std::string gpuTime = fmt::format(", against {} in which the graphs ran", formatTime(churn.gpuTime));
        report.add(evidence.about(
            variants.front(), {},
            {.rule = Rule::GraphChurn,
             .severity = isLarge ? Severity::Warning : Severity::Note,
             .message = fmt::format("{}, {} and {} serve {}, and take {}{}.", counted(churn.captures, "capture"),
                                    counted(churn.instantiations, "instantiation"),
                                    counted(churn.updates, "graph update"), counted(churn.launches, "launch"),
                                    formatTime(churn.cost), churn.gpuTime > Nanoseconds{} ? gpuTime : ""),
             .reason = whatDiffers(evidence, variants) +
                       (isBySize ? " Pad the inputs to a few sizes, so that a few graphs serve them all."
                                 : " Capture once and launch that graph again. Keep the values that change in device "
                                   "memory, or set them with cudaGraphExecKernelNodeSetParams."),
             .moments = {{"the last rebuild", churn.lastRebuild}}}));
    }
}

} // namespace heddle::diagnosis
