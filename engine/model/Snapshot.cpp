#include "engine/model/Snapshot.h"

#include <algorithm>
#include <ranges>

namespace heddle {

const SourceLine* Snapshot::lineOf(std::optional<std::uint32_t> stack) const {
    if (!stack || *stack >= stacks.size()) {
        return nullptr;
    }
    for (const std::uint32_t frame : std::views::reverse(stacks[*stack])) {
        if (frames[frame].kind == FrameKind::Python || frames[frame].kind == FrameKind::Native) {
            return &frames[frame];
        }
    }
    return nullptr;
}

std::optional<std::uint32_t> Snapshot::stackOf(const Node& node) const {
    return node.saved && *node.saved < nodes.size() ? nodes[*node.saved].stack : std::nullopt;
}

namespace {

void addTensor(std::vector<NodeTensor>& tensors, const NodeTensor& tensor) {
    const auto known = std::ranges::find(tensors, tensor.buffer, &NodeTensor::buffer);
    if (known == tensors.end()) {
        tensors.push_back(tensor);
    } else if (tensor.certainty < known->certainty) {
        *known = tensor;
    } else if (tensor.certainty == known->certainty) {
        known->isReadOnly = known->isReadOnly && tensor.isReadOnly;
    }
}

void addTensorsOf(std::vector<NodeTensor>& tensors, const Kernel& kernel, const KernelFacts* facts) {
    for (std::uint32_t index = 0; index < kernel.arguments.size(); ++index) {
        if (const auto* raw = std::get_if<RawArgument>(&kernel.arguments[index])) {
            for (const RawArgument::Word& word : raw->pointers) {
                addTensor(tensors, {word.target.buffer, index, word.byte, word.isReadOnly, word.certainty});
            }
        } else if (const auto* pointer = std::get_if<BufferArgument>(&kernel.arguments[index]); pointer && !facts) {
            addTensor(tensors, {pointer->start.buffer, index});
        }
    }
    for (const BoundArgument& bound : facts != nullptr ? bindArguments(kernel, *facts) : std::vector<BoundArgument>()) {
        if (const auto* pointer = std::get_if<BufferArgument>(bound.value)) {
            const ParameterShape shape = shapeOf(*bound.parameter);
            const auto* typed = std::get_if<PointerParameter>(&shape);
            addTensor(tensors,
                      {pointer->start.buffer, static_cast<std::uint32_t>(bound.index),
                       static_cast<std::uint32_t>(bound.parameter->offset.value), typed != nullptr && typed->isConst});
        }
    }
}

} // namespace

std::vector<NodeTensor> tensorsOf(const Node& node, const SourceFacts* facts) {
    std::vector<NodeTensor> tensors;
    if (const auto* kernel = node.as<Kernel>()) {
        const bool isRaw = std::ranges::all_of(
            kernel->arguments, [](const Argument& argument) { return std::holds_alternative<RawArgument>(argument); });
        addTensorsOf(tensors, *kernel, facts != nullptr && !isRaw ? facts->find(kernel->function) : nullptr);
    } else if (const auto* copy = node.as<Memcpy>()) {
        addTensor(tensors, {copy->to.buffer});
        addTensor(tensors, {copy->from.buffer, 1, 0, true});
    } else if (const auto* set = node.as<Memset>()) {
        addTensor(tensors, {set->target.buffer});
    }
    return tensors;
}

} // namespace heddle
