#include "app/cli/Input.h"
#include "app/cli/Job.h"
#include "app/cli/Json.h"
#include "app/cli/Terminal.h"
#include "engine/formats/hrec/RunCollector.h"

#include <fmt/format.h>

namespace heddle::cli {
namespace {

std::vector<Number> valuesOf(const std::string& range, const Document& document) {
    try {
        return sweepValues(parseSweepRange(range, evaluateConstants(document.constants)));
    } catch (const Error& error) {
        throw CommandError(Exit::BadInput, fmt::format("--sweep: {}: {}", range, error.what()));
    }
}

SweepPoint measureAt(const Number& value, const std::string& constant, Document document, const RunOptions& options,
                     GpuClient& gpu, RunCollector& collector) {
    try {
        document = withConstant(std::move(document), constant, value);
    } catch (const Error& error) {
        return {.value = value, .problem = error.what()};
    }
    const Job job = jobOf(document, options);
    if (const auto refusal = std::ranges::find_if(job.findings, &ListedFinding::preventsRun);
        refusal != job.findings.end()) {
        return {.value = value, .problem = refusal->message};
    }
    if (const auto failure = perform(job, options, gpu, collector)) {
        return {.value = value, .problem = failure->message};
    }
    SweepPoint point = measuredPoint(value, *latestRun(share(collector.take())));
    if (point.problem.empty() && hasErrors(job.findings)) {
        point.problem = std::ranges::find(job.findings, Severity::Error, &ListedFinding::severity)->message;
    }
    return point;
}

std::string sweepText(const std::string& constant, const std::vector<SweepPoint>& points) {
    Table table("rrrrll");
    table.add({constant, "median", "p5", "p95", "update method"});
    for (const SweepPoint& point : points) {
        const auto time = [&](Nanoseconds Spread::* which) {
            return point.time ? formatTime(*point.time.*which) : "—";
        };
        const std::string_view method = point.method ? methodName(*point.method) : point.time ? "streams" : "not run";
        table.add({toText(point.value), time(&Spread::median), time(&Spread::low), time(&Spread::high),
                   std::string(method), point.problem});
    }
    return table.text();
}

} // namespace

Exit sweepCommand(const RunOptions& options, Format format) {
    const auto [constant, range] = splitAssignment(*options.sweep, "--sweep", "NAME=FROM:TO[:STEP|:xFACTOR]");
    const Document document = openCompiled(options.input);
    requireConstant(document, constant, options.input.file);
    const std::vector<Number> values = valuesOf(range, document);
    GpuClient gpu(options.input.machine);
    RunCollector collector;
    std::vector<SweepPoint> points;
    for (const Number& value : values) {
        const SweepPoint& point = points.emplace_back(measureAt(value, constant, document, options, gpu, collector));
        printMessage(fmt::format("[{}/{}] {} = {}: {}", points.size(), values.size(), constant, toText(value),
                                 point.time ? formatTime(point.time->median) : "not run"));
    }
    printResult(format == Format::Json ? jsonOf(constant, points) : sweepText(constant, points));
    return std::ranges::all_of(points, &std::string::empty, &SweepPoint::problem) ? Exit::Fine : Exit::Failed;
}

} // namespace heddle::cli
