#include "engine/analysis/SourceTotals.h"

#include <algorithm>
#include <map>

namespace heddle {
namespace {

/// A node that holds others has no time of its own.
Nanoseconds ownTimeOf(const Run& run, const RunAnalysis& analysis, NodeIndex node) {
    const NodeTimes* times = analysis.timesOf(node);
    return times != nullptr && bodyCount(run.topology.node(node).operation) == 0 ? times->added : Nanoseconds{};
}

/// The stacks of a graph, merged by function.
class CallTree {
public:
    struct Call {
        std::string name;
        Ref<Frame> frame;
        std::vector<NodeIndex> nodes;
        /// In the order in which the program first called them.
        std::vector<std::size_t> callees;
    };

    std::size_t enter(std::size_t caller, const std::string& name, const std::string& file, Ref<Frame> frame) {
        const auto [entry, isNew] = m_known.try_emplace({caller, name, file}, calls.size());
        if (isNew) {
            calls[caller].callees.push_back(calls.size());
            calls.push_back({name, frame});
        }
        return entry->second;
    }

    /// The first is the root.
    std::vector<Call> calls{1};

private:
    std::map<std::tuple<std::size_t, std::string, std::string>, std::size_t> m_known;
};

CallTree callTreeOf(const Trace& trace, const ObservedGraph& graph, bool withPlumbing) {
    CallTree tree;
    std::map<std::pair<Ref<Stack>, Ref<WorkName>>, std::size_t> leaves;
    for (NodeIndex node = 0; node < graph.nodes.size(); ++node) {
        const NodeDetails& details = graph.nodes[node];
        const auto [leaf, isNew] = leaves.try_emplace({details.stack, details.name}, 0);
        if (isNew) {
            const WorkName name = details.name ? trace[details.name] : WorkName{};
            for (const Ref<Frame> ref : withPlumbing ? trace.sources.framesOf(details.stack)
                                                     : trace.sources.ownFramesOf(details.stack, name.whole)) {
                const Frame& frame = trace[ref];
                leaf->second =
                    tree.enter(leaf->second, frame.function.empty() ? frame.file : frame.function, frame.file, ref);
            }
            const std::string work = details.name ? name.brief : std::string(spell(graph.topology.node(node).kind()));
            leaf->second = tree.enter(
                leaf->second, details.frameworkOperator && !withPlumbing ? trace[details.frameworkOperator] : work, "",
                {});
        }
        tree.calls[leaf->second].nodes.push_back(node);
    }
    return tree;
}

/// No deeper than a stack may be.
void addBoxes(const CallTree& tree, const CallTree::Call& caller, std::uint32_t depth, FlameGraph& flame) {
    for (const std::size_t index : caller.callees) {
        const CallTree::Call& call = tree.calls[index];
        const std::size_t box = flame.boxes.size();
        flame.boxes.push_back({call.name, call.frame, depth, flame.nodes.size()});
        flame.nodes.insert(flame.nodes.end(), call.nodes.begin(), call.nodes.end());
        addBoxes(tree, call, depth + 1, flame);
        flame.boxes[box].count = flame.nodes.size() - flame.boxes[box].first;
    }
}

} // namespace

std::vector<SourceTotal> totalsBySource(const Run& run, const RunAnalysis& analysis, SourceGrouping grouping) {
    const Trace& trace = *run.trace;
    if (!run.graph || !trace[run.graph].hasSource()) {
        return {};
    }
    const ObservedGraph& graph = trace[run.graph];
    std::vector<SourceTotal> totals;
    std::map<std::pair<std::string, std::string_view>, std::size_t> rows;
    for (NodeIndex node = 0; node < graph.nodes.size(); ++node) {
        const NodeDetails& details = graph.nodes[node];
        const Ref<Frame> frame = grouping == SourceGrouping::Operator ? Ref<Frame>{} : details.line;
        std::string name;
        if (frame) {
            name = grouping == SourceGrouping::Line ? placeName(trace[frame]) : trace[frame].function;
        } else if (grouping == SourceGrouping::Operator && details.frameworkOperator) {
            name = trace[details.frameworkOperator];
        }
        const auto [row, isNew] =
            rows.try_emplace({name, frame ? std::string_view(trace[frame].file) : ""}, totals.size());
        SourceTotal& total = isNew ? totals.emplace_back(name, frame) : totals[row->second];
        total.nodes.push_back(node);
        total.added += ownTimeOf(run, analysis, node);
    }
    std::ranges::stable_sort(totals, std::greater(),
                             [](const SourceTotal& total) { return std::pair(total.added, total.nodes.size()); });
    return totals;
}

FlameGraph flameGraphOf(const Run& run, const RunAnalysis& analysis, bool withPlumbing) {
    FlameGraph flame{.timeBefore = {Nanoseconds{}}};
    if (const ObservedGraph& graph = (*run.trace)[run.graph]; graph.hasSource()) {
        const CallTree tree = callTreeOf(*run.trace, graph, withPlumbing);
        addBoxes(tree, tree.calls.front(), 0, flame);
    }
    for (const NodeIndex node : flame.nodes) {
        flame.timeBefore.push_back(flame.timeBefore.back() + ownTimeOf(run, analysis, node));
    }
    return flame;
}

} // namespace heddle
