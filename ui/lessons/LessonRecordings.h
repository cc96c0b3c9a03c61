#pragma once

#include "engine/lessons/Lesson.h"
#include "engine/lessons/OffScript.h"

#include <map>
#include <variant>

namespace heddle::ui {

/// What a lesson shows where there is no GPU: the recordings of its tasks, and which of them have been played.
class LessonRecordings {
public:
    struct Played {
        RunPointer run;
        RunPointer baseline;
    };

    LessonRecordings() = default;
    explicit LessonRecordings(const Lesson& lesson);

    /// The task's recording, or why there is none.
    const std::variant<TracePointer, std::string>& of(const LessonTask& task) const {
        return m_byFile.at(task.recording);
    }
    /// Empty if there are no recordings.
    std::string device() const;
    /// What the compiler said of this very source when it was recorded. Null if it never was.
    const SourceFacts* factsOf(const Document& document) const;

    void notePlayed(Played played);
    /// The run of this very graph that was played last. With `looksAhead`, one that is yet to be played will do.
    Played runOf(const Document& document, const Graph& shown, bool looksAhead) const;
    /// Nothing for a graph that could not run.
    std::optional<OffScriptEstimate> estimate(const Document& document, const Graph& shown) const;

private:
    std::map<std::filesystem::path, std::variant<TracePointer, std::string>> m_byFile;
    std::vector<RunPointer> m_runs;
    /// The newest first.
    std::vector<Played> m_played;
};

} // namespace heddle::ui
