#include "app/cli/ReportChoices.h"

#include "engine/analysis/NodeActivity.h"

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

std::size_t launchNumberOf(const std::string& choice, std::size_t launches, std::size_t slowest) {
    const auto number = choice == "slowest" ? slowest : wholeNumberIn<std::size_t>(choice);
    if (!number || *number == 0 || *number > launches) {
        refuseChoice("--launch",
                     fmt::format(R"("{}" is neither "slowest" nor a number from 1 to {})", choice, launches));
    }
    return *number;
}

void chooseObservedLaunch(Report& report, const std::string& choice) {
    ProgramReport& program = *report.program;
    const Trace& trace = *program.trace;
    std::vector<const ObservedLaunch*> launches;
    for (const ObservedLaunch& launch : trace.launches) {
        if (launch.graph == program.detailed.graph) {
            launches.push_back(&launch);
        }
    }
    const std::size_t number =
        launchNumberOf(choice, launches.size(), program.launchNumbers[program.detailed.times->slowestLaunch.index]);
    const ObservedLaunch& launch = *launches[number - 1];
    if (launch.spans.empty()) {
        refuseChoice("--launch", fmt::format("launch {} of \"{}\" was not traced", number, report.graph.text));
    }
    program.detailedKernels = totalsByKernel(trace, launch.spans);
    narrowTo(report, {static_cast<std::uint32_t>(&launch - trace.launches.data())}, number);
}

NodeIndex nodeCalled(const Report& report, const std::string& name) {
    const auto node = report.run->topology.indexOf(NodeName(name));
    if (!node) {
        refuseChoice("--what-if", fmt::format(R"("{}" has no node "{}")", report.graph.text, name));
    }
    return *node;
}

} // namespace

void requireTraced(const Report& report, std::string_view option) {
    if (!report.analysis.medianLaunch) {
        refuseChoice(option, "this needs a traced launch of a graph, and there is none");
    }
}

void chooseLaunch(Report& report, const std::string& choice) {
    requireTraced(report, "--launch");
    if (report.program) {
        chooseObservedLaunch(report, choice);
        return;
    }
    const auto& launches = report.run->launches;
    const std::size_t slowest = std::ranges::max_element(launches, {},
                                                         [&trace = *report.run->trace](auto launch) {
                                                             return lengthOf(tracedLaunchOf(trace, trace[launch]));
                                                         }) -
                                launches.begin() + 1;
    const std::size_t number = launchNumberOf(choice, launches.size(), slowest);
    narrowTo(report, launches[number - 1], number);
}

WhatIfReport askWhatIf(const Report& report, const std::vector<std::string>& changes) {
    requireTraced(report, "--what-if");
    if (report.program && !report.program->knowsEdges()) {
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

} // namespace heddle::cli
