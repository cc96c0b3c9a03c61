#include "engine/lessons/StepReader.h"

#include "engine/base/Files.h"
#include "engine/formats/heddle/DocumentFile.h"
#include "engine/formats/heddle/Values.h"
#include "engine/formats/hrec/RecordingFile.h"
#include "engine/lessons/Figures.h"
#include "engine/lessons/Match.h"
#include "engine/lessons/ScriptEdits.h"
#include "engine/model/Linker.h"
#include "engine/predict/Capture.h"
#include "engine/predict/Executable.h"

#include <fmt/ranges.h>

#include <algorithm>

namespace heddle {
namespace {

constexpr std::uintmax_t maxLessonTextSize = 256 * 1024;

LessonQuestion readQuestion(const Cursor& at) {
    LessonQuestion question{readRequired<std::string>(at, "text"),
                            readRequired<std::vector<std::string>>(at, "choices")};
    const auto answer = readRequired<std::uint64_t>(at, "answer");
    if (answer == 0 || answer > question.choices.size()) {
        at.required("answer").expected(fmt::format("the number of a choice, from 1 to {}", question.choices.size()));
    }
    question.answer = answer - 1;
    readOptional(at, "hides", question.hides);
    at.rejectOtherKeys();
    return question;
}

std::string readCodeLines(const Cursor& at, std::string_view key) {
    std::vector<std::string> lines;
    readOptional(at, key, lines);
    return fmt::format("{}", fmt::join(lines, "\n"));
}

TaskKind kindOfTask(const Cursor& at) {
    constexpr auto keys = spellings(TaskKind{});
    const auto isThere = [&at](std::string_view key) { return at.optional(key).has_value(); };
    if (std::ranges::count_if(keys, isThere) != 1) {
        at.fail(fmt::format("a task has exactly one of \"{}\"", fmt::join(keys, "\", \"")));
    }
    return static_cast<TaskKind>(std::ranges::find_if(keys, isThere) - keys.begin());
}

} // namespace

std::string readLessonText(const std::filesystem::path& file) {
    std::error_code error;
    if (!is_regular_file(symlink_status(file, error))) {
        throw FileError(file.string(), error ? error.message() : "a lesson shows only regular files, and no links");
    }
    if (file_size(file, error) > maxLessonTextSize) {
        throw FileError(file.string(),
                        fmt::format("a lesson shows no file over {}", formatBytes(Bytes{maxLessonTextSize})));
    }
    try {
        return readExactly(file);
    } catch (const Error& cause) {
        throw FileError(file.string(), cause.what());
    }
}

StepReader::StepReader(const std::filesystem::path& folder) : m_startFile(folder / lessonDocumentName) {
    if (std::error_code absent; !exists(m_startFile, absent) && exists(folder / lessonRecordingName, absent)) {
        m_startFile = folder / lessonRecordingName;
        openRecording();
    } else {
        openDocument();
    }
}

void StepReader::openDocument() {
    const std::string file = m_startFile.string();
    const std::string text = readFile(file);
    adopt(readDocument(text, file));
    m_json = parseJson(text, file);
    if (!m_document.build.files.empty() || std::ranges::any_of(m_document.buffers, [](const Buffer& buffer) {
            return !buffer.file.empty() || !buffer.reference.empty();
        })) {
        throw FileError(file, "a lesson's document holds its own source and patterns, and links no file");
    }
}

void StepReader::openRecording() {
    const std::string file = m_startFile.string();
    m_recording = readRecording(readFile(file), file);
    if (m_recording->hasCode() || m_recording->graphs.empty()) {
        throw FileError(file, "this must be what heddle record wrote for a program that has a graph");
    }
    const Ref<ObservedGraph> busiest = busiestGraph(*m_recording);
    m_document = withOnly(m_recording->document, m_recording->document.graphs.at(busiest ? busiest.index : 0));
}

/// Beside a stream program, the canvas shows the last graph that it could be captured as.
void StepReader::adopt(Document document) {
    if (!document.streamPrograms.empty()) {
        CapturePrediction prediction = predictCapture(document.streamPrograms.front());
        document.graphs.front() = prediction.problems.empty() ? std::move(prediction.graph) : m_document.graphs.front();
    }
    if (document.snapshot) {
        document.linked = Linker(absolute(m_startFile).parent_path()).link(document);
    }
    m_document = std::move(document);
}

LessonStep StepReader::read(const Cursor& at) {
    LessonStep step{.id = readId(at.required("id")),
                    .title = readRequired<std::string>(at, "title"),
                    .text = readRequired<std::string>(at, "text"),
                    .code = readCodeLines(at, "code"),
                    .document = m_document};
    if (const auto question = at.optional("question")) {
        step.question = readQuestion(*question);
    }
    int actions = 0;
    at.forEach("tasks", [&](const Cursor& item) {
        LessonTask& task = step.tasks.emplace_back(readTask(item));
        if (task.action) {
            ++actions;
            task.recording =
                fmt::format("recordings/{}{}.hrec", step.id, actions == 1 ? "" : fmt::format(".{}", actions));
        }
    });
    if (step.tasks.empty() && !step.question) {
        at.fail("a step needs a question or at least one task");
    }
    step.result = readRequired<std::string>(at, "result");
    try {
        // This refuses a figure that does not exist.
        fillFigures(step.result, {});
    } catch (const Error& error) {
        at.required("result").fail(error.what());
    }
    step.resultCode = readCodeLines(at, "result_code");
    if (const auto output = at.optional("output")) {
        step.output = readOutput(*output);
    }
    readOptional(at, "panel", step.panel);
    readOptional(at, "compare", step.compares);
    at.rejectOtherKeys();
    return step;
}

/// It becomes part of a file's name.
std::string StepReader::readId(const Cursor& at) {
    auto id = readAs<std::string>(at);
    if (id.empty() || id.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-") != std::string::npos ||
        !m_ids.insert(id).second) {
        at.expected("small letters, digits and hyphens, unlike those of any other step");
    }
    return id;
}

std::string StepReader::readOutput(const Cursor& at) const {
    const auto name = readAs<std::string>(at);
    if (name.find('/') != std::string::npos) {
        at.expected("the name of a file in the lesson's own folder");
    }
    try {
        return readLessonText(m_startFile.parent_path() / name);
    } catch (const FileError& error) {
        at.fail(error.what());
    }
}

NodeName StepReader::readNode(const Cursor& at) const {
    auto name = readAs<NodeName>(at);
    if (m_document.graphs.front().find(name) == nullptr) {
        at.fail(fmt::format("at this point of the lesson no node is called \"{}\"", name.text));
    }
    return name;
}

LessonSpot StepReader::readSpot(const Cursor& at) const {
    LessonSpot spot;
    if (const auto node = at.optional("node")) {
        spot.node = readNode(*node);
    }
    at.forEach("edge", [&](const Cursor& end) { spot.edge.push_back(readNode(end)); });
    if (!spot.edge.empty() && spot.edge.size() != 2) {
        at.required("edge").expected("the two ends of an edge");
    }
    readOptional(at, "panel", spot.panel);
    readOptional(at, "line", spot.line);
    readOptional(at, "controls", spot.controls);
    at.rejectOtherKeys();
    return spot;
}

LessonTask StepReader::readTask(const Cursor& at) {
    LessonTask task{readRequired<std::string>(at, "text"), kindOfTask(at)};
    const auto spot = at.optional("point");
    if (spot) {
        task.spot = readSpot(*spot);
    }
    if (m_recording && (task.kind == TaskKind::Edit || task.kind == TaskKind::Action)) {
        at.fail("a program's recording cannot be edited or run");
    }
    switch (task.kind) {
    case TaskKind::Edit:
        applyEdits(at);
        break;
    case TaskKind::Action:
        readAction(at, task);
        break;
    case TaskKind::Select:
        task.node = readNode(at.required("select"));
        task.spot.node = spot ? task.spot.node : task.node;
        break;
    case TaskKind::Look:
        task.spot.panel = readRequired<std::string>(at, "look");
        break;
    }
    at.rejectOtherKeys();
    task.document = m_document;
    return task;
}

void StepReader::readAction(const Cursor& at, LessonTask& task) {
    const auto action = readRequired<LessonAction>(at, "do");
    task.action = action;
    if (action == LessonAction::RunTo) {
        task.node = readNode(at.required("node"));
    }
    if (asksSnapshot(action) && !m_document.snapshot) {
        at.fail(fmt::format("{} needs a snapshot as the lesson's document", spell(action)));
    }
    if (!std::exchange(m_hasRun, true) && !makesRun(action)) {
        at.fail("a lesson's first action is a run, since a recording needs one");
    }
    if (makesRun(action) && action != LessonAction::Run && m_document.streamPrograms.empty()) {
        at.fail(fmt::format("{} needs a stream program in the document", spell(action)));
    }
}

void StepReader::applyEdits(const Cursor& at) {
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

} // namespace heddle
