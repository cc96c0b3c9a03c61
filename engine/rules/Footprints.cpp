#include "engine/rules/Footprints.h"

#include "engine/rules/Arguments.h"
#include "engine/rules/Unknown.h"
#include "engine/rules/program/Evidence.h"

#include <algorithm>

namespace heddle {
namespace {

/// Returns false, and marks the footprint as incomplete, if there is no such buffer.
bool addRange(Footprint& footprint, const BufferIndex& buffers, const BufferArgument& range, AccessMode mode) {
    const Buffer* buffer = buffers.find(range.start.buffer);
    if (buffer == nullptr) {
        footprint.isComplete = false;
        return false;
    }
    const Bytes element = sizeOf(buffer->type);
    const Bytes width = element * range.count.value_or(buffer->count - std::min(range.start.offset, buffer->count));
    footprint.accesses.push_back({buffer, {element * range.start.offset, width, 1, width}, mode});
    return true;
}

Footprint footprintOfKernel(const Kernel& kernel, const KernelFacts* facts, const BufferIndex& buffers) {
    using enum AccessMode;
    const bool isTyped = facts != nullptr && facts->parameters.size() == kernel.arguments.size();
    Footprint footprint{.isComplete = isTyped && !isUnknown(kernel, facts)};
    for (const Argument* argument : isTyped ? std::vector<const Argument*>() : leafArguments(kernel)) {
        if (const auto* range = std::get_if<BufferArgument>(argument)) {
            addRange(footprint, buffers, *range, Unknown);
        }
    }
    for (const BoundArgument& bound : isTyped ? bindArguments(kernel, *facts) : std::vector<BoundArgument>()) {
        const ParameterShape shape = shapeOf(*bound.parameter);
        const auto* range = std::get_if<BufferArgument>(bound.value);
        footprint.isComplete &= bound.value != nullptr && !whyNotArgument(*bound.value, *bound.parameter);
        if (const auto* pointer = std::get_if<PointerParameter>(&shape); range != nullptr && pointer != nullptr) {
            if (addRange(footprint, buffers, *range, modeOf(bound.parameter->uses, pointer->isConst))) {
                Access& access = footprint.accesses.back();
                access.uses = bound.parameter->uses;
                access.isOpenEnded = !range->count;
                access.isRestrict = bound.parameter->isRestrict;
            }
        } else if (range != nullptr) {
            // A declaration says which bytes matter, but the address must still exist when the kernel runs.
            addRange(footprint, buffers, declaresAccesses(kernel) ? BufferArgument{range->start, 0} : *range, Unknown);
        }
    }
    for (const Argument& argument : kernel.arguments) {
        const auto* raw = std::get_if<RawArgument>(&argument);
        for (std::size_t word = 0; raw != nullptr && word < raw->pointers.size(); ++word) {
            if (addRange(footprint, buffers, {raw->pointers[word].target},
                         raw->pointers[word].isReadOnly ? Read : Unknown)) {
                footprint.accesses.back().certainty = raw->pointers[word].certainty;
            }
        }
    }
    for (const Variable& variable : facts != nullptr ? std::span(facts->variables) : std::span<const Variable>()) {
        if (const Buffer* buffer = buffers.findVariable(variable.name)) {
            addRange(footprint, buffers, {{buffer->name}},
                     variable.isConstant || variable.uses != 0 ? modeOf(variable.uses, variable.isConstant) : Unknown);
            footprint.accesses.back().uses = variable.uses;
        }
    }
    for (const auto& [declared, mode] : {std::pair(&kernel.reads, Read), std::pair(&kernel.writes, Write)}) {
        for (const BufferArgument& range : declared->value_or(BufferRanges())) {
            addRange(footprint, buffers, range, mode);
        }
    }
    return footprint;
}

/// Programs often leave `const` out, so a pointer is known to be written only if the kernel has no other to write.
Footprint footprintOfPointers(const diagnosis::Evidence& evidence, const ObservedGraph& graph, NodeIndex node) {
    const NodeDetails& details = graph.nodes[node];
    Footprint footprint{.isComplete = false};
    if (!details.argumentPointers || details.isDeviceUpdatable) {
        return footprint;
    }
    const auto& arguments = graph.topology.node(node).as<Kernel>()->arguments;
    std::size_t writable = 0;
    for (const Pointer& pointer : *details.argumentPointers) {
        const auto& words = std::get<RawArgument>(arguments[pointer.argument.value_or(0)]).pointers;
        const auto word = std::ranges::find(words, pointer.offset.value_or(0), &RawArgument::Word::byte);
        const bool isInBuffer =
            word != words.end() && addRange(footprint, evidence.buffers(), {word->target, 1},
                                            pointer.isReadOnly ? AccessMode::Read : AccessMode::Unknown);
        writable += !pointer.isReadOnly && (isInBuffer || pointer.certainty == Certainty::Declared) ? 1 : 0;
        if (isInBuffer) {
            const bool mayBeEnd = evidence.allocations().mayEndAllocation(evidence.trace(), graph.process, details,
                                                                          pointer, graph.time.value_or(Nanoseconds{}));
            footprint.accesses.back().certainty = mayBeEnd ? Certainty::Possible : word->certainty;
            footprint.accesses.back().argument = pointer.argument;
        }
    }
    for (Access& access : footprint.accesses) {
        access.mode = access.mode == AccessMode::Unknown && writable == 1 ? AccessMode::Write : access.mode;
    }
    // The surest access comes first, since a rule reports a node's first access to a buffer.
    std::ranges::stable_sort(footprint.accesses, {}, &Access::certainty);
    return footprint;
}

} // namespace

Footprint designedFootprint(const Node& node, const KernelFacts* facts, const BufferIndex& buffers) {
    using enum AccessMode;
    Footprint footprint{.isComplete = node.kind() != Kind::Other};
    if (const Kernel* kernel = invocationOf(node.operation)) {
        footprint = footprintOfKernel(*kernel, facts, buffers);
    } else if (const auto* copy = node.as<Memcpy>()) {
        const auto extents = extentsOf(*copy, buffers);
        footprint = extents ? Footprint{{{buffers.find(copy->from.buffer), extents->from, Read},
                                         {buffers.find(copy->to.buffer), extents->to, Write}}}
                            : Footprint{.isComplete = false};
    } else if (const auto* set = node.as<Memset>()) {
        const auto extent = extentOf(*set, buffers);
        footprint =
            extent ? Footprint{{{buffers.find(set->target.buffer), *extent, Write}}} : Footprint{.isComplete = false};
    } else if (const auto* host = node.as<Host>();
               host != nullptr && host->buffer &&
               (host->action == HostAction::Add || host->action == HostAction::Print)) {
        addRange(footprint, buffers, {{*host->buffer}}, host->action == HostAction::Add ? Write : Read);
    }
    return footprint;
}

Footprint observedFootprint(const diagnosis::Evidence& evidence, Ref<ObservedGraph> graph, NodeIndex node) {
    const Node& observed = evidence.trace()[graph].topology.node(node);
    Footprint footprint;
    if (observed.kind() == Kind::Kernel) {
        footprint = footprintOfPointers(evidence, evidence.trace()[graph], node);
    } else if (const auto* copy = observed.as<Memcpy>()) {
        // The distance between the slices of a 3-D memcpy is not recorded, so only the first row is certain.
        footprint.isComplete = copy->rows == 1;
        addRange(footprint, evidence.buffers(), {copy->from, copy->count}, AccessMode::Read);
        addRange(footprint, evidence.buffers(), {copy->to, copy->count}, AccessMode::Write);
    } else {
        footprint = designedFootprint(observed, nullptr, evidence.buffers());
    }
    footprint.isComplete &= !evidence.isEdited(graph, node);
    return footprint;
}

} // namespace heddle
