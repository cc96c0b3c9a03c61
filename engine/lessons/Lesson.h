#pragma once

#include "engine/trace/Trace.h"

#include <filesystem>

/// A lesson is a folder, described in docs/contributing/writing-lessons.md.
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
    Synchronize,
    RaiseThreshold,
    FirstNan,
    RunTo
};
constexpr auto spellings(LessonAction /*tag*/) {
    return std::to_array<std::string_view>({"run", "capture", "run_on_streams", "hold", "let_go", "apply", "trim",
                                            "allocate", "free", "synchronize", "raise_threshold", "first_nan",
                                            "run_to"});
}
constexpr bool makesRun(LessonAction action) {
    return action <= LessonAction::RunOnStreams;
}
constexpr bool asksSnapshot(LessonAction action) {
    return action >= LessonAction::FirstNan;
}

/// Where a task is done. A control that edits the node, edge or buffer is pointed at once that is selected.
struct LessonSpot {
    std::optional<NodeName> node;
    /// Two ends, or none. The edge need not exist yet.
    std::vector<NodeName> edge;
    /// Here and wherever a lesson names a panel, "memory/Pool" also names a tab inside it.
    std::string panel;
    /// Of the kernel source, from 1.
    std::optional<std::uint64_t> line;
    /// By object name or label. The first that can be used is the one.
    std::vector<std::string> controls;
};

/// Each is spelt as the key that a task of that kind has.
enum class TaskKind : std::uint8_t { Edit, Action, Select, Look };
constexpr auto spellings(TaskKind /*tag*/) {
    return std::to_array<std::string_view>({"edits", "do", "select", "look"});
}

struct LessonTask {
    std::string text;
    TaskKind kind = TaskKind::Edit;
    LessonSpot spot;
    /// Exactly if the kind is Action.
    std::optional<LessonAction> action;
    /// The node to select, or to run to.
    std::optional<NodeName> node;
    /// As the task leaves it.
    Document document;
    /// The file that holds an action's recording, relative to the lesson's folder.
    std::filesystem::path recording;
};

struct LessonQuestion {
    std::string text;
    std::vector<std::string> choices;
    std::size_t answer = 0;
    /// The panels, or widgets by object name, that would give the answer away.
    std::vector<std::string> hides;
};

struct LessonStep {
    std::string id;
    std::string title;
    std::string text;
    std::string code;
    std::optional<LessonQuestion> question;
    /// As the step finds it.
    Document document;
    /// Empty only if there is a question.
    std::vector<LessonTask> tasks;
    /// With figures in braces. See Figures.h.
    std::string result;
    std::string resultCode;
    /// What a program printed.
    std::string output;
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

/// A complete program that the lesson ends with.
struct LessonProgram {
    /// That of its file.
    std::string name;
    std::string text;
};

struct Lesson {
    LessonCover cover;
    std::filesystem::path startFile;
    /// Null unless the lesson is about a program's recording, which cannot be edited or run.
    TracePointer recording;
    /// Of a recording, this has only the graph that opens with it.
    Document start;
    /// Never empty.
    std::vector<LessonStep> steps;
    std::vector<std::string> takeaways;
    std::vector<LessonProgram> programs;
};

inline constexpr std::string_view lessonScriptName = "lesson.json";
inline constexpr std::string_view lessonDocumentName = "start.heddle";
inline constexpr std::string_view lessonRecordingName = "start.hrec";

/// These take the folder or its script, and throw FileError with the line and the cause.
LessonCover readLessonCover(const std::filesystem::path& path);
Lesson readLesson(const std::filesystem::path& path);
bool isLesson(const std::filesystem::path& path);

/// The latest run as of that action, and all that had happened by then. Throws FileError if the file cannot be read,
/// or is not of the graph that the script has there.
TracePointer readTaskRecording(const Lesson& lesson, const LessonTask& task);

} // namespace heddle
