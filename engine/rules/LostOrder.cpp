#include "engine/base/Limits.h"
#include "engine/rules/Fixes.h"
#include "engine/rules/Rules.h"

namespace heddle {

namespace {

/// Which of the program's nodes were ordered when the snapshot was taken.
class SavedOrder {
public:
    explicit SavedOrder(const Snapshot& snapshot) : m_topology(graphOf(snapshot)) {
        if (!m_topology.hasCycle()) {
            m_order.emplace(m_topology, [](EdgeType /*type*/, NodeIndex /*target*/) { return true; });
        }
    }

    /// False if either is the user's own.
    bool wereUnordered(const Node& first, const Node& second) const {
        return m_order && first.saved && second.saved && first.saved != second.saved &&
               std::max(*first.saved, *second.saved) < m_topology.size() &&
               !m_order->precedes(*first.saved, *second.saved) && !m_order->precedes(*second.saved, *first.saved);
    }

private:
    static Graph graphOf(const Snapshot& snapshot) {
        Graph graph;
        std::vector<std::uint32_t> depths;
        for (const SavedNode& node : snapshot.nodes) {
            const NodeId id{static_cast<std::uint32_t>(graph.nodes.size() + 1)};
            const bool isNested = node.parent && depths[*node.parent] < limits::nesting;
            depths.push_back(isNested ? depths[*node.parent] + 1 : 0);
            graph.nodes.emplace_back(Node{id, {}, Child{}, isNested ? Scope{{*node.parent + 1}} : Scope{}});
        }
        for (std::uint32_t to = 0; to < snapshot.nodes.size(); ++to) {
            for (const std::uint32_t from : snapshot.nodes[to].after) {
                if (graph.nodes[from]->scope == graph.nodes[to]->scope) {
                    graph.edges.push_back({{from + 1}, {to + 1}});
                }
            }
        }
        return graph;
    }

    Topology m_topology;
    std::optional<Ordering> m_order;
};

/// For one stretch of addresses: the last node that may have written it, and those that have read it since.
struct LatestUses {
    std::optional<BufferUse> writer;
    std::vector<BufferUse> readers;
};

/// By where each stretch starts. No tensor starts or ends inside one.
std::map<std::uint64_t, LatestUses> stretchesOf(const Document& document) {
    std::map<std::uint64_t, LatestUses> stretches;
    for (const Buffer& buffer : document.buffers) {
        if (buffer.saved) {
            stretches[buffer.saved->address];
            stretches[saturatingSum(buffer.saved->address, buffer.size().value)];
        }
    }
    return stretches;
}

Finding lostOrder(const Subject& subject, const BufferUse& first, const BufferUse& second) {
    const std::string& one = first.access.buffer->name.text;
    const std::string& other = second.access.buffer->name.text;
    Finding finding{
        .rule = Rule::Race,
        .severity = Severity::Warning,
        .nodes = {subject.node(first.node).id, subject.node(second.node).id},
        .message =
            fmt::format("{} and {} may now run at once, and {}.", subject.name(first.node), subject.name(second.node),
                        one == other ? "both use " + one : fmt::format("{} and {} share an address", one, other)),
        .reason = "The program did not leave them unordered. Equal outputs are no proof that this is safe, since "
                  "a race can give the right answer many times.",
        .buffer = first.access.buffer->name};
    offerOrders(finding, subject, first.node, second.node);
    return finding;
}

} // namespace

void checkLostOrder(const Subject& subject, FindingSink& report) {
    if (!subject.document().snapshot) {
        return;
    }
    const SavedOrder saved(**subject.document().snapshot);
    auto stretches = stretchesOf(subject.document());
    for (const NodeIndex node : subject.topology().order()) {
        bool isReported = report.isFull(Rule::Race, Severity::Warning);
        const auto check = [&](const BufferUse& earlier, const BufferUse& use) {
            if (!isReported && earlier.node != node && !subject.presumedOrder().precedes(earlier.node, node) &&
                !saved.wereUnordered(subject.node(earlier.node), subject.node(node))) {
                report.add(lostOrder(subject, earlier, use));
                isReported = true;
            }
        };
        for (const Access& access : subject.footprint(node).accesses) {
            if (!access.buffer->saved || access.buffer->memory == MemoryKind::Graph) {
                continue;
            }
            const std::uint64_t end = saturatingSum(access.buffer->saved->address, access.buffer->size().value);
            for (auto stretch = stretches.find(access.buffer->saved->address); stretch->first < end; ++stretch) {
                auto& [writer, readers] = stretch->second;
                const BufferUse use{node, access};
                if (writer) {
                    check(*writer, use);
                }
                if (access.mode == AccessMode::Read) {
                    readers.push_back(use);
                } else {
                    std::ranges::for_each(std::exchange(readers, {}),
                                          [&](const BufferUse& reader) { check(reader, use); });
                    writer = use;
                }
            }
        }
    }
}

} // namespace heddle
