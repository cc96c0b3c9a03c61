#include "engine/analysis/report/SourceTables.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace heddle {
namespace {

/// By function and file, the nodes that have it anywhere on their stacks.
std::map<std::pair<std::string_view, std::string_view>, std::size_t> nodesUnderFunctions(const Run& run) {
    const Trace& trace = *run.trace;
    std::map<Ref<Stack>, std::size_t> stacks;
    for (const NodeDetails& node : trace[run.graph].nodes) {
        ++stacks[node.stack];
    }
    std::map<std::pair<std::string_view, std::string_view>, std::size_t> counts;
    for (const auto& [stack, nodes] : stacks) {
        std::set<std::pair<std::string_view, std::string_view>> functions;
        for (const Ref<Frame> frame : trace.sources.ownFramesOf(stack)) {
            functions.emplace(trace[frame].function, trace[frame].file);
        }
        std::ranges::for_each(functions, [&, count = nodes](const auto& function) { counts[function] += count; });
    }
    return counts;
}

} // namespace

ReportTable sourceTable(const Run& run, const RunAnalysis& analysis, SourceGrouping grouping) {
    const std::vector<SourceTotal> totals = totalsBySource(run, analysis, grouping);
    if (totals.empty()) {
        return {"This graph has no source. heddle record saves it, unless it is given --no-source."};
    }
    Nanoseconds whole{};
    for (const SourceTotal& total : totals) {
        whole += total.added;
    }
    const bool isTimed = !run.launches.empty();
    const bool isByFunction = grouping == SourceGrouping::Function;
    const bool isByLine = grouping == SourceGrouping::Line;
    const auto under = isByFunction ? nodesUnderFunctions(run) : decltype(nodesUnderFunctions(run))();
    ReportTable table{.mainColumn = isTimed ? 7 : 4};
    for (const SourceTotal& total : totals) {
        const Frame* frame = total.frame ? &(*run.trace)[total.frame] : nullptr;
        table.add(
            {{isByFunction ? "Function"
              : isByLine   ? "Line"
                           : "Operator",
              "", total.name.empty() ? "not known" : total.name},
             {"", "function", frame != nullptr ? Cell(frame->function) : Cell()},
             {isByLine ? "Code" : "", "", frame != nullptr && !frame->text.empty() ? Cell(frame->text) : Cell()},
             {"", "file", frame != nullptr ? Cell(frame->file) : Cell()},
             {"Nodes", "nodes", total.nodes.size()},
             {"With callees", "nodes_with_callees",
              isByFunction && frame != nullptr ? Cell(under.at({frame->function, frame->file})) : Cell(),
              "Its own nodes, and those of the functions that it calls."},
             {"Time", "added_us", isTimed ? Cell(total.added) : Cell(),
              "The sum of the nodes' median non-overlapped times."},
             {"Share", "",
              isTimed ? Cell(Fraction{toMicroseconds(total.added) / toMicroseconds(std::max(whole, Nanoseconds(1)))})
                      : Cell(),
              "Of the nodes' time, without the gaps between them."}},
            NodesOfRun{total.nodes});
    }
    return table;
}

ReportTable aliveTable(const Trace& trace, Ref<ObservedGraph> graph, const GraphTensors& tensors, NodeIndex node) {
    const PoolProfile& pool = tensors.pool();
    ReportTable table{
        .summary = fmt::format("The graph's tensors take {} at most, at {}. The pool has reserved {} for them.",
                               formatBytes(pool.used[pool.peak]),
                               trace[graph].topology.node(pool.nodes[pool.peak]).name.text, formatBytes(pool.reserved)),
        .mainColumn = 5};
    for (const ObservedAllocation* tensor : tensors.aliveAt(node)) {
        const Ref<Frame> line = trace.sources.lineOf(tensor->madeAt);
        NodesOfRun users;
        std::ranges::transform(tensors.usesOf(*tensor), std::back_inserter(users.nodes), &TensorUse::node);
        const std::size_t count = users.nodes.size();
        table.add({{"Made at", "", line ? placeName(trace[line]) : tensorName(trace, *tensor)},
                   {"", "name", tensorName(trace, *tensor)},
                   {"", "source/file", line ? Cell(trace[line].file) : Cell()},
                   {"", "source/line", line ? Cell(std::uint64_t{trace[line].line}) : Cell()},
                   {"", "nodes", count},
                   {"Size", "bytes", tensor->size},
                   {"", "why", tensors.whyAlive(*tensor, node)}},
                  std::move(users));
    }
    return table;
}

} // namespace heddle
