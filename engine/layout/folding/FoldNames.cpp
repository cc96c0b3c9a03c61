#include "engine/layout/folding/FoldNames.h"

#include "engine/trace/Trace.h"

#include <algorithm>
#include <map>
#include <set>

namespace heddle {
namespace {

/// A kernel's function, without its namespace and template arguments; or else the node's kind.
std::string_view workOf(const Node& node) {
    const auto* kernel = node.as<Kernel>();
    if (kernel == nullptr || kernel->function.text.empty()) {
        return spell(node.kind());
    }
    const std::string_view whole = kernel->function.text;
    const std::string_view name = whole.substr(0, whole.find('<'));
    return name.substr(name.rfind(':') + 1);
}

} // namespace

/// The functions on each node's stack.
class FoldNames::Code {
public:
    Code(const Trace& trace, const ObservedGraph& graph) {
        for (const NodeDetails& node : graph.nodes) {
            const auto [calls, isNew] = m_callsOfStack.try_emplace(node.stack);
            for (const Ref<Frame> frame : isNew ? trace.sources.ownFramesOf(node.stack) : std::vector<Ref<Frame>>()) {
                if (trace[frame].kind != FrameKind::Range) {
                    calls->second.emplace_back(*m_names.insert(codeName(trace[frame])).first);
                }
            }
            m_calls.emplace_back(calls->second);
        }
        m_depthOfGraph = commonCalls(graph.topology.order()).size();
    }

    std::string_view innermostOf(NodeIndex node) const { return m_calls[node].empty() ? "" : m_calls[node].back(); }

    /// Empty if there is none, or if it is that of the whole graph.
    std::string_view commonFunction(std::span<const NodeIndex> nodes) const {
        const Calls common = commonCalls(nodes);
        return common.size() > m_depthOfGraph ? common.back() : "";
    }

private:
    /// Outermost first.
    using Calls = std::span<const std::string_view>;

    Calls commonCalls(std::span<const NodeIndex> nodes) const {
        Calls common = nodes.empty() ? Calls() : m_calls[nodes.front()];
        for (const NodeIndex node : nodes) {
            common = {common.begin(), std::ranges::mismatch(common, m_calls[node]).in1};
        }
        return common;
    }

    std::set<std::string> m_names;
    std::map<Ref<Stack>, std::vector<std::string_view>> m_callsOfStack;
    std::vector<Calls> m_calls;
    std::size_t m_depthOfGraph = 0;
};

FoldNames::FoldNames(const Trace& trace, const ObservedGraph& graph) : FoldNames(graph.topology, &trace, &graph) {}

FoldNames::FoldNames(const Topology& topology, const Trace* trace, const ObservedGraph* graph) {
    using WordIndex = std::unordered_map<std::string_view, std::uint32_t>;
    WordIndex families;
    WordIndex briefs;
    const auto use = [this](WordIndex& index, std::string_view text) {
        const auto [entry, isNew] = index.try_emplace(text, m_words.size());
        ++(isNew ? m_words.emplace_back(text) : m_words[entry->second]).uses;
        return entry->second;
    };
    if (graph != nullptr && graph->isNamedByCode) {
        m_code = std::make_shared<const Code>(*trace, *graph);
    }
    for (NodeIndex index = 0; index < topology.size(); ++index) {
        const Node& node = topology.node(index);
        const Ref<WorkName> name = graph != nullptr ? graph->nodes[index].name : Ref<WorkName>{};
        if (const std::string_view function = m_code ? m_code->innermostOf(index) : ""; !function.empty()) {
            m_labels.push_back({use(families, function), use(briefs, function)});
            continue;
        }
        m_labels.push_back({use(families, name ? std::string_view((*trace)[name].family) : workOf(node)),
                            use(briefs, name ? std::string_view((*trace)[name].brief) : workOf(node)),
                            node.kind() == Kind::Kernel});
    }
}

// Kernels come first. A word counts by how often it is here, times the share of its uses that are here.
std::vector<NodeIndex> FoldNames::ranked(std::span<const NodeIndex> nodes, std::uint32_t Label::* word) const {
    std::unordered_map<std::uint32_t, std::uint32_t> counts;
    std::vector<NodeIndex> firsts;
    for (const NodeIndex node : nodes) {
        if (++counts[m_labels[node].*word] == 1) {
            firsts.push_back(node);
        }
    }
    const auto weightOf = [&](NodeIndex node) {
        const double count = counts[m_labels[node].*word];
        return std::pair(m_labels[node].isKernel, count * count / m_words[m_labels[node].*word].uses);
    };
    const auto named = std::min<std::ptrdiff_t>(2, std::ssize(firsts));
    for (auto place = firsts.begin(); place != firsts.begin() + named; ++place) {
        const auto best = std::ranges::max_element(place, firsts.end(), {}, weightOf);
        std::rotate(place, best, best + 1);
    }
    return firsts;
}

std::string FoldNames::of(std::span<const NodeIndex> nodes) const {
    if (const std::string_view function = m_code ? m_code->commonFunction(nodes) : ""; !function.empty()) {
        return std::string(function);
    }
    // One family says nothing if nearly all is of it, as with the elementwise kernels of an optimiser.
    std::vector<NodeIndex> leaders = ranked(nodes, &Label::family);
    const auto isOfLeadingFamily = [&](NodeIndex node) {
        return m_labels[node].family == m_labels[leaders.front()].family;
    };
    const bool byBrief = std::ranges::count_if(nodes, isOfLeadingFamily) > std::ssize(nodes) * 3 / 4;
    if (byBrief) {
        leaders = ranked(nodes, &Label::brief);
    }
    std::string name;
    for (const NodeIndex leader : std::span(leaders).first(std::min<std::size_t>(2, leaders.size()))) {
        const Label label = m_labels[leader];
        const auto isLikeLeader = [&](NodeIndex node) {
            return m_labels[node].family != label.family || m_labels[node].brief == label.brief;
        };
        name += name.empty() ? "" : ", ";
        name += m_words[byBrief || std::ranges::all_of(nodes, isLikeLeader) ? label.brief : label.family].text;
    }
    return leaders.size() > 2 ? name + " …" : name;
}

} // namespace heddle
