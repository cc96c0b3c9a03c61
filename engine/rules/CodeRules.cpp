#include "engine/base/Error.h"
#include "engine/model/TensorMap.h"
#include "engine/rules/Arguments.h"
#include "engine/rules/Fixes.h"
#include "engine/rules/Rules.h"

#include <algorithm>
#include <fmt/format.h>

namespace heddle {

namespace {

/// An argument that the code may skip is no certain fault.
Severity severityOfUse(const Parameter& parameter) {
    return (parameter.uses & IsAlwaysUsed) != 0 ? Severity::Error : Severity::Warning;
}

void checkUseOf(const BoundArgument& bound, const NodeErrors& errors) {
    const Parameter& parameter = *bound.parameter;
    if (std::get_if<NullArgument>(bound.value) != nullptr &&
        (parameter.uses & (Reads | Writes | UpdatesAtomically)) != 0 && (parameter.uses & IsCompared) == 0) {
        errors.add(fmt::format("{}: {} is null, and the kernel {} through it.", errors.name, declarationOf(parameter),
                               modeOf(parameter.uses, true) == AccessMode::Write ? "writes" : "reads"),
                   "The code does not test it first, so the kernel would fault.", {}, severityOfUse(parameter));
    } else if (std::get_if<Number>(bound.value) != nullptr && (parameter.uses & SetsCondition) != 0 &&
               (parameter.uses & IsCompared) == 0) {
        errors.add(fmt::format("{}: {} is a number, and the kernel passes it to cudaGraphSetConditional.", errors.name,
                               parameter.name.empty() ? "an argument" : parameter.name),
                   "Only the driver can make a handle. Choose a conditional node for this argument.", {},
                   severityOfUse(parameter));
    }
}

/// Where a range is open-ended, only the same start is sure to overlap.
bool surelyOverlap(const Access& a, const Access& b) {
    const Access& lower = a.extent.offset <= b.extent.offset ? a : b;
    return conflicts(a, b) && (a.extent.offset == b.extent.offset || !lower.isOpenEnded);
}

/// Whether it may have run before `reader` does, in an earlier turn of a loop too.
bool mayComeBefore(const Subject& subject, NodeIndex writer, NodeIndex reader) {
    if (writer == reader || !subject.presumedOrder().precedes(reader, writer)) {
        return true;
    }
    for (auto loop = subject.topology().parentOf(reader); loop; loop = subject.topology().parentOf(*loop)) {
        if (isLoop(subject.node(*loop).operation) && subject.topology().isInside(writer, *loop)) {
            return true;
        }
    }
    return false;
}

} // namespace

void checkArgumentUses(const Subject& subject, FindingSink& report) {
    for (const NodeIndex index : subject.topology().order()) {
        const Node& node = subject.node(index);
        const KernelFacts* facts = subject.factsOf(index);
        if (facts == nullptr || node.kind() != Kind::Kernel ||
            node.as<Kernel>()->arguments.size() != facts->parameters.size()) {
            continue;
        }
        const NodeErrors errors(subject, index, Rule::BadArgument, report);
        for (const BoundArgument& bound : bindArguments(*node.as<Kernel>(), *facts)) {
            checkUseOf(bound, errors);
        }
        for (std::size_t at = 0; at < facts->parameters.size(); ++at) {
            try {
                if (const auto* fields = std::get_if<StructArgument>(&node.as<Kernel>()->arguments[at]);
                    fields != nullptr && isTensorMap(facts->parameters[at])) {
                    tensorMapOf(*fields, subject.buffers());
                }
            } catch (const Error& error) {
                errors.add(fmt::format("{}: the tensor map {} cannot be made, since {}.", errors.name,
                                       facts->parameters[at].name, error.what()),
                           "cuTensorMapEncodeTiled makes it from these members, which count elements.");
            }
        }
    }
}

void checkRestrictAliases(const Subject& subject, FindingSink& report) {
    for (const NodeIndex index : subject.topology().order()) {
        const std::vector<Access>& accesses = subject.footprint(index).accesses;
        for (auto one = accesses.begin(); one != accesses.end(); ++one) {
            const auto other = std::find_if(one + 1, accesses.end(), [&](const Access& each) {
                return (one->isRestrict || each.isRestrict) && one->uses != 0 && each.uses != 0 &&
                       surelyOverlap(*one, each);
            });
            if (other != accesses.end()) {
                report.add(
                    {.rule = Rule::RestrictAlias,
                     .severity = Severity::Warning,
                     .nodes = {subject.node(index).id},
                     .message = fmt::format("Two arguments of {} reach {} of {}, though one is __restrict__.",
                                            subject.name(index), sharedElements(*one, *other), one->buffer->name.text),
                     .reason = "That promises the compiler that nothing else reaches what is written, so it may "
                               "reorder or cache "
                               "the loads. Pass another buffer, or remove __restrict__.",
                     .buffer = one->buffer->name});
                break;
            }
        }
    }
}

void checkEarlyReads(const Subject& subject, FindingSink& report) {
    for (const NodeIndex index : subject.topology().order()) {
        for (const auto& edge : subject.topology().predecessors(index)) {
            if (!isProgrammatic(edge.type) || subject.document().build.isBeforeHopper()) {
                continue;
            }
            for (Access early : subject.footprint(index).accesses) {
                early.mode = (early.uses & WritesBeforeWait) != 0 ? AccessMode::Write : AccessMode::Read;
                const std::vector<Access>& produced = subject.footprint(edge.node).accesses;
                const auto other = std::ranges::find_if(produced, [&](const Access& each) {
                    return conflicts(early, each) && !(early.isAtomic() && each.isAtomic());
                });
                if ((early.uses & (ReadsBeforeWait | WritesBeforeWait)) == 0 || other == produced.end()) {
                    continue;
                }
                report.add({.rule = Rule::PdlEarlyRead,
                            .severity = surelyOverlap(early, *other) ? Severity::Error : Severity::Warning,
                            .nodes = {subject.node(index).id, subject.node(edge.node).id},
                            .message = fmt::format(
                                "{} {} {} before its wait, while {} may still be {} it.", subject.name(index),
                                early.mode == AccessMode::Write ? "writes" : "reads", early.buffer->name.text,
                                subject.name(edge.node), other->mode == AccessMode::Write ? "writing" : "reading"),
                            .reason = "A programmatic edge orders memory only from cudaGridDependencySynchronize() on. "
                                      "Move the wait above "
                                      "that access. The compiler may also move a load through a const __restrict__ "
                                      "pointer ahead of it.",
                            .fix = orderFix(subject, edge.node, index),
                            .edge = subject.endsOf(edge.node, index),
                            .buffer = early.buffer->name,
                            .line = subject.factsOf(index)->line,
                            .file = subject.factsOf(index)->file});
                break;
            }
        }
    }
}

void checkUninitializedReads(const Subject& subject, FindingSink& report) {
    for (const BufferUsage& usage : subject.usages()) {
        const auto isFirstRead = [&](const BufferUse& use) {
            const bool surelyReads =
                use.access.mode == AccessMode::Read &&
                (use.access.uses != 0 || invocationOf(subject.node(use.node).operation) == nullptr);
            return surelyReads && std::ranges::none_of(usage.uses, [&](const BufferUse& other) {
                       return other.access.mode != AccessMode::Read && mayComeBefore(subject, other.node, use.node);
                   });
        };
        const auto read = usage.allocs.empty() || subject.document().snapshot
                              ? usage.uses.end()
                              : std::ranges::find_if(usage.uses, isFirstRead);
        if (read != usage.uses.end()) {
            report.add({.rule = Rule::UninitializedRead,
                        .severity = Severity::Warning,
                        .nodes = {subject.node(read->node).id},
                        .message = fmt::format("{} reads {} before any node writes it.", subject.name(read->node),
                                               usage.buffer->name.text),
                        .reason = "An alloc node does not clear its memory, which holds whatever lay there before. Add "
                                  "a memset or a kernel that fills it.",
                        .buffer = usage.buffer->name});
        }
    }
}

} // namespace heddle
