#include "engine/analysis/Tensors.h"
#include "engine/model/Ordering.h"
#include "engine/rules/program/Evidence.h"

#include <algorithm>

namespace heddle::diagnosis {
namespace {

/// Remembers which tensor had each address last.
class BlockOwners {
public:
    /// Gives the tensors whose addresses it takes.
    std::set<const ObservedAllocation*> claim(const ObservedAllocation& tensor) {
        const std::uint64_t end = saturatingSum(tensor.address, std::max<std::uint64_t>(tensor.size.value, 1));
        const ObservedAllocation* following = std::prev(m_starts.upper_bound(end))->second;
        std::set<const ObservedAllocation*> earlier;
        for (auto part = std::prev(m_starts.upper_bound(tensor.address)); part != m_starts.end() && part->first < end;
             ++part) {
            earlier.insert(part->second);
        }
        earlier.erase(nullptr);
        m_starts.erase(m_starts.lower_bound(tensor.address), m_starts.lower_bound(end));
        m_starts[tensor.address] = &tensor;
        m_starts[end] = following;
        return earlier;
    }

private:
    std::map<std::uint64_t, const ObservedAllocation*> m_starts{{0, nullptr}};
};

Finding tensorRace(const Evidence& evidence, Ref<ObservedGraph> graph, const TensorUse& old, const TensorUse& fresh) {
    const Trace& trace = evidence.trace();
    return evidence.about(
        graph, {old.node, fresh.node},
        {.rule = Rule::Race,
         .severity = old.isSure() ? Severity::Error : Severity::Note,
         .message = fmt::format("{} and {} may run at once, and their tensors {} one address.",
                                evidence.nameWithLineOf(graph, old.node), evidence.nameWithLineOf(graph, fresh.node),
                                old.isSure() ? "share" : "seem to share"),
         .reason =
             fmt::format("The program dropped {}{}, and the allocator gave its block to {}{}. The allocator knows only "
                         "the stream on which a tensor was made. Call record_stream() on the first tensor with the "
                         "other stream that uses it, or keep it until the streams have joined.",
                         tensorName(trace, *old.tensor), atLine(trace, old.tensor->freedAt),
                         tensorName(trace, *fresh.tensor), atLine(trace, fresh.tensor->madeAt))});
}

void checkRacesIn(const Evidence& evidence, Ref<ObservedGraph> graph, FindingSink& report) {
    const ObservedGraph& observed = evidence.trace()[graph];
    const TensorUsers users = tensorUsersIn(evidence.tensors(), observed);
    if (users.empty() || observed.topology.hasCycle()) {
        return;
    }
    const Ordering order(observed.topology, [](EdgeType /*type*/, NodeIndex /*target*/) { return true; });
    BlockOwners owners;
    bool hasNoted = false;
    for (const auto& [tensor, uses] : users) {
        // A struct's word is believed if the tensor was made for that very node.
        const auto fresh = std::ranges::find_if(uses, [&, own = tensor](const TensorUse& use) {
            return use.isSure() || evidence.trace().sources.lineOf(own->madeAt) == observed.nodes[use.node].line;
        });
        for (const ObservedAllocation* earlier : owners.claim(*tensor)) {
            const auto races = [&](const TensorUse& old) {
                return fresh != uses.end() && old.node != fresh->node && !order.precedes(old.node, fresh->node) &&
                       !order.precedes(fresh->node, old.node) && (old.isSure() || !std::exchange(hasNoted, true));
            };
            if (const auto old = std::ranges::find_if(users.at(earlier), races); old != users.at(earlier).end()) {
                report.add(tensorRace(evidence, graph, *old, *fresh));
            }
        }
    }
}

} // namespace

void checkTensorRaces(const Evidence& evidence, FindingSink& report) {
    for (std::uint32_t graph = 0; graph < evidence.trace().graphs.size() && !evidence.seen().tensors.empty(); ++graph) {
        checkRacesIn(evidence, {graph}, report);
    }
}

} // namespace heddle::diagnosis
