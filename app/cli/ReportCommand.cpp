#include "app/cli/Input.h"
#include "app/cli/Json.h"
#include "app/cli/Terminal.h"
#include "engine/analysis/report/Budgets.h"
#include "engine/analysis/report/ComparisonTable.h"
#include "engine/analysis/report/StepTable.h"
#include "engine/base/ParseWhole.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

namespace heddle::cli {
namespace {

[[noreturn]] void refuseChoice(std::string_view option, std::string_view cause) {
    throw CommandError(Exit::BadInput, fmt::format("{}: {}", option, cause));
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
    return like != nullptr ? Counterparts(trace).of(*like) : busiestGraph(trace);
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
    const std::size_t number = parseWhole<std::size_t>(choice).value_or(0);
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

void compareWithOther(const Report& report, const ReportOptions& options, Answers& answers) {
    if (!report.steps) {
        requireTraced(report, "--compare");
    }
    const std::string& file = options.compare.value_or(options.input.file);
    const TracePointer trace =
        options.compare ? traceOf(openInput({.file = file, .dump = options.compareGraph})) : report.trace;
    const Report other =
        trace ? reportOn(trace, graphToDetail(*trace, options.compareGraphName, file, &report.run->topology))
              : Report();
    const auto step = options.compare ? stepDifference(other.steps, report.steps) : std::nullopt;
    if (!step && (!trace || other.run->launches.empty())) {
        throw FileError(file, "has no traced launch of a graph to compare with");
    }
    const RunComparison comparison = compareRuns(*other.run, other.analysis, *report.run, report.analysis);
    answers.compared = {file,
                        other.run->topology.graph().name,
                        comparison.launch,
                        comparison.isRelated,
                        step,
                        comparisonTable(*other.run, *report.run, comparison),
                        comparisonByWorkTable(*other.run, *report.run, comparison)};
    if (!options.maxSlowdown) {
        return;
    }
    try {
        const bool isOneGraph = options.graphName || options.compareGraphName;
        for (const Slowdown& each : slowdownsOf(other, report, *options.maxSlowdown / 100, isOneGraph)) {
            answers.exceeded.push_back(fmt::format("--max-slowdown {}: {} is {}.", *options.maxSlowdown, each.what,
                                                   describe(each.difference)));
        }
    } catch (const Error& error) {
        refuseChoice("--max-slowdown", error.what());
    }
}

void holdToBudget(const Report& report, const ReportOptions& options, const std::string& text, Answers& answers) {
    const auto [key, value] = splitAssignment(text, "--budget", "KEY=VALUE");
    const std::optional<Budget> budget = parseEnum<Budget>(key);
    const double limit = parseWhole<double>(value).value_or(-1);
    if (!budget) {
        refuseChoice("--budget", fmt::format("\"{}\" is none of {}", key, fmt::join(spellings(Budget{}), ", ")));
    }
    if (!std::isfinite(limit) || limit < 0) {
        refuseChoice("--budget", fmt::format("\"{}\" is not a number of 0 or more", value));
    }
    const std::optional<double> spent = spentOf(report, *budget, options.graphName.has_value());
    if (!spent) {
        refuseChoice("--budget", fmt::format("{} does not tell {}", options.input.file, key));
    }
    if (*spent > limit) {
        answers.exceeded.push_back(fmt::format("--budget {}: it is {:.12g}.", text, *spent));
    }
}

NodeIndex nodeCalled(const Report& report, const std::string& name) {
    const auto node = report.run->topology.indexOf(NodeName(name));
    if (!node) {
        refuseChoice("--what-if",
                     fmt::format(R"("{}" has no node "{}")", report.run->topology.graph().name.text, name));
    }
    return *node;
}

/// The node of that name, or else all that run a kernel of that short name or family.
std::vector<NodeIndex> nodesCalled(const Report& report, const std::string& name) {
    const std::vector<NodeIndex> nodes = nodesDoing(*report.run, name);
    return nodes.empty() || report.run->topology.indexOf(NodeName(name)) ? std::vector{nodeCalled(report, name)}
                                                                         : nodes;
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
            const double factor = parseWhole<double>(std::string_view(change).substr(equals + 1)).value_or(0);
            for (const NodeIndex node : nodesCalled(report, name)) {
                question.faster.push_back({node, factor});
            }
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
    if (options.maxSlowdown && !options.compare && !options.compareGraphName) {
        refuseChoice("--max-slowdown", "this needs --compare or --compare-definition");
    }
    if (const double percent = options.maxSlowdown.value_or(0); !std::isfinite(percent) || percent < 0) {
        refuseChoice("--max-slowdown", "this must be a number of 0 or more");
    }
    Report report = reportOnFile(options);
    if (options.launch) {
        narrowTo(report, launchCalled(report, *options.launch));
    }
    Answers answers;
    if (options.compare || options.compareGraphName) {
        compareWithOther(report, options, answers);
    }
    for (const std::string& budget : options.budgets) {
        holdToBudget(report, options, budget, answers);
    }
    if (!options.whatIf.empty()) {
        answers.whatIf = askWhatIf(report, options.whatIf);
    }
    printResult(format == Format::Json ? jsonOf(report, answers) : reportText(report, answers));
    return answers.exceeded.empty() ? Exit::Fine : Exit::Failed;
}

} // namespace heddle::cli
