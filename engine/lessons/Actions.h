#pragma once

#include "engine/lessons/Lesson.h"
#include "engine/predict/History.h"
#include "engine/predict/Steps.h"

#include <span>

/// A lesson's actions in the workspace's terms, for the window and for the command that records them.
namespace heddle {

/// What `allocate` takes from the default pool.
inline constexpr Bytes lessonAllocation{std::uint64_t{48} << 20U};

History historyFrom(std::span<const JournalEntry> journalEntries);

/// Nothing for the actions that send the graph: the runs, Apply, and the questions to a snapshot.
std::optional<step::Any> stepFor(LessonAction action, ExecutableId executable, const History& history);

/// Whether the history's steps from `first` on include the action, which makes no run.
bool wasTaken(LessonAction action, const History& history, std::size_t first);

} // namespace heddle
