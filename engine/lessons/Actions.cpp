#include "engine/lessons/Actions.h"

#include <algorithm>
#include <limits>
#include <span>

namespace heddle {
namespace {

AllocationId lastMadeByHand(const History& history) {
    AllocationId last;
    for (const auto& [id, allocation] : history.allocations()) {
        last = allocation.made.origin == AllocationOrigin::ByHand && !allocation.end ? id : last;
    }
    return last;
}

} // namespace

History historyFrom(std::span<const JournalEntry> journalEntries) {
    History history;
    for (const JournalEntry& journalEntry : journalEntries) {
        history.add(journalEntry);
    }
    return history;
}

std::optional<step::Any> stepFor(LessonAction action, ExecutableId executable, const History& history) {
    switch (action) {
    case LessonAction::Hold:
        return step::Launch{executable, true};
    case LessonAction::LetGo:
        return step::LetGo{};
    case LessonAction::Trim:
        return step::Trim{graphMemory};
    case LessonAction::Allocate:
        return step::Allocate{defaultPool, lessonAllocation};
    case LessonAction::Free:
        return step::Free{lastMadeByHand(history)};
    case LessonAction::Synchronize:
        return step::Synchronize{};
    case LessonAction::RaiseThreshold:
        return step::ConfigurePool{defaultPool, {.releaseThreshold = Bytes{std::numeric_limits<std::uint64_t>::max()}}};
    default:
        return std::nullopt;
    }
}

bool wasTaken(LessonAction action, const History& history, std::size_t first) {
    const auto steps = std::span(history.steps()).subspan(std::min(first, history.steps().size()));
    const auto has = [&](StepKind kind, SourceId source = {}) {
        return std::ranges::any_of(steps, [&](const History::Step& step) {
            return step.taken.kind == kind && (!source || step.taken.source == source);
        });
    };
    switch (action) {
    case LessonAction::Hold:
        return history.hasLaunchInFlight();
    case LessonAction::LetGo:
        return !history.hasLaunchInFlight();
    case LessonAction::Apply:
        return has(StepKind::NodeUpdate) || has(StepKind::GraphUpdate) || has(StepKind::Instantiate);
    case LessonAction::Trim:
        return has(StepKind::Trim, graphMemory);
    case LessonAction::Allocate:
        return has(StepKind::Allocate, defaultPool);
    case LessonAction::Free:
        return has(StepKind::Free, defaultPool);
    case LessonAction::Synchronize:
        return has(StepKind::Synchronize);
    case LessonAction::RaiseThreshold:
        return history.sources().contains(defaultPool) &&
               history.sources().at(defaultPool).described.settings.releaseThreshold > lessonAllocation;
    default:
        return false;
    }
}

} // namespace heddle
