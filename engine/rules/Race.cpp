#include "engine/rules/Fixes.h"
#include "engine/rules/Rules.h"
#include "engine/rules/program/Evidence.h"

#include <fmt/format.h>

#include <bit>

namespace heddle {
namespace {

/// The earlier uses of one buffer that a later use may still race with, indexed by where they lie.
class OpenUses {
public:
    void add(const BufferUse& use) {
        const Extent& extent = use.access.extent;
        m_byLength[std::bit_width(extent.end().value - extent.offset.value)].emplace(extent.offset.value, &use);
    }

    /// Calls `keep` for at least those that overlap the extent, and drops each for which it returns false.
    template <class Keep>
    void visit(const Extent& extent, Keep keep) {
        for (auto& [bits, uses] : m_byLength) {
            const std::uint64_t reach = bits < 64 ? std::uint64_t{1} << bits : extent.offset.value;
            auto use = uses.lower_bound(extent.offset.value - std::min(reach, extent.offset.value));
            while (use != uses.end() && use->first < extent.end().value) {
                use = keep(*use->second) ? std::next(use) : uses.erase(use);
            }
        }
    }

private:
    std::map<unsigned, std::multimap<std::uint64_t, const BufferUse*>> m_byLength;
};

std::string raceMessage(const Subject& subject, const BufferUse& first, const BufferUse& second) {
    const std::string& buffer = first.access.buffer->name.text;
    if (first.access.mode == second.access.mode) {
        return fmt::format("{} and {} may write {} at the same time.", subject.name(first.node),
                           subject.name(second.node), buffer);
    }
    const BufferUse& writer = first.access.mode == AccessMode::Write ? first : second;
    const BufferUse& other = &writer == &first ? second : first;
    return fmt::format("{} may write {} while {} {} it.", subject.name(writer.node), buffer, subject.name(other.node),
                       other.access.mode == AccessMode::Read ? "reads" : "uses");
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
        return "No path of edges orders them, so the result depends on timing. If a kernel only reads, make its "
               "pointer "
               "const; if it touches only a part, narrow the argument's range.";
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

/// For each use, the horizon of itself and all later ones.
std::vector<Ordering::Horizon> horizonsOf(std::span<const BufferUse> uses, const Ordering& order) {
    std::vector<Ordering::Horizon> horizons(uses.size());
    for (std::size_t index = uses.size(); index-- > 0;) {
        const Ordering::Horizon own = order.horizonOf(uses[index].node);
        horizons[index] = index + 1 < uses.size() ? Ordering::merged(own, horizons[index + 1]) : own;
    }
    return horizons;
}

void checkBufferRaces(const Subject& subject, std::span<const BufferUse> uses, FindingSink& report) {
    // A use that is ordered before a write of all its bytes can race only with what that write races with. Dropping it
    // keeps long chains linear; short lists keep it, so that every racing pair is named.
    constexpr std::size_t maxUsesPairedInFull = 128;
    const bool dropsOverwritten = uses.size() > maxUsesPairedInFull;
    const Ordering& order = subject.presumedOrder();
    const auto horizons = horizonsOf(uses, order);
    std::set<std::pair<NodeIndex, NodeIndex>> reported;
    // Doubtful pairs make one note for the buffer, and a limit on them keeps the search linear.
    constexpr std::size_t maxPairs = 1000;
    bool isNoted = false;
    const auto isDone = [&] { return reported.size() >= maxPairs || report.isFull(Rule::Race, Severity::Error); };
    OpenUses writes;
    OpenUses others;
    for (std::size_t index = 0; index < uses.size() && !isDone(); ++index) {
        const BufferUse& use = uses[index];
        const bool isWrite = use.access.mode == AccessMode::Write;
        const auto keep = [&](const BufferUse& earlier) {
            if (order.isBehind(earlier.node, horizons[index])) {
                return false;
            }
            if (!conflicts(earlier.access, use.access)) {
                return true;
            }
            if (earlier.node == use.node || order.precedes(earlier.node, use.node)) {
                return !(dropsOverwritten && isWrite && covers(use.access.extent, earlier.access.extent));
            }
            if (!isDone() && reported.emplace(earlier.node, use.node).second) {
                const Severity severity = severityOfRace(subject, earlier, use);
                if (severity != Severity::Note || !std::exchange(isNoted, true)) {
                    reportRace(subject, earlier, use, severity, uses, report);
                }
            }
            return true;
        };
        writes.visit(use.access.extent, keep);
        if (isWrite) {
            others.visit(use.access.extent, keep);
        }
        (isWrite ? writes : others).add(use);
    }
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
        checkBufferRaces(subject, uses, report);
    }
}

} // namespace heddle
