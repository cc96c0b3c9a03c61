#include "engine/lessons/Lesson.h"

#include "engine/base/Files.h"
#include "engine/formats/heddle/DocumentFile.h"
#include "engine/formats/heddle/Values.h"
#include "engine/formats/hrec/RecordingFile.h"
#include "engine/lessons/Figures.h"
#include "engine/lessons/Match.h"
#include "engine/lessons/ScriptEdits.h"
#include "engine/predict/Capture.h"

#include <algorithm>
#include <set>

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

LessonQuestion readQuestion(const Cursor& at) {
    LessonQuestion question{readRequired<std::string>(at, "text"),
                            readRequired<std::vector<std::string>>(at, "choices")};
    const auto answer = readRequired<std::uint64_t>(at, "answer");
    if (answer == 0 || answer > question.choices.size()) {
        at.required("answer").expected(fmt::format("the number of a choice, from 1 to {}", question.choices.size()));
    }
    question.answer = answer - 1;
    at.rejectOtherKeys();
    return question;
}

LessonSpot readSpot(const Cursor& at, const Graph& graph) {
    LessonSpot spot;
    readOptional(at, "node", spot.node);
    readOptional(at, "edge", spot.edge);
    readOptional(at, "panel", spot.panel);
    readOptional(at, "controls", spot.controls);
    at.rejectOtherKeys();
    if (!spot.edge.empty() && spot.edge.size() != 2) {
        at.required("edge").expected("the two ends of an edge");
    }
    for (const NodeName& name : spot.node ? std::vector{*spot.node} : spot.edge) {
        if (graph.find(name) == nullptr) {
            at.fail(fmt::format("at this point of the lesson no node is called \"{}\"", name.text));
        }
    }
    return spot;
}

/// Reads the steps in order, and carries the document through their edits.
class StepReader {
public:
    explicit StepReader(const std::filesystem::path& file) {
        const std::string text = readFile(file);
        adopt(readDocument(text, file.string()));
        m_json = parseJson(text, file.string());
        if (!m_document.build.files.empty() || std::ranges::any_of(m_document.buffers, [](const Buffer& buffer) {
                return !buffer.file.empty() || !buffer.reference.empty();
            })) {
            throw FileError(file.string(), "a lesson's document holds its own source and patterns, and links no file");
        }
    }

    const Document& document() const { return m_document; }

    LessonStep read(const Cursor& at) {
        LessonStep step{readId(at.required("id")), readRequired<std::string>(at, "title"),
                        readRequired<std::string>(at, "text")};
        if (const auto question = at.optional("question")) {
            step.question = readQuestion(*question);
        }
        int actions = 0;
        at.forEach("tasks", [&](const Cursor& item) {
            LessonTask& task = step.tasks.emplace_back(readTask(item));
            if (task.action) {
                ++actions;
                task.recording = std::filesystem::path("recordings") /
                                 (actions == 1 ? step.id + ".hrec" : fmt::format("{}.{}.hrec", step.id, actions));
            }
        });
        if (step.tasks.empty()) {
            at.fail("a step needs at least one task");
        }
        step.result = readRequired<std::string>(at, "result");
        try {
            // This refuses a figure that does not exist.
            fillFigures(step.result, {});
        } catch (const Error& error) {
            at.required("result").fail(error.what());
        }
        readOptional(at, "panel", step.panel);
        readOptional(at, "compare", step.compares);
        at.rejectOtherKeys();
        return step;
    }

private:
    /// It becomes part of a file's name.
    std::string readId(const Cursor& at) {
        auto id = readAs<std::string>(at);
        if (id.empty() || id.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-") != std::string::npos ||
            !m_ids.insert(id).second) {
            at.expected("small letters, digits and hyphens, unlike those of any other step");
        }
        return id;
    }

    /// Beside a stream program, the canvas shows the last graph that it could be captured as.
    void adopt(Document document) {
        if (!document.streamPrograms.empty()) {
            CapturePrediction prediction = predictCapture(document.streamPrograms.front());
            document.graphs.front() =
                prediction.problems.empty() ? std::move(prediction.graph) : m_document.graphs.front();
        }
        m_document = std::move(document);
    }

    LessonTask readTask(const Cursor& at) {
        LessonTask task{readRequired<std::string>(at, "text")};
        if (const auto spot = at.optional("point")) {
            task.spot = readSpot(*spot, m_document.graphs.front());
        }
        readOptional(at, "do", task.action);
        if (task.action.has_value() == at->contains("edits")) {
            at.fail(R"(a task has either "do" or "edits")");
        }
        if (task.action) {
            requirePossible(at, *task.action);
        } else {
            applyEdits(at);
        }
        at.rejectOtherKeys();
        task.document = m_document;
        return task;
    }

    void requirePossible(const Cursor& at, LessonAction action) {
        if (!std::exchange(m_hasRun, true) && !makesRun(action)) {
            at.fail("a lesson's first action is a run, since a recording needs one");
        }
        if (makesRun(action) && action != LessonAction::Run && m_document.streamPrograms.empty()) {
            at.fail(fmt::format("{} needs a stream program in the document", spell(action)));
        }
    }

    void applyEdits(const Cursor& at) {
        const Document before = m_document;
        at.forEach("edits", [&](const Cursor& edit) { applyScriptEdit(edit, m_json); });
        try {
            adopt(readDocument(m_json.dump(), "the edited document"));
        } catch (const FileError& error) {
            at.required("edits").fail(error.what());
        }
        if (departures(m_document, before, before.graphs.front()).empty()) {
            at.required("edits").fail("these edits change nothing that could be checked");
        }
    }

    nlohmann::json m_json;
    Document m_document;
    std::set<std::string> m_ids;
    bool m_hasRun = false;
};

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
        StepReader reader(cover.folder / lessonDocumentName);
        Lesson lesson{std::move(cover), reader.document()};
        root.forEach("steps", [&](const Cursor& item) { lesson.steps.push_back(reader.read(item)); });
        if (lesson.steps.empty()) {
            root.fail("a lesson needs at least one step");
        }
        readOptional(root, "takeaways", lesson.takeaways);
        root.rejectOtherKeys();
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
