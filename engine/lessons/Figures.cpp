#include "engine/lessons/Figures.h"

#include "engine/analysis/RunAnalysis.h"
#include "engine/base/Error.h"
#include "engine/lessons/Actions.h"
#include "engine/predict/MemoryPeak.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <ranges>

namespace heddle {
namespace {

using FigureText = std::optional<std::string>;

class FigureReader {
public:
    explicit FigureReader(const LessonEvidence& evidence)
        : m_run(evidence.run.get()),
          m_history(evidence.history.get()),
          m_found(evidence.answer ? evidence.answer->node : std::nullopt),
          m_inspected(evidence.inspected.get()),
          m_analysis(evidence.run ? analyse(*evidence.run) : RunAnalysis{}),
          m_before(evidence.baseline ? analyse(*evidence.baseline) : RunAnalysis{}) {}

    /// Throws Error for a name that is no figure.
    FigureText read(const std::string& figure) const {
        const std::size_t space = std::min(figure.find(' '), figure.size());
        const std::string of = figure.substr(std::min(space + 1, figure.size()));
        const std::map<std::string, std::function<FigureText()>> figures{
            {"total", [&] { return median(m_analysis.total); }},
            {"baseline", [&] { return median(m_before.total); }},
            {"difference", [&] { return difference(); }},
            {"critical_path", [&] { return criticalPath(); }},
            {"time", [&] { return timesOf(of) != nullptr ? median(timesOf(of)->duration) : FigureText(); }},
            {"iterations", [&] { return iterations(of); }},
            {"overlap", [&] { return overlap(of, false); }},
            {"early_work", [&] { return overlap(of, true); }},
            {"value", [&] { return firstValue(of); }},
            {"found", [&] { return m_found ? m_found->text : FigureText(); }},
            {"lowest", [&] { return lowest(BufferName(of)); }},
            {"route", [&] { return method(); }},
            {"update_time", [&] { return m_run && m_run->update ? formatTime(m_run->update->time) : FigureText(); }},
            {"peak",
             [&] { return m_run ? formatBytes(graphMemoryPeak(m_run->document, m_run->topology)) : FigureText(); }},
            {"graph_used", [&] { return counter(graphMemory, &MemoryCounters::used); }},
            {"pool_used", [&] { return counter(defaultPool, &MemoryCounters::used); }},
            {"pool_reserved", [&] { return counter(defaultPool, &MemoryCounters::reserved); }},
            {"holders", [&] { return owners(BufferName(of)); }}};
        const auto found = figures.find(figure.substr(0, space));
        if (found == figures.end()) {
            throw Error(fmt::format("there is no figure {{{}}}; the figures are: {}", figure,
                                    fmt::join(figures | std::views::keys, ", ")));
        }
        return found->second();
    }

private:
    static FigureText median(const std::optional<Spread>& spread) {
        return spread ? formatTime(spread->median) : FigureText();
    }

    std::optional<NodeIndex> indexOf(const std::string& node) const {
        return m_run != nullptr ? m_run->topology.indexOf(NodeName(node)) : std::nullopt;
    }

    const NodeTimes* timesOf(const std::string& node) const {
        return indexOf(node) ? m_analysis.timesOf(*indexOf(node)) : nullptr;
    }

    FigureText difference() const {
        const auto difference = compareWithBaseline(m_analysis, m_before);
        return difference ? describe(*difference) : FigureText();
    }

    FigureText criticalPath() const {
        std::string path;
        for (const NodeIndex node : m_analysis.criticalPath) {
            path += (path.empty() ? "" : " → ") + m_run->topology.node(node).name.text;
        }
        return path.empty() ? FigureText() : path;
    }

    FigureText iterations(const std::string& node) const {
        if (!indexOf(node) || !m_analysis.medianLaunch) {
            return std::nullopt;
        }
        return counted(timesOf(node) != nullptr ? timesOf(node)->iterations : 0, "time");
    }

    FigureText overlap(const std::string& consumer, bool workAlone) const {
        const Overlap* found = indexOf(consumer) ? m_analysis.overlapInto(*indexOf(consumer)) : nullptr;
        if (found == nullptr || (workAlone && !found->work)) {
            return std::nullopt;
        }
        return formatTime(workAlone ? *found->work : found->overlap);
    }

    FigureText firstValue(const std::string& buffer) const {
        const BufferContents* contents = m_run != nullptr ? m_run->find(BufferName(buffer)) : nullptr;
        if (contents == nullptr || contents->bytes.empty()) {
            return std::nullopt;
        }
        return fmt::format("{:g}", toDouble(decodeElement(contents->bytes.data(), contents->type)));
    }

    FigureText lowest(const BufferName& tensor) const {
        if (m_inspected == nullptr) {
            return std::nullopt;
        }
        const auto found = std::ranges::find(m_inspected->after, tensor, &BufferContents::name);
        return found != m_inspected->after.end() ? fmt::format("{:g}", found->range.lowest) : FigureText();
    }

    FigureText method() const {
        constexpr std::array methods{"needed no update", "had one node updated", "took a graph update",
                                     "was instantiated"};
        if (m_run == nullptr || !m_run->update) {
            return std::nullopt;
        }
        const Updated& update = *m_run->update;
        return update.method == UpdateMethod::Node && update.nodesUpdated != 1
                   ? fmt::format("had {} updated", counted(update.nodesUpdated, "node"))
                   : methods.at(static_cast<std::size_t>(update.method));
    }

    FigureText counter(SourceId source, Bytes MemoryCounters::* which) const {
        if (m_history == nullptr || !m_history->sources().contains(source)) {
            return std::nullopt;
        }
        const auto& samples = m_history->sources().at(source).samples;
        return formatBytes(samples.empty() ? Bytes{} : samples.back().counters.*which);
    }

    /// "the graph and the executable graph", or "nothing".
    FigureText owners(const BufferName& buffer) const {
        if (m_history == nullptr) {
            return std::nullopt;
        }
        std::set<OwnerKind> kinds;
        for (const auto& [id, attachment] : m_history->attachments()) {
            if (std::ranges::count(attachment.made.buffers, buffer) > 0) {
                for (const OwnerId owner : m_history->ownersOf(id)) {
                    kinds.insert(m_history->owners().at(owner).made.kind);
                }
            }
        }
        std::string text;
        for (const OwnerKind kind : kinds) {
            text += fmt::format("{}the {}", text.empty() ? "" : kind == *kinds.rbegin() ? " and " : ", ", spell(kind));
        }
        return text.empty() ? "nothing" : text;
    }

    const Run* m_run;
    const History* m_history;
    std::optional<NodeName> m_found;
    const NodeInspected* m_inspected;
    RunAnalysis m_analysis;
    RunAnalysis m_before;
};

} // namespace

void LessonEvidence::takeAftermath(const TracePointer& recording) {
    const RunPointer recorded = latestRun(recording);
    history = std::make_shared<const History>(historyFrom(recording->journalEntries));
    answer = recorded->answer;
    inspected = recorded->inspected ? std::shared_ptr<const NodeInspected>(recorded, &*recorded->inspected) : nullptr;
}

FilledText fillFigures(std::string_view text, const LessonEvidence& evidence) {
    const FigureReader reader(evidence);
    FilledText filled;
    for (std::size_t open = text.find('{'); open != std::string_view::npos; open = text.find('{')) {
        const std::size_t close = text.find('}', open);
        if (close == std::string_view::npos) {
            throw Error("a figure's brace is not closed");
        }
        const std::string figure(text.substr(open + 1, close - open - 1));
        const FigureText value = reader.read(figure);
        if (!value) {
            filled.missing.push_back(figure);
        }
        filled.text +=
            fmt::format("{}{}{}{}", text.substr(0, open), figureMark, value.value_or("not measured"), figureMark);
        text.remove_prefix(close + 1);
    }
    filled.text += text;
    return filled;
}

} // namespace heddle
