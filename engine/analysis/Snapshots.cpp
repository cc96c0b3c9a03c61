#include "engine/analysis/Snapshots.h"

#include "engine/analysis/Reference.h"
#include "engine/model/Topology.h"
#include "engine/trace/Sources.h"

namespace heddle {

namespace {

std::string verdictText(const ReplayChecked& checked) {
    const std::string tensors =
        counted(std::ranges::count_if(checked.differences,
                                      [&](const TensorDifference& each) {
                                          return each.check.mismatches > 0 || checked.verdict != ReplayVerdict::Differs;
                                      }),
                "tensor");
    const std::string caveat = checked.poisoned > 0
                                   ? fmt::format(" {} started as NaNs. Equal outputs are evidence, not proof.",
                                                 counted(checked.poisoned, "tensor"))
                                   : " No tensor could be poisoned first, so an old answer may hide a wrong edit.";
    switch (checked.verdict) {
    case ReplayVerdict::Same:
        return checked.isEdited
                   ? "The edited graph's outputs are those of the original, bit for bit." + caveat
                   : fmt::format("It reproduces the program's own result, bit for bit. The launch changes {}.",
                                 formatBytes(checked.changed));
    case ReplayVerdict::WithinTolerance:
        return checked.isEdited ? "The edited graph's outputs match the original's within their tolerances." + caveat
                                : fmt::format("It is within tolerance of the program's own result, but not equal in "
                                              "{}. Sums by atomics do that.",
                                              tensors);
    case ReplayVerdict::Differs:
        return fmt::format("{} in {}{}.",
                           checked.isEdited ? "The edited graph's outputs differ from the original's"
                                            : "It differs from the program's own result",
                           tensors,
                           checked.elsewhere > Bytes{}
                               ? fmt::format(", and in {} that no node names", formatBytes(checked.elsewhere))
                               : "");
    case ReplayVerdict::NothingChanged:
        return "The launch changes nothing, here or in the program, so it proves nothing. An earlier launch may have "
               "left the same result.";
    case ReplayVerdict::NotKnown:
        break;
    }
    return "The program's launch faulted or was not seen to end, so there is no result to compare with.";
}

std::string_view symbolOfNode(const Document& document, const Node& node) {
    const KernelFacts* facts =
        node.as<Kernel>() != nullptr && document.facts ? (*document.facts)->find(node.as<Kernel>()->function) : nullptr;
    return facts != nullptr ? std::string_view(facts->symbol) : spell(node.kind());
}

} // namespace

std::vector<std::string> describe(const ReplayChecked& checked, const Document& document) {
    constexpr std::size_t maxListed = 5;
    std::vector<std::string> sentences{verdictText(checked)};
    for (const auto& [name, check] :
         std::span(checked.differences).first(std::min(checked.differences.size(), maxListed))) {
        if (const Buffer* declared = document.find(name)) {
            Buffer buffer = *declared;
            buffer.reference = checked.isEdited ? "the original" : "the program's";
            const SourceLine* made = sourceOf(document, buffer);
            sentences.push_back(fmt::format("{}{} {}.", name.text, made != nullptr ? " of " + placeName(*made) : "",
                                            describe(check, buffer)));
        }
    }
    return sentences;
}

const SourceLine* sourceOf(const Document& document, const Node& node) {
    return document.snapshot ? (*document.snapshot)->lineOf((*document.snapshot)->stackOf(node)) : nullptr;
}

const SourceLine* sourceOf(const Document& document, const Buffer& buffer) {
    return document.snapshot && buffer.saved ? (*document.snapshot)->lineOf(buffer.saved->stack) : nullptr;
}

std::string operatorOf(const Document& document, const Node& node) {
    const auto stack = document.snapshot ? (*document.snapshot)->stackOf(node) : std::nullopt;
    if (!stack || (*document.snapshot)->stacks[*stack].empty()) {
        return "";
    }
    const SourceLine& innermost = (*document.snapshot)->frames[(*document.snapshot)->stacks[*stack].back()];
    return innermost.kind == FrameKind::Operator ? innermost.function : "";
}

std::string shapeText(const Buffer& buffer) {
    return fmt::format("{}{} × {}", spell(buffer.type), buffer.saved && buffer.saved->isTypeInferred ? "?" : "",
                       buffer.count);
}

DebugAnswer firstParting(const HashedSnapshot& ours, const HashedSnapshot& theirs) {
    const Topology left(ours.document.graphs.front());
    const Topology right(theirs.document.graphs.front());
    std::multimap<NodeName, const TensorHashes*> ourTensors;
    std::map<std::tuple<NodeName, std::uint32_t, std::uint32_t>, const TensorHashes*> theirTensors;
    for (const TensorHashes& each : ours.hashes.tensors) {
        ourTensors.emplace(each.node, &each);
    }
    for (const TensorHashes& each : theirs.hashes.tensors) {
        theirTensors[{each.node, each.argument, each.byte}] = &each;
    }
    for (NodeIndex place = 0; place < left.size(); ++place) {
        const Node& node = left.node(left.order()[place]);
        const Node* other = place < right.size() ? &right.node(right.order()[place]) : nullptr;
        if (other == nullptr || symbolOfNode(ours.document, node) != symbolOfNode(theirs.document, *other)) {
            return {true,
                    node.name,
                    {},
                    fmt::format("The graphs part at {}: the other one {} there.", node.name.text,
                                other != nullptr ? "runs something else" : "has ended")};
        }
        const TensorHashes* given = nullptr;
        const TensorHashes* written = nullptr;
        for (auto [each, end] = ourTensors.equal_range(node.name); each != end; ++each) {
            const auto partner = theirTensors.find({other->name, each->second->argument, each->second->byte});
            if (partner != theirTensors.end() && partner->second->after != each->second->after) {
                (partner->second->before != each->second->before ? given : written) = each->second;
            }
        }
        if (given != nullptr || written != nullptr) {
            const BufferName& buffer = (given != nullptr ? given : written)->buffer;
            return {true, node.name, buffer,
                    given != nullptr
                        ? fmt::format("{} is the first to be given other values, in {}.", node.name.text, buffer.text)
                        : fmt::format("{} writes other values into {} from the same tensors.", node.name.text,
                                      buffer.text)};
        }
    }
    return right.size() > left.size()
               ? DebugAnswer{true, {}, {}, "The launches agree until this graph ends. The other has more nodes."}
               : DebugAnswer{.message = "Every node leaves the same values in both snapshots."};
}

} // namespace heddle
