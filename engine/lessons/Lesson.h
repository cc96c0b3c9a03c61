#pragma once

#include "engine/trace/Trace.h"

#include <filesystem>

/// A lesson is a folder, described in docs/lessons.md.
namespace heddle {

/// What a task asks of the GPU.
enum class LessonAction : std::uint8_t {
    Run,
    Capture,
    RunOnStreams,
    Hold,
    LetGo,
    Apply,
    Trim,
    Allocate,
    Free,
    Synchronize
};
constexpr auto spellings(LessonAction /*tag*/) {
    return std::to_array<std::string_view>(
        {"run", "capture", "run_on_streams", "hold", "let_go", "apply", "trim", "allocate", "free", "synchronize"});
}
constexpr bool makesRun(LessonAction action) {
    return action <= LessonAction::RunOnStreams;
}

/// Where a task is done. A control that edits the node, edge or buffer is pointed at once that is selected.
struct LessonSpot {
    std::optional<NodeName> node;
    /// Two ends, or none. The edge need not exist yet.
    std::vector<NodeName> edge;
    std::string panel;
    /// By object name or label. The first that can be used is the one.
    std::vector<std::string> controls;
};

struct LessonTask {
    std::string text;
    LessonSpot spot;
    /// Nothing for an edit.
    std::optional<LessonAction> action;
    /// As the task leaves it.
    Document document;
    /// The file that holds an action's recording, relative to the lesson's folder.
    std::filesystem::path recording;
};

struct LessonQuestion {
    std::string text;
    std::vector<std::string> choices;
    std::size_t answer = 0;
};

struct LessonStep {
    std::string id;
    std::string title;
    std::string text;
    std::optional<LessonQuestion> question;
    /// Never empty.
    std::vector<LessonTask> tasks;
    /// With figures in braces. See Figures.h.
    std::string result;
    /// The panel that shows the result.
    std::string panel;
    /// Whether the run before is the baseline of this step's.
    bool compares = false;
};

struct LessonCover {
    std::filesystem::path folder;
    std::string title;
    std::string summary;
};

struct Lesson {
    LessonCover cover;
    Document start;
    /// Never empty.
    std::vector<LessonStep> steps;
    std::vector<std::string> takeaways;
};

inline constexpr std::string_view lessonScriptName = "lesson.json";
inline constexpr std::string_view lessonDocumentName = "start.heddle";

/// These take the folder or its script, and throw FileError with the line and the cause.
LessonCover readLessonCover(const std::filesystem::path& path);
Lesson readLesson(const std::filesystem::path& path);
bool isLesson(const std::filesystem::path& path);

/// The latest run as of that action, and all that had happened by then. Throws FileError if the file cannot be read,
/// or is not of the graph that the script has there.
TracePointer readTaskRecording(const Lesson& lesson, const LessonTask& task);

} // namespace heddle
