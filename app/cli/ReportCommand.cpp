#include "app/cli/Input.h"
#include "app/cli/Json.h"
#include "app/cli/Terminal.h"
#include "engine/analysis/report/ComparisonTable.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

namespace heddle::cli {
namespace {

[[noreturn]] void refuseChoice(std::string_view option, std::string_view cause) {
    throw CommandError(Exit::BadInput, fmt::format("{}: {}", option, cause));
}

template <class T>
std::optional<T> wholeNumberIn(std::string_view text) {
    T value{};
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    return error == std::errc{} && end == text.data() + text.size() ? std::optional(value) : std::nullopt;
}

void requireTraced(const Report& report, std::string_view option) {
    if (!report.analysis.medianLaunch) {
        refuseChoice(option, "this needs a traced launch of a graph, and there is none");
    }
}

/// The last run of the executable that kept the GPU busy longest. The baseline is there to be compared with, so it
/// is chosen only if nothing else can be.
Ref<ObservedGraph> busiestRun(const Trace& trace, const std::optional<std::string>& name, const std::string& file) {
    std::map<std::pair<std::uint32_t, ExecutableId>, Nanoseconds> busy;
    std::vector<const Run*> candidates;
    for (const Run& run : trace.runs) {
        busy[{run.started.process, run.started.executable}] += totalsByKernel(trace, run.graph).added;
        if (!name || run.topology.graph().name.text == *name) {
            candidates.push_back(&run);
        }
    }
    if (candidates.empty()) {
        throw FileError(file, fmt::format("no graph called \"{}\" was run", name.value_or("")));
    }
    const auto rank = [&](const Run* run) {
        return std::tuple(run->graph != trace.baseline, busy[{run->started.process, run->started.executable}],
                          run->graph);
    };
    return std::ranges::max(candidates, {}, rank)->graph;
}

/// Without a name, a program's graph is the one that is most `like` another, or else the busiest.
Ref<ObservedGraph> graphToDetail(const Trace& trace, const std::optional<std::string>& name, const std::string& file,
                                 const Topology* like = nullptr) {
    if (!trace.runs.empty()) {
        return busiestRun(trace, name, file);
    }
    if (name) {
        return {static_cast<std::uint32_t>(pickTracedGraph(trace, name, file))};
    }
    return like != nullptr ? counterpartOf(*like, trace) : busiestGraph(trace);
}

Report reportOnFile(const ReportOptions& options) {
    const std::string& file = options.input.file;
    const FileContents contents = openInput(options.input);
    const TracePointer trace = traceOf(contents);
    if (options.run) {
        const std::size_t runs = trace ? trace->runs.size() : 0;
        if (*options.run == 0 || *options.run > runs) {
            throw FileError(file, fmt::format("there is no run {}; it holds {}", *options.run, counted(runs, "run")));
        }
        return reportOn(trace, trace->runs[*options.run - 1].graph);
    }
    return trace ? reportOn(trace, graphToDetail(*trace, options.graphName, file))
                 : reportOn(documentOf(contents), pickGraph(documentOf(contents), options.graphName, file));
}

/// `choice` is a number from 1, or "slowest".
Ref<ObservedLaunch> launchCalled(const Report& report, const std::string& choice) {
    requireTraced(report, "--launch");
    const Trace& trace = *report.trace;
    if (choice == "slowest") {
        return report.times ? report.times->slowestLaunch : report.run->launches.front();
    }
    const std::vector<Ref<ObservedLaunch>> launches = launchesOf(trace, report.run->graph);
    const std::size_t number = wholeNumberIn<std::size_t>(choice).value_or(0);
    if (number == 0 || number > launches.size()) {
        refuseChoice("--launch",
                     fmt::format(R"("{}" is neither "slowest" nor a number from 1 to {})", choice, launches.size()));
    }
    if (report.times && trace[launches[number - 1]].spans.empty()) {
        refuseChoice("--launch",
                     fmt::format("launch {} of \"{}\" was not traced", number, report.run->topology.graph().name.text));
    }
    return launches[number - 1];
}

ComparedRun compareWithOther(const Report& report, const Input& input) {
    requireTraced(report, "--compare");
    const TracePointer trace = traceOf(openInput(input));
    const RunPointer other =
        trace ? runOf(trace, graphToDetail(*trace, {}, input.file, &report.run->topology)) : nullptr;
    if (!other || other->launches.empty()) {
        throw FileError(input.file, "has no traced launch of a graph to compare with");
    }
    const RunComparison comparison = compareRuns(*other, analyse(*other), *report.run, report.analysis);
    return {input.file, other->topology.graph().name, comparison.launch,
            comparisonTable(*other, *report.run, comparison)};
}

NodeIndex nodeCalled(const Report& report, const std::string& name) {
    const auto node = report.run->topology.indexOf(NodeName(name));
    if (!node) {
        refuseChoice("--what-if",
                     fmt::format(R"("{}" has no node "{}")", report.run->topology.graph().name.text, name));
    }
    return *node;
}

/// Each change is NODE=FACTOR or FROM:TO.
WhatIfReport askWhatIf(const Report& report, const std::vector<std::string>& changes) {
    requireTraced(report, "--what-if");
    if (!report.knowsEdges()) {
        refuseChoice("--what-if", "a trace has no edges to replay; join a dump to it with --graph");
    }
    WhatIfReport result;
    WhatIf question;
    for (const std::string& change : changes) {
        if (const auto equals = change.rfind('='); equals != std::string::npos) {
            const std::string name = change.substr(0, equals);
            const double factor = wholeNumberIn<double>(std::string_view(change).substr(equals + 1)).value_or(0);
            question.faster.push_back({nodeCalled(report, name), factor});
            result.changes.push_back(fmt::format("{} is {} times as fast", name, factor));
        } else if (const auto colon = change.find(':'); colon != std::string::npos) {
            const std::string from = change.substr(0, colon);
            const std::string to = change.substr(colon + 1);
            question.without.push_back({nodeCalled(report, from), nodeCalled(report, to)});
            result.changes.push_back(fmt::format("the edge from {} to {} is gone", from, to));
        } else {
            refuseChoice("--what-if", fmt::format("\"{}\" is neither NODE=FACTOR nor FROM:TO", change));
        }
    }
    try {
        result.estimate = estimate(report.run->topology, report.run->launch(*report.analysis.medianLaunch), question);
    } catch (const Error& error) {
        refuseChoice("--what-if", error.what());
    }
    return result;
}

} // namespace

Exit reportCommand(const ReportOptions& options, Format format) {
    Report report = reportOnFile(options);
    if (options.launch) {
        narrowTo(report, launchCalled(report, *options.launch));
    }
    Answers answers;
    if (options.compare) {
        answers.compared = compareWithOther(report, {.file = *options.compare, .dump = options.compareGraph});
    }
    if (!options.whatIf.empty()) {
        answers.whatIf = askWhatIf(report, options.whatIf);
    }
    printResult(format == Format::Json ? jsonOf(report, answers) : reportText(report, answers));
    return Exit::Fine;
}

} // namespace heddle::cli
