#include "engine/lessons/Lesson.h"

#include "engine/base/Files.h"
#include "engine/formats/heddle/Values.h"
#include "engine/formats/hrec/RecordingFile.h"
#include "engine/lessons/Match.h"
#include "engine/lessons/StepReader.h"

#include <algorithm>

namespace heddle {
namespace {

constexpr int lessonFormat = 1;

std::filesystem::path lessonFolder(const std::filesystem::path& path) {
    return path.filename() == lessonScriptName ? path.parent_path() : path;
}

/// Calls `read` with the root of the script, and gives its complaints their line.
template <class Read>
auto withScript(const std::filesystem::path& folder, const Read& read) {
    const std::string file = (folder / lessonScriptName).string();
    const std::string text = readFile(file);
    const nlohmann::json tree = parseJson(text, file);
    try {
        const Cursor root(tree);
        if (const Cursor version = root.required("lesson"); *version != lessonFormat) {
            version.fail(fmt::format("the lesson has format version {}, and this Heddle reads version {}",
                                     version->dump(), lessonFormat));
        }
        return read(root, LessonCover{folder, readRequired<std::string>(root, "title"),
                                      readRequired<std::string>(root, "summary")});
    } catch (const PathError& error) {
        throw FileError(file, lineOf(text, error.path), error.what());
    }
}

/// Those called "program" come first.
std::vector<LessonProgram> readPrograms(const std::filesystem::path& folder) {
    std::vector<LessonProgram> programs;
    std::error_code unlisted;
    for (const auto& entry : std::filesystem::directory_iterator(folder, unlisted)) {
        if (const auto extension = entry.path().extension(); extension == ".cu" || extension == ".py") {
            programs.push_back({entry.path().filename().string(), readLessonText(entry.path())});
        }
    }
    std::ranges::sort(programs, {}, [](const LessonProgram& program) {
        return std::pair(!program.name.starts_with("program."), program.name);
    });
    return programs;
}

/// The task whose run is the latest once `task` is done.
const LessonTask& runBehind(const Lesson& lesson, const LessonTask& task) {
    const LessonTask* latest = &task;
    for (const LessonStep& step : lesson.steps) {
        for (const LessonTask& each : step.tasks) {
            latest = each.action && makesRun(*each.action) ? &each : latest;
            if (&each == &task) {
                return *latest;
            }
        }
    }
    throw Error("The task is not one of this lesson's.");
}

} // namespace

bool isLesson(const std::filesystem::path& path) {
    std::error_code ignored;
    return std::filesystem::is_regular_file(lessonFolder(path) / lessonScriptName, ignored);
}

LessonCover readLessonCover(const std::filesystem::path& path) {
    return withScript(lessonFolder(path), [](const Cursor& /*root*/, LessonCover cover) { return cover; });
}

Lesson readLesson(const std::filesystem::path& path) {
    return withScript(lessonFolder(path), [](const Cursor& root, LessonCover cover) {
        StepReader reader(cover.folder);
        Lesson lesson{std::move(cover), reader.startFile(), reader.recording(), reader.document()};
        root.forEach("steps", [&](const Cursor& item) { lesson.steps.push_back(reader.read(item)); });
        if (lesson.steps.empty()) {
            root.fail("a lesson needs at least one step");
        }
        readOptional(root, "takeaways", lesson.takeaways);
        root.rejectOtherKeys();
        lesson.programs = readPrograms(lesson.cover.folder);
        return lesson;
    });
}

TracePointer readTaskRecording(const Lesson& lesson, const LessonTask& task) {
    const std::string file = (lesson.cover.folder / task.recording).string();
    TracePointer recording = readRecording(readFile(file), file);
    if (!recording->warnings.empty() || recording->runs.empty()) {
        throw FileError(file, recording->warnings.empty() ? "this holds no run" : recording->warnings.front());
    }
    const LessonTask& ran = runBehind(lesson, task);
    const Run& run = recording->runs.back();
    if (!isRunOf(run, ran.document, ran.document.graphs.front()) ||
        (run.started.mode == LaunchMode::Streams) != (ran.action == LessonAction::RunOnStreams)) {
        throw FileError(file, "this is the recording of another graph; record the lesson again");
    }
    return recording;
}

} // namespace heddle
