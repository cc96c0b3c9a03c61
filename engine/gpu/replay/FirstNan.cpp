#include "engine/gpu/replay/FirstNan.h"

namespace heddle::cuda {

namespace {

using Seen = ProbedLaunch::Seen;

std::string_view symbolOf(const Revision& revision, NodeIndex node) {
    const KernelFacts* facts = revision.factsOf(revision.topology.node(node));
    return facts != nullptr ? std::string_view(facts->symbol) : "";
}

/// A library's kernel for 16-bit tensors may keep 32-bit sums in another, which its name then mistypes. The low halves
/// of those are random, so some look like NaNs, and hardly any like infinities.
bool isMistyped(const Revision& revision, const Seen& seen, const Digest& digest) {
    const Buffer& buffer = *seen.tensor.buffer;
    return buffer.saved && buffer.saved->isTypeInferred && sizeOf(buffer.type) == Bytes{2} && digest.nans[1] == 0 &&
           digest.nans[0] > digest.infinities && !symbolOf(revision, seen.tensor.node).starts_with("_ZN2at6native");
}

/// These of PyTorch's write the constant that they are given, as for an attention mask.
bool writesConstant(std::string_view symbol) {
    return std::ranges::any_of(std::array{"FillFunctor", "masked_fill", "where_kernel"},
                               [&](const char* part) { return symbol.find(part) != std::string_view::npos; });
}

/// When the tensors of one node first held each, as in Digest.
Digest heldBefore(const Revision& revision, std::span<const Seen> ofNode) {
    Digest held;
    for (const Seen& seen : ofNode) {
        if (!isMistyped(revision, seen, seen.before)) {
            held.nanSeen = std::max(held.nanSeen, seen.before.nanSeen);
            held.infinitySeen = std::max({held.infinitySeen, seen.before.infinitySeen, seen.before.nanSeen});
        }
    }
    return held;
}

} // namespace

DebugAnswer firstNanIn(const Revision& revision, std::span<const Seen> seen) {
    std::map<const Buffer*, NodeIndex> lastUsers;
    for (const Seen& each : seen) {
        lastUsers[each.tensor.buffer] = each.tensor.node;
    }
    DebugAnswer answer{.message = "No node writes a NaN or an infinity that its inputs did not have."};
    std::uint64_t earliest = 0;
    for (std::span rest = seen; !rest.empty();) {
        const NodeIndex node = rest.front().tensor.node;
        const std::span ofNode(rest.begin(),
                               std::ranges::find_if(rest, [&](const Seen& each) { return each.tensor.node != node; }));
        rest = rest.subspan(ofNode.size());
        const Digest held = heldBefore(revision, ofNode);
        for (const Seen& each : ofNode) {
            const Buffer& buffer = *each.tensor.buffer;
            const bool isScratch = buffer.saved && !buffer.saved->outlivesLaunch() && lastUsers[&buffer] == node;
            const bool isNan = each.after.nanSeen > held.nanSeen;
            const bool isInfinite =
                each.after.infinitySeen > held.infinitySeen && !writesConstant(symbolOf(revision, node));
            const std::uint64_t when =
                std::max(isNan ? each.after.nanSeen : 0, isInfinite ? each.after.infinitySeen : 0);
            if (when > earliest && !isScratch && !isMistyped(revision, each, each.after)) {
                earliest = when;
                const NodeName& name = revision.topology.node(node).name;
                answer = {true, name, buffer.name,
                          fmt::format("{} writes {} into {}, and its inputs had none.", name.text,
                                      isNan ? counted(each.after.nans[0] + each.after.nans[1], "NaN")
                                            : counted(each.after.infinities, "infinite value"),
                                      buffer.name.text)};
            }
        }
    }
    const auto given = std::ranges::find_if(
        seen, [](const Seen& each) { return each.before.nanSeen != 0 || each.before.infinitySeen != 0; });
    if (!answer.isFound && given != seen.end()) {
        answer.message += fmt::format(" {} already holds {} when {} reads it.", given->tensor.buffer->name.text,
                                      given->before.nanSeen != 0 ? "NaNs" : "infinities",
                                      revision.topology.node(given->tensor.node).name.text);
    }
    return answer;
}

} // namespace heddle::cuda
