#include "engine/model/Repeats.h"
#include "engine/rules/Fixes.h"
#include "engine/rules/RacingPairs.h"
#include "engine/rules/Rules.h"
#include "engine/rules/program/Evidence.h"

#include <fmt/format.h>

#include <algorithm>

namespace heddle {
namespace {

std::string raceMessage(const Subject& subject, const BufferUse& first, const BufferUse& second) {
    const Buffer& whole = *first.access.buffer;
    // How far a recorded kernel reaches is not known.
    const bool isPart =
        subject.isDesigned() && std::min(first.access.extent.size(), second.access.extent.size()) < whole.size();
    const std::string part = isPart ? ", in " + sharedElements(first.access, second.access) : "";
    const std::string& buffer = whole.name.text;
    if (first.access.mode == second.access.mode) {
        return fmt::format("{} and {} may write {} at the same time{}.", subject.name(first.node),
                           subject.name(second.node), buffer, part);
    }
    const BufferUse& writer = first.access.mode == AccessMode::Write ? first : second;
    const BufferUse& other = &writer == &first ? second : first;
    return fmt::format("{} may write {} while {} {} it{}.", subject.name(writer.node), buffer, subject.name(other.node),
                       other.access.mode == AccessMode::Read ? "reads" : "uses", part);
}

/// Whether the race more likely lacks an edge from `second` to `first` than one the other way. `first` is the earlier
/// in the graph's order, which decides where nothing else does.
bool isLikelierReversed(const Subject& subject, const BufferUse& first, const BufferUse& second,
                        std::span<const BufferUse> uses) {
    const auto isOfKind = [&](const BufferUse& use, Kind kind) { return subject.node(use.node).kind() == kind; };
    const auto fills = [&](const BufferUse& use) { return isOfKind(use, Kind::Memset) || isOfKind(use, Kind::Memcpy); };
    if (first.access.mode == second.access.mode) {
        // A buffer is filled before a kernel works on it, and cleared before a part is copied in.
        return fills(second) && (!fills(first) || (isOfKind(second, Kind::Memset) && isOfKind(first, Kind::Memcpy)));
    }
    const bool firstWrites = first.access.mode == AccessMode::Write;
    const BufferUse& writer = firstWrites ? first : second;
    const BufferUse& reader = firstWrites ? second : first;
    const bool hasProducer = std::ranges::any_of(uses, [&](const BufferUse& use) {
        return use.access.mode == AccessMode::Write && !fills(use) && use.node != reader.node &&
               overlaps(use.access.extent, reader.access.extent) &&
               subject.presumedOrder().precedes(use.node, reader.node);
    });
    // A reader waits for the writer, unless it has its data already and the writer is reusing the buffer.
    return hasProducer ? fills(writer) && firstWrites : !firstWrites;
}

/// Whether nothing in two kernels' launches could send them to different parts of the memory that both are given.
bool launchedAlike(const Kernel& first, const Kernel& second) {
    const auto numbersOf = [](const Kernel& kernel) {
        std::vector<Argument> numbers = kernel.arguments;
        std::erase_if(numbers, [](const Argument& each) { return !std::get<RawArgument>(each).pointers.empty(); });
        return numbers;
    };
    return first.grid == second.grid && first.block == second.block && numbersOf(first) == numbersOf(second);
}

/// A recorded kernel may add an offset to its pointer, or write with atomics. So its race is certain only with a
/// memcpy or memset of the whole allocation.
Severity severityOfRace(const Subject& subject, const BufferUse& first, const BufferUse& second) {
    const auto* firstKernel = subject.node(first.node).as<Kernel>();
    const auto* secondKernel = subject.node(second.node).as<Kernel>();
    if (subject.isDesigned()) {
        return Severity::Error;
    }
    if (const auto [one, other] = subject.siblingsOf(first.node, second.node);
        subject.node(one).kind() == Kind::Conditional && subject.node(other).kind() == Kind::Conditional) {
        // Their conditions may exclude each other.
        return Severity::Note;
    }
    if (firstKernel == nullptr && secondKernel == nullptr) {
        return Severity::Error;
    }
    if (firstKernel == nullptr || secondKernel == nullptr) {
        const Access& exact = (firstKernel == nullptr ? first : second).access;
        return exact.extent.size() >= exact.buffer->size() ? Severity::Error : Severity::Note;
    }
    const bool oneReads = first.access.mode == AccessMode::Read || second.access.mode == AccessMode::Read;
    return oneReads && launchedAlike(*firstKernel, *secondKernel) ? Severity::Warning : Severity::Note;
}

std::string raceReason(const Subject& subject, const BufferUse& first, const BufferUse& second, Severity severity) {
    if (subject.dependencyOrder().precedes(first.node, second.node)) {
        return "Every path between them has a launch-order edge, or a programmatic edge whose consumer never waits. "
               "Neither orders memory, so the result depends on timing.";
    }
    if (subject.isDesigned()) {
        return fmt::format(
            "No path of edges orders them, and both reach {}, so the result depends on timing. If a kernel "
            "touches only a part, narrow the argument's range.",
            sharedElements(first.access, second.access));
    }
    return fmt::format("No path of edges orders them, so the result depends on timing{}. Add an edge, or in a capture "
                       "have one stream wait for an event of the other.",
                       severity == Severity::Error
                           ? ""
                           : ", unless they keep to different parts of the memory, use atomics or never both run");
}

void reportRace(const Subject& subject, const BufferUse& first, const BufferUse& second, Severity severity,
                std::span<const BufferUse> uses, FindingSink& report) {
    Finding race{.rule = Rule::Race,
                 .severity = severity,
                 .nodes = {subject.node(first.node).id, subject.node(second.node).id},
                 .message = raceMessage(subject, first, second),
                 .reason = raceReason(subject, first, second, severity),
                 .buffer = first.access.buffer->name};
    const bool isReversed = isLikelierReversed(subject, first, second, uses);
    offerOrders(race, subject, (isReversed ? second : first).node, (isReversed ? first : second).node);
    report.add(std::move(race));
}

/// Returns the originals whose copies race so often that the search was cut short, or else nothing.
std::set<NodeId> reportRacesAmong(const Subject& subject, std::span<const BufferUse> uses,
                                  std::set<std::pair<NodeId, NodeId>>& reported, FindingSink& report) {
    // Doubtful pairs make one note, and those of later repeats none, so limits on pairs keep the search linear.
    constexpr std::size_t maxPairs = 1000;
    std::size_t repeatedPairs = 0;
    std::set<NodeId> recurring;
    bool isNoted = false;
    forEachRacingPair(subject, uses, [&](const BufferUse& earlier, const BufferUse& use) {
        const Node& first = subject.node(earlier.node);
        const Node& second = subject.node(use.node);
        if (reported.emplace(originalOf(first), originalOf(second)).second) {
            const Severity severity = severityOfRace(subject, earlier, use);
            if (severity != Severity::Note || !std::exchange(isNoted, true)) {
                reportRace(subject, earlier, use, severity, uses, report);
            }
        } else if (first.copyOf || second.copyOf) {
            recurring.insert({originalOf(first), originalOf(second)});
            ++repeatedPairs;
        }
        return reported.size() < maxPairs && repeatedPairs < maxPairs && !report.isFull(Rule::Race, Severity::Error);
    });
    return repeatedPairs >= maxPairs ? recurring : std::set<NodeId>();
}

void checkBufferRaces(const Subject& subject, std::vector<BufferUse> uses, FindingSink& report) {
    std::set<std::pair<NodeId, NodeId>> reported;
    for (bool goesOn = true; goesOn;) {
        const std::set<NodeId> recurring = reportRacesAmong(subject, uses, reported, report);
        goesOn = std::erase_if(uses, [&](const BufferUse& use) {
                     return subject.node(use.node).copyOf && recurring.contains(originalOf(subject.node(use.node)));
                 }) > 0;
    }
}

/// Where kernels are given one buffer at several offsets and no counts, each is taken to end where the next begins.
/// That next one is a launch of the same function, or another that writes beside it.
std::vector<BufferUse> asSlices(const Subject& subject, std::span<const BufferUse> uses) {
    const auto functionOf = [&](const BufferUse& use) {
        return invocationOf(subject.node(use.node).operation)->function;
    };
    std::map<FunctionName, std::map<Bytes, NodeIndex>> launches;
    std::map<Bytes, NodeIndex> writers;
    for (const BufferUse& use : uses) {
        if (use.access.isOpenEnded) {
            launches[functionOf(use)].emplace(use.access.extent.offset, use.node);
        }
        if (use.access.isOpenEnded && use.access.mode == AccessMode::Write) {
            writers.emplace(use.access.extent.offset, use.node);
        }
    }
    std::vector<BufferUse> slices(uses.begin(), uses.end());
    for (BufferUse& use : slices) {
        if (!use.access.isOpenEnded) {
            continue;
        }
        Extent& extent = use.access.extent;
        const auto endAt = [&](Bytes start) {
            extent.width = extent.pitch = std::min(extent.width, Bytes{start.value - extent.offset.value});
        };
        const auto& siblings = launches[functionOf(use)];
        if (const auto next = siblings.upper_bound(extent.offset); next != siblings.end() && next->second != use.node) {
            endAt(next->first);
        }
        if (const auto next = writers.upper_bound(extent.offset);
            next != writers.end() && next->second != use.node &&
            !subject.presumedOrder().precedes(use.node, next->second) &&
            !subject.presumedOrder().precedes(next->second, use.node)) {
            endAt(next->first);
        }
    }
    return slices;
}

Fix sliceFix(const Subject& subject, std::span<const BufferUse> slices) {
    const Buffer& buffer = *slices.front().access.buffer;
    std::map<std::pair<NodeId, std::uint64_t>, std::uint64_t> counts;
    for (const auto& [node, access] : slices) {
        if (access.isOpenEnded && !subject.node(node).copyOf) {
            counts[{subject.node(node).id, access.extent.offset.value / sizeOf(buffer.type).value}] =
                access.extent.width.value / sizeOf(buffer.type).value;
        }
    }
    return {"Give each its range", [counts, name = buffer.name](Document& /*document*/, Graph& graph) {
                for (const auto& [place, count] : counts) {
                    Kernel* kernel = invocationOf(editNode(graph, place.first).operation);
                    for (Argument* argument : kernel != nullptr ? leafArguments(*kernel) : std::vector<Argument*>()) {
                        if (auto* range = std::get_if<BufferArgument>(argument);
                            range != nullptr && *range == BufferArgument{{name, place.second}}) {
                            range->count = count;
                        }
                    }
                }
            }};
}

/// One warning for all the pairs that race only if a kernel goes past its slice.
void checkSlices(const Subject& subject, std::span<const BufferUse> uses, std::span<const BufferUse> slices,
                 FindingSink& report) {
    int pairsLeft = 1000;
    forEachRacingPair(subject, uses, [&](const BufferUse& first, const BufferUse& second) {
        if (overlaps(slices[&first - uses.data()].access.extent, slices[&second - uses.data()].access.extent)) {
            return --pairsLeft > 0;
        }
        report.add({.rule = Rule::Race,
                    .severity = Severity::Warning,
                    .nodes = {subject.node(first.node).id, subject.node(second.node).id},
                    .message = fmt::format("{} and {} may run at once, and race unless each keeps to its slice of {}.",
                                           subject.name(first.node), subject.name(second.node),
                                           first.access.buffer->name.text),
                    .reason = fmt::format(
                        "An argument with an offset and no count may reach to the buffer's end, so both may reach {}. "
                        "The fix ends each range where the next begins.",
                        sharedElements(first.access, second.access)),
                    .fix = sliceFix(subject, slices),
                    .buffer = first.access.buffer->name});
        return false;
    });
}

} // namespace

void checkRaces(const Subject& subject, FindingSink& report) {
    const auto isInDoubt = [&](const BufferUse& use) {
        // checkLostOrder takes a snapshot's tensors.
        return use.access.certainty == Certainty::Possible || use.access.buffer->saved ||
               (!subject.isDesigned() && subject.evidence().isEdited(subject.graph(), use.node));
    };
    for (const BufferUsage& usage : subject.usages()) {
        std::vector<BufferUse> uses = usage.uses;
        std::erase_if(uses, isInDoubt);
        const std::vector<BufferUse> slices = asSlices(subject, uses);
        checkBufferRaces(subject, slices, report);
        const auto extentOf = [](const BufferUse& use) { return use.access.extent; };
        if (!std::ranges::equal(uses, slices, {}, extentOf, extentOf)) {
            checkSlices(subject, uses, slices, report);
        }
    }
}

} // namespace heddle
