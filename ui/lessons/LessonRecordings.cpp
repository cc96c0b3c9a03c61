#include "ui/lessons/LessonRecordings.h"

#include "engine/base/Error.h"
#include "engine/lessons/Match.h"
#include "engine/predict/Capture.h"
#include "engine/rules/Check.h"

#include <algorithm>

namespace heddle::ui {
namespace {

bool couldRun(const Document& document, const Graph& graph) {
    return (document.streamPrograms.empty() || predictCapture(document.streamPrograms.front()).problems.empty()) &&
           std::ranges::none_of(check(document, Topology(graph)), preventsRun);
}

} // namespace

LessonRecordings::LessonRecordings(const Lesson& lesson) {
    for (const LessonStep& step : lesson.steps) {
        for (const LessonTask& task : step.tasks) {
            try {
                if (task.action) {
                    TracePointer recording = readTaskRecording(lesson, task);
                    m_runs.push_back(latestRun(recording));
                    m_byFile[task.recording] = std::move(recording);
                }
            } catch (const Error& error) {
                m_byFile[task.recording] = error.what();
            }
        }
    }
}

std::string LessonRecordings::device() const {
    return m_runs.empty() ? std::string() : m_runs.front()->device.name;
}

const SourceFacts* LessonRecordings::factsOf(const Document& document) const {
    const auto found =
        std::ranges::find_if(m_runs, [&](const RunPointer& run) { return sameCode(run->document, document); });
    return found != m_runs.end() ? (*found)->document.currentFacts() : nullptr;
}

void LessonRecordings::notePlayed(Played played) {
    if (played.run) {
        std::erase_if(m_played, [&](const Played& earlier) { return earlier.run == played.run; });
        m_played.insert(m_played.begin(), std::move(played));
    }
}

LessonRecordings::Played LessonRecordings::runOf(const Document& document, const Graph& shown, bool looksAhead) const {
    const Graph graph = graphInQuestion(document, shown);
    if (!couldRun(document, graph)) {
        return {};
    }
    const auto fits = [&](const RunPointer& run) {
        return isRunOf(*run, document, graph) && isRunOf(*run, document, shown);
    };
    if (const auto played = std::ranges::find_if(m_played, fits, &Played::run); played != m_played.end()) {
        return *played;
    }
    const auto ahead = looksAhead ? std::ranges::find_if(m_runs, fits) : m_runs.end();
    return {ahead != m_runs.end() ? *ahead : nullptr};
}

std::optional<OffScriptEstimate> LessonRecordings::estimate(const Document& document, const Graph& shown) const {
    const Graph graph = graphInQuestion(document, shown);
    // Of runs that are equally like the graph, the estimate starts from the first: the one that the learner saw last.
    std::vector<RunPointer> runs;
    std::ranges::transform(m_played, std::back_inserter(runs), &Played::run);
    std::ranges::copy_if(m_runs, std::back_inserter(runs),
                         [&](const RunPointer& run) { return std::ranges::count(m_played, run, &Played::run) == 0; });
    return couldRun(document, graph) ? estimateOffScript(document, graph, runs) : std::nullopt;
}

} // namespace heddle::ui
