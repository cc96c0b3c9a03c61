#include "app/cli/Input.h"
#include "app/cli/Job.h"
#include "app/cli/Outputs.h"
#include "app/cli/Terminal.h"
#include "engine/base/Files.h"
#include "engine/formats/heddle/DocumentFile.h"
#include "engine/formats/hrec/RecordingFile.h"
#include "engine/formats/hrec/RunCollector.h"
#include "engine/lessons/Actions.h"
#include "engine/lessons/Figures.h"

#include <fmt/format.h>

#include <thread>

namespace heddle::cli {
namespace {

constexpr std::chrono::seconds lessonTaskLimit{60};
/// Long enough for an idle workspace to release old attachments, and for the driver to run the destructors.
constexpr std::chrono::milliseconds lessonPause{350};

/// So that the lesson's rules work where there is no toolkit.
void cacheLessonFacts(const std::filesystem::path& folder) {
    const std::string file = (folder / lessonDocumentName).string();
    Document document = readDocument(readFile(file), file);
    if (document.currentFacts() == nullptr) {
        refreshFacts(document, {.file = file});
        if (document.currentFacts() != nullptr) {
            writeOutput(file, writeDocument(document));
        }
    }
}

/// Does a lesson's tasks in one GPU process, as a learner's window would.
class LessonRecorder {
public:
    explicit LessonRecorder(std::uint32_t launches) : m_launches(launches) {}

    void edit(const LessonTask& task) {
        if (m_isHolding) {
            act(task, LessonAction::Apply);
        }
    }

    std::string record(const LessonTask& task) {
        act(task, *task.action);
        return writeRecording({m_trace, &m_run}, {}, m_gpu.journalEntries());
    }

private:
    void act(const LessonTask& task, LessonAction action) {
        if (const auto step = stepFor(action, ExecutableId{1}, historyFrom(m_gpu.journalEntries()))) {
            ask(StepRequest{*step});
        } else if (asksSnapshot(action)) {
            askSnapshot(task);
        } else {
            send(task.document, action);
        }
        m_isHolding = action == LessonAction::Hold || (m_isHolding && action != LessonAction::LetGo);
        if (action == LessonAction::Apply || action == LessonAction::LetGo) {
            std::this_thread::sleep_for(lessonPause);
            ask(DeviceRequest{});
        }
    }

    void send(const Document& document, LessonAction action) {
        RunOptions options{.plain = action == LessonAction::RunOnStreams,
                           .launches = m_launches,
                           .timeoutSeconds = lessonTaskLimit.count()};
        if (action == LessonAction::Capture || options.plain) {
            options.streams = document.streamPrograms.front().name.text;
        }
        const Job job = jobOf(document, options);
        if (const auto fault = std::ranges::find_if(job.findings, &ListedFinding::preventsRun);
            fault != job.findings.end()) {
            throw CommandError(Exit::Failed, fault->message);
        }
        if (action == LessonAction::Apply) {
            ask(ApplyRequest{std::get<RunRequest>(job.request)});
            return;
        }
        if (const auto failure = perform(job, options, m_gpu, m_collector)) {
            throw CommandError(Exit::Failed, failure->message);
        }
        m_trace = share(m_collector.take());
        m_run = *latestRun(m_trace);
    }

    /// As the Snapshot panel does, it runs to the node of an answer that names a tensor.
    void askSnapshot(const LessonTask& task) {
        const auto state = std::get<RunRequest>(jobOf(task.document, {}).request);
        std::optional<NodeName> node = task.node;
        if (task.action == LessonAction::FirstNan) {
            m_run.answer = answerTo<DebugAnswer>({state, Question::FirstNan});
            node = m_run.answer->buffer ? m_run.answer->node : std::nullopt;
        }
        if (node) {
            m_run.inspected = answerTo<NodeInspected>({state, Question::Inspect, *node});
        }
    }

    template <class Answer>
    Answer answerTo(const DebugRequest& request) {
        for (Event& event : ask(request)) {
            if (auto* answer = std::get_if<Answer>(&event)) {
                return std::move(*answer);
            }
        }
        throw CommandError(Exit::Failed, "The GPU process gave no answer.");
    }

    std::vector<Event> ask(const Request& request) {
        auto [events, failure] = m_gpu.ask(request, lessonTaskLimit);
        if (failure) {
            throw CommandError(Exit::Failed, failure->message);
        }
        return std::move(events);
    }

    std::uint32_t m_launches;
    GpuClient m_gpu{Machine()};
    RunCollector m_collector;
    TracePointer m_trace;
    /// The latest, with the answers that have come since.
    Run m_run;
    bool m_isHolding = false;
};

/// Writes nothing unless every task succeeds, so that a lesson never mixes recordings from different processes.
void recordLesson(const Lesson& lesson, std::uint32_t launches, const Paths& inputs) {
    LessonRecorder recorder(launches);
    std::map<std::filesystem::path, std::string> files;
    for (const LessonStep& step : lesson.steps) {
        try {
            for (const LessonTask& task : step.tasks) {
                if (task.action) {
                    files[lesson.cover.folder / task.recording] = recorder.record(task);
                } else {
                    recorder.edit(task);
                }
            }
        } catch (const CommandError& error) {
            throw CommandError(error.status(),
                               fmt::format("{}, step {}: {}", lesson.cover.title, step.id, error.what()));
        }
    }
    for (const auto& [file, bytes] : files) {
        std::error_code error;
        if (std::filesystem::create_directories(file.parent_path(), error); error) {
            throw OutputError(file, error.message());
        }
        writeOutput(file, bytes, inputs);
    }
}

/// Prints each step's result as a learner with no GPU would read it. False if anything is missing.
bool reviewLesson(const Lesson& lesson) {
    std::vector<std::string> problems;
    if (!lesson.recording && lesson.start.hasCode() && lesson.start.currentFacts() == nullptr) {
        problems.push_back(fmt::format("{} lacks the facts of its kernels", lessonDocumentName));
    }
    LessonEvidence evidence{lesson.recording ? runOf(lesson.recording, busiestGraph(*lesson.recording)) : nullptr};
    std::string text;
    for (const LessonStep& step : lesson.steps) {
        for (const LessonTask& task : step.tasks) {
            try {
                if (task.action) {
                    const TracePointer recording = readTaskRecording(lesson, task);
                    evidence = {latestRun(recording), makesRun(*task.action) ? evidence.run : evidence.baseline};
                    evidence.takeAftermath(recording);
                }
            } catch (const Error& error) {
                problems.emplace_back(error.what());
                evidence = {};
            }
        }
        FilledText result = fillFigures(step.result, evidence);
        std::erase(result.text, figureMark);
        text += wrapped(step.title, 2, 2) + wrapped(result.text, 4, 4);
        if (evidence.run && !result.missing.empty()) {
            problems.push_back(
                fmt::format("the recording of step {} does not give {}", step.id, fmt::join(result.missing, ", ")));
        }
    }
    printResult(lesson.cover.title + (evidence.run ? ", recorded on " + evidence.run->device.name : "") + '\n' + text);
    for (const std::string& problem : problems) {
        printMessage("heddle: " + problem);
    }
    return problems.empty();
}

} // namespace

Exit lessonCommand(const LessonOptions& options) {
    requireFolderName(options.output.value_or(""), "-o");
    bool isWhole = true;
    for (const std::string& path : options.folders) {
        Lesson lesson = readLesson(path);
        if (options.record && !lesson.recording) {
            cacheLessonFacts(lesson.cover.folder);
            lesson = readLesson(path);
        }
        const Paths inputs{lesson.startFile, lesson.cover.folder / lessonScriptName};
        if (options.output) {
            lesson.cover.folder = *options.output / std::filesystem::canonical(lesson.cover.folder / ".").filename();
        }
        if (options.record) {
            recordLesson(lesson, options.launches, inputs);
        }
        isWhole = reviewLesson(lesson) && isWhole;
    }
    return isWhole ? Exit::Fine : Exit::Failed;
}

} // namespace heddle::cli
