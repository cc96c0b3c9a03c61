#include "app/cli/Json.h"

#include "app/cli/Terminal.h"
#include "engine/analysis/BufferChange.h"
#include "engine/analysis/Snapshots.h"
#include "engine/analysis/report/GraphTables.h"
#include "engine/analysis/report/JobTables.h"
#include "engine/analysis/report/MemoryTables.h"
#include "engine/analysis/report/SourceTables.h"
#include "engine/analysis/report/StepTable.h"
#include "engine/analysis/report/TraceTables.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace heddle::cli {
namespace {

using Json = nlohmann::ordered_json;

constexpr std::uint64_t elementsInJson = 16;
constexpr std::size_t maxIdlePeriods = 100;

template <class Range, class Convert>
Json arrayOf(const Range& range, Convert convert) {
    Json array = Json::array();
    for (const auto& item : range) {
        array.push_back(convert(item));
    }
    return array;
}

Json microseconds(std::optional<Nanoseconds> time) {
    return time ? Json(toMicroseconds(*time)) : Json();
}

Json cellJson(const Cell& cell) {
    return std::visit(
        Overloaded{[](std::monostate) { return Json(); }, [](Nanoseconds time) { return microseconds(time); },
                   [](TimeChange change) { return microseconds(change.time); },
                   [](Bytes size) { return Json(size.value); }, [](Fraction part) { return Json(part.value); },
                   [](Identifier id) { return Json(id.value); }, [](const auto& plain) { return Json(plain); }},
        cell.value);
}

/// An object for each row. An inner object is null if all its cells are unknown.
Json tableJson(const ReportTable& table) {
    return arrayOf(table.rows, [&](const ReportTable::Row& row) {
        Json object = Json::object();
        for (std::size_t column = 0; column < table.columns.size(); ++column) {
            const std::string& key = table.columns[column].key;
            if (const std::size_t slash = key.find('/'); slash != std::string::npos) {
                object[key.substr(0, slash)][key.substr(slash + 1)] = cellJson(row.cells[column]);
            } else if (!key.empty()) {
                object[key] = cellJson(row.cells[column]);
            }
        }
        for (Json& inner : object) {
            inner = inner.is_object() && std::ranges::all_of(inner, &Json::is_null) ? Json() : inner;
        }
        return object;
    });
}

std::string dump(const Json& json) {
    const std::string text = json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
    // A name keeps, as an escape, a character that the terminal is not sent.
    return printableLines(text) == text ? text : json.dump(2, ' ', true, Json::error_handler_t::replace);
}

Json namesJson(const std::vector<NodeName>& names) {
    return arrayOf(names, [](const NodeName& name) { return name.text; });
}

Json spreadJson(const std::optional<Spread>& spread) {
    if (!spread) {
        return nullptr;
    }
    return {{"median_us", microseconds(spread->median)},
            {"p5_us", microseconds(spread->low)},
            {"p95_us", microseconds(spread->high)},
            {"launches", spread->samples}};
}

Json reasonsJson(const std::vector<Reason>& reasons) {
    return arrayOf(reasons, [](const Reason& reason) {
        return Json{{"route", spell(reason.method)}, {"nodes", namesJson(reason.nodes)}, {"message", reason.message}};
    });
}

Json differenceJson(const Difference& difference) {
    const auto fieldJson = [](const FieldChange& change) {
        return Json{{"field", change.field}, {"old", change.before}, {"new", change.after}};
    };
    return {{"change", spell(difference.mark)},
            {"aspect", spell(difference.aspect)},
            {"title", difference.title},
            {"nodes", namesJson(difference.nodes)},
            {"fields", arrayOf(difference.fields, fieldJson)}};
}

Json referenceJson(const BufferContents& contents, const Run& run) {
    const Buffer* buffer = run.document.find(contents.name);
    if (!contents.reference || buffer == nullptr) {
        return nullptr;
    }
    const ReferenceCheck& check = *contents.reference;
    return {{"file", buffer->reference},       {"tolerance", toDouble(buffer->tolerance)},
            {"agrees", check.mismatches == 0}, {"mismatches", check.mismatches},
            {"worst_index", check.worstIndex}, {"worst_error", check.worstError},
            {"actual", check.actual},          {"expected", check.expected}};
}

Json bufferJson(const BufferContents& buffer, const Run& run, const Run* baseline) {
    Json first = Json::array();
    for (std::uint64_t index = 0; index < std::min(heldElements(buffer), elementsInJson); ++index) {
        std::visit([&](auto value) { first.push_back(value); }, elementOf(buffer, index).value);
    }
    const auto statistic = [&](double value) { return buffer.notFinite < buffer.count ? Json(value) : Json(); };
    const BufferChange change = baseline ? changeOf(buffer, *baseline) : BufferChange::Absent;
    return {{"id", buffer.name.text},
            {"type", spell(buffer.type)},
            {"count", buffer.count},
            {"min", statistic(buffer.range.lowest)},
            {"max", statistic(buffer.range.highest)},
            {"mean", statistic(buffer.mean)},
            {"not_finite", buffer.notFinite},
            {"hash", fmt::format("{:016x}", buffer.hash)},
            {"first", std::move(first)},
            {"reference", referenceJson(buffer, run)},
            {"changed", change == BufferChange::Absent ? Json() : Json(change == BufferChange::Changed)}};
}

Json updateJson(const std::optional<Updated>& update) {
    if (!update) {
        return nullptr;
    }
    return {{"route", spell(update->method)},
            {"planned", spell(update->planned)},
            {"reasons", reasonsJson(update->reasons)},
            {"nodes_set", update->nodesUpdated},
            {"time_us", microseconds(update->time)}};
}

Json baselineJson(const std::optional<BaselineDifference>& difference) {
    if (!difference) {
        return nullptr;
    }
    return {{"median_us", microseconds(difference->baseline)},
            {"difference_us", microseconds(difference->difference)},
            {"percent", difference->fraction * 100},
            {"within_spread", difference->withinSpread}};
}

Json runJson(const Report& report) {
    const Run& run = *report.run;
    const RunAnalysis& analysis = report.analysis;
    return {{"critical_path",
             arrayOf(analysis.criticalPath, [&](NodeIndex node) { return run.topology.node(node).name.text; })},
            {"overlaps", tableJson(overlapTable(run, analysis.overlaps))},
            {"device", run.device.name},
            {"launch", report.launch ? Json(*report.launch) : Json()},
            {"traced_total", spreadJson(analysis.tracedTotal)},
            {"launch_busy_us", analysis.medianLaunch ? microseconds(analysis.busy) : Json()},
            {"node_times", tableJson(nodeTable(report))}};
}

Json replayJson(const Run& run) {
    if (!run.replay) {
        return nullptr;
    }
    const auto differenceJson = [](const TensorDifference& each) {
        return Json{{"buffer", each.buffer.text},
                    {"mismatches", each.check.mismatches},
                    {"worst_index", each.check.worstIndex},
                    {"worst_error", each.check.worstError}};
    };
    return {{"verdict", spell(run.replay->verdict)},
            {"edited", run.replay->isEdited},
            {"message", describe(*run.replay, run.document).front()},
            {"changed_bytes", run.replay->changed.value},
            {"differences", arrayOf(run.replay->differences, differenceJson)},
            {"bytes_elsewhere", run.replay->elsewhere.value},
            {"poisoned", run.replay->poisoned}};
}

Json savedNodeJson(const Document& document, const std::optional<NodeName>& name) {
    const Node* node = name ? document.graphs.front().find(*name) : nullptr;
    const SourceLine* line = node != nullptr ? sourceOf(document, *node) : nullptr;
    const std::string called = node != nullptr ? operatorOf(document, *node) : "";
    return {{"node", node != nullptr ? Json(node->name.text) : Json()},
            {"source", line == nullptr ? Json()
                                       : Json{{"file", line->file},
                                              {"line", line->line},
                                              {"function", line->function},
                                              {"operator", called.empty() ? Json() : Json(called)},
                                              {"text", line->text}}}};
}

Json designedRunJson(const Report& report) {
    const Run& run = *report.run;
    return {
        {"mode", run.started.mode == LaunchMode::Graph ? "graph" : "streams"},
        {"complete", run.complete && report.trace->warnings.empty()},
        {"warnings", report.trace->warnings},
        {"dropped_records", run.droppedRecords},
        {"total", spreadJson(report.analysis.total)},
        {"update", updateJson(run.update)},
        {"snapshot", replayJson(run)},
        {"baseline", baselineJson(report.difference)},
        {"buffers", arrayOf(run.buffers,
                            [&](const BufferContents& each) { return bufferJson(each, run, report.baseline.get()); })},
        {"log", arrayOf(run.log, [](const Logged& entry) { return entry.text; })}};
}

Json stepsJson(const std::optional<Steps>& steps) {
    if (!steps) {
        return nullptr;
    }
    const std::optional<StepWork>& work = steps->work;
    return {{"count", steps->count},
            {"warm_up", steps->warmUp},
            {"interrupted", steps->interrupted},
            {"start_us", microseconds(steps->start)},
            {"graph_launches", steps->launchesInStep},
            {"median_us", microseconds(steps->median.length())},
            {"gpu_busy_us", work ? microseconds(work->busy()) : Json()},
            {"profiler_us", microseconds(steps->profiler())},
            {"median_without_profiler_us", microseconds(steps->withoutProfiler.median)},
            {"eager_kernels", work ? Json(work->kernelCount) : Json()},
            {"copies", work ? Json(work->copyCount) : Json()},
            {"waits", work ? Json(steps->waitCount) : Json()},
            {"waiting_us", work ? microseconds(steps->waiting) : Json()},
            {"parts", tableJson(stepTable(steps))}};
}

Json poolJson(const Report& report) {
    if (!report.tensors || report.tensors->pool().nodes.empty()) {
        return nullptr;
    }
    const PoolProfile& pool = report.tensors->pool();
    const NodeIndex peak = pool.nodes[pool.peak];
    return {{"peak_bytes", pool.used[pool.peak].value},
            {"peak_node", report.run->topology.node(peak).name.text},
            {"reserved_bytes", pool.reserved.value},
            {"alive_at_peak", tableJson(aliveTable(*report.trace, report.run->graph, *report.tensors, peak))}};
}

Json programJson(const Report& report) {
    const Trace& trace = *report.trace;
    const ReportTable graphRows = graphTable(report);
    const Json graphMemory = tableJson(graphMemoryTable(trace, report.memory));
    Json graphs = tableJson(graphRows);
    for (std::size_t row = 0; row < graphs.size(); ++row) {
        graphs[row].update(graphMemory[std::get<Ref<ObservedGraph>>(graphRows.rows[row].subject).index]);
    }
    const auto processJson = [](const ObservedProcess& process) {
        return Json{{"id", process.id}, {"command", process.command}};
    };
    constexpr std::size_t maxCollectives = 1000;
    const JobTimes job = jobTimesOf(trace);
    return {{"spans_outside_graphs", report.spans.outsideGraphs},
            {"ambiguous_spans", trace.ambiguous.size()},
            {"processes", arrayOf(trace.processes, processJson)},
            {"ranks", tableJson(rankTable(job))},
            {"collectives", tableJson(collectiveTable(trace, job, maxCollectives))},
            {"straggler", job.straggler ? Json(*job.straggler) : Json()},
            {"steps", stepsJson(report.steps)},
            {"graphs", std::move(graphs)},
            {"kernel_totals", tableJson(kernelTable(trace, totalsByKernel(trace)))},
            {"graph_kernel_totals", tableJson(kernelTable(trace, report.kernels))},
            {"sources", tableJson(sourceTable(*report.run, report.analysis, SourceGrouping::Function))},
            {"private_pool", poolJson(report)},
            {"graph_gaps_us", report.times ? microseconds(report.kernels.gaps) : Json()},
            {"idle",
             {{"causes", tableJson(idleCauseTable(trace, report.idle))},
              {"longest", tableJson(idlePeriodTable(trace, report.idle, maxIdlePeriods))}}},
            {"memory",
             {{"processes", tableJson(processMemoryTable(trace, report.memory))},
              {"shared", tableJson(sharedMemoryTable(trace, report.memory))},
              {"devices", tableJson(deviceMemoryTable(report.memory))}}},
            {"warnings", trace.warnings},
            {"limits", trace.limits}};
}

} // namespace

std::string jsonOf(const Counts& counts, const TracePointer& trace) {
    Json kinds = Json::object();
    for (const auto& [kind, count] : counts.kinds) {
        kinds[std::string(spell(kind))] = count;
    }
    return dump({{"source", counts.source},
                 {"graphs", counts.graphs},
                 {"nodes", counts.nodes},
                 {"edges", counts.edges},
                 {"programmatic_edges", counts.programmaticEdges},
                 {"kinds", std::move(kinds)},
                 {"folded_nodes", counts.topLevelCards},
                 {"runs", counts.runs},
                 {"launches", counts.launches},
                 {"kernels", counts.kernels},
                 {"memcpys", counts.memcpys},
                 {"memsets", counts.memsets},
                 {"kernel_time_us", microseconds(counts.kernelTime)},
                 {"ranks", trace ? tableJson(rankTable(jobTimesOf(*trace))) : Json::array()},
                 {"warnings", counts.warnings},
                 {"limits", counts.limits}});
}

std::string jsonOf(const Findings& findings, const std::vector<std::string>& warnings) {
    const auto momentJson = [](const Moment& moment) {
        return Json{{"label", moment.label}, {"time_us", microseconds(moment.time)}};
    };
    const auto findingJson = [&](const ListedFinding& finding) {
        return Json{{"rule", finding.rule},
                    {"severity", spell(finding.severity)},
                    {"nodes", namesJson(finding.nodes)},
                    {"message", finding.message},
                    {"reason", finding.reason},
                    {"fix", finding.fix.empty() ? Json() : Json(finding.fix)},
                    {"other_fix", finding.otherFix.empty() ? Json() : Json(finding.otherFix)},
                    {"dismissed", finding.dismissal ? Json(*finding.dismissal) : Json()},
                    {"graph", finding.graph.text.empty() ? Json() : Json(finding.graph.text)},
                    {"moments", arrayOf(finding.moments, momentJson)},
                    {"file", finding.file.empty() ? Json() : Json(finding.file)},
                    {"line", finding.line == 0 ? Json() : Json(finding.line)}};
    };
    return dump({{"findings", arrayOf(findings, findingJson)}, {"warnings", warnings}});
}

std::string jsonOf(const Plan& plan, const Comparison& comparison, const std::vector<std::string>& unknown) {
    return dump({{"route", spell(plan.method)},
                 {"reasons", reasonsJson(plan.reasons)},
                 {"differences", arrayOf(comparison.differences, differenceJson)},
                 {"same_shape_different_order", comparison.sameShapeInAnotherOrder()},
                 {"unknown", unknown}});
}

std::string jsonOf(const Report& report, const Answers& answers) {
    Json json{{"graph", report.run->topology.graph().name.text},
              {"gpu_busy_us", microseconds(report.busy)},
              {"matched_spans", report.spans.matched},
              {"unmatched_spans", report.spans.unmatched},
              {"graph_memory_peak_bytes", report.memoryPeak.value},
              {"critical_path", Json::array()},
              {"overlaps", Json::array()}};
    if (report.trace) {
        json.update(runJson(report));
        json.update(report.trace->knowsTimeBetweenLaunches() ? programJson(report) : designedRunJson(report));
    }
    if (answers.compared) {
        json["comparison"] = {{"file", answers.compared->file},
                              {"graph", answers.compared->graph.text},
                              {"launch", baselineJson(answers.compared->launch)},
                              {"related", answers.compared->isRelated},
                              {"step", baselineJson(answers.compared->step)},
                              {"by_work", tableJson(answers.compared->byWork)},
                              {"nodes", tableJson(answers.compared->nodes)}};
    }
    json["exceeded"] = answers.exceeded;
    if (answers.whatIf) {
        json["what_if"] = {{"changes", answers.whatIf->changes},
                           {"measured_us", microseconds(answers.whatIf->estimate.measured)},
                           {"estimated_us", microseconds(answers.whatIf->estimate.estimated)},
                           {"caveat", estimateCaveat}};
    }
    return dump(json);
}

std::string jsonOf(const Document& document, const DebugAnswer& answer) {
    Json json = savedNodeJson(document, answer.node);
    json.update({{"buffer", answer.buffer ? Json(answer.buffer->text) : Json()},
                 {"found", answer.isFound},
                 {"message", answer.message}});
    return dump(json);
}

std::string jsonOf(const Document& document, const NodeInspected& inspected) {
    const auto tensorJson = [&](const BufferContents& each) {
        const std::optional<SavedTensor>& saved = document.find(each.name)->saved;
        return Json{
            {"buffer", each.name.text}, {"type", spell(each.type)},    {"inferred", saved && saved->isTypeInferred},
            {"count", each.count},      {"min", each.range.lowest},    {"max", each.range.highest},
            {"mean", each.mean},        {"not_finite", each.notFinite}};
    };
    Json json = savedNodeJson(document, inspected.node);
    json.update({{"before", arrayOf(inspected.before, tensorJson)}, {"after", arrayOf(inspected.after, tensorJson)}});
    return dump(json);
}

std::string jsonOf(const std::string& key, const ReportTable& table) {
    return dump({{key, tableJson(table)}});
}

std::string jsonOf(const std::string& constant, const std::vector<SweepPoint>& points) {
    const auto pointJson = [](const SweepPoint& point) {
        Json json{{"value", std::visit([](auto value) { return Json(value); }, point.value.value)},
                  {"median_us", nullptr},
                  {"p5_us", nullptr},
                  {"p95_us", nullptr},
                  {"launches", 0},
                  {"route", point.method ? Json(spell(*point.method)) : Json()},
                  {"problem", point.problem.empty() ? Json() : Json(point.problem)}};
        if (point.time) {
            json.update(spreadJson(point.time));
        }
        return json;
    };
    return dump({{"constant", constant}, {"points", arrayOf(points, pointJson)}});
}

} // namespace heddle::cli
