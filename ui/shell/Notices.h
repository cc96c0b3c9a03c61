#pragma once

#include "ui/model/Session.h"
#include "ui/shell/Toast.h"

namespace heddle::ui {

class LessonPlayer;

/// Which update method brought the executable up to date, and why; or that the run is stale, or missed its reference.
Notice noticeOf(const Run& run, Session& session);
/// What went wrong, with the way to the nodes at fault.
Notice noticeOf(const Failed& failure, Session& session);
/// A lesson needs no GPU, so while one is open the want of a GPU is no error. Other notices stay as they are.
Notice inLesson(Notice notice, const LessonPlayer& lesson);
/// What the user should know of the file that was just opened, if anything.
std::optional<Notice> noticeOfOpening(Session& session);

} // namespace heddle::ui
