#pragma once

#include "engine/predict/History.h"
#include "engine/trace/Run.h"

/// A lesson's texts hold no measured number. They name figures in braces, as {total} or {time scale}.
namespace heddle {

/// What a step's figures are read from. Any part may be null.
struct LessonEvidence {
    RunPointer run;
    RunPointer baseline;
    std::shared_ptr<const History> history;
    /// Of the questions to a snapshot.
    std::optional<DebugAnswer> answer;
    std::shared_ptr<const NodeInspected> inspected;

    /// Takes what a task's recording tells besides its run.
    void takeAftermath(const TracePointer& recording);
};

struct FilledText {
    /// Each figure stands between two `figureMark`s.
    std::string text;
    /// Those that the evidence does not give. They read "not measured".
    std::vector<std::string> missing;
};
inline constexpr char figureMark = '\x1f';

/// Throws Error for a figure that does not exist, and for an open brace.
FilledText fillFigures(std::string_view text, const LessonEvidence& evidence);

} // namespace heddle
