#include "app/cli/Input.h"
#include "app/cli/Json.h"
#include "app/cli/Terminal.h"
#include "engine/analysis/report/JobTables.h"

#include <fmt/format.h>

namespace heddle::cli {
namespace {

constexpr std::size_t maxRankRows = 64;

std::string countsText(const Counts& counts, const std::string& file) {
    std::vector<std::string> kinds;
    kinds.reserve(counts.kinds.size());
    for (const auto& [kind, count] : counts.kinds) {
        kinds.push_back(fmt::format("{} {}", count, spell(kind)));
    }
    Table table("lrl");
    table.add({"Graphs", std::to_string(counts.graphs)});
    table.add({"Nodes", std::to_string(counts.nodes), fmt::format("{}", fmt::join(kinds, ", "))});
    table.add({"Top-level cards", std::to_string(counts.topLevelCards)});
    if ((counts.source != "trace" && counts.source != "nsys") || counts.edges != 0) {
        table.add({"Edges", std::to_string(counts.edges),
                   counts.source == "dump" || counts.source == "trace"
                       ? "types unknown"
                       : fmt::format("{} programmatic", counts.programmaticEdges)});
    }
    if (counts.source == "recording" || counts.source == "trace" || counts.source == "nsys") {
        table.add(
            {"Launches", std::to_string(counts.launches), counts.runs == 0 ? "" : "in " + counted(counts.runs, "run")});
        table.add({"Kernels", std::to_string(counts.kernels), formatTime(counts.kernelTime) + " in sum"});
        table.add({"Memcpys", std::to_string(counts.memcpys)});
        table.add({"Memsets", std::to_string(counts.memsets)});
    }
    return fmt::format("{}: {}\n{}{}{}", oneLine(file),
                       counts.source == "nsys" ? "an Nsight Systems export" : fmt::format("a {}", counts.source),
                       table.text(), counts.limits.empty() ? "" : "\n", fmt::join(counts.limits, "\n"));
}

} // namespace

Exit infoCommand(const Input& input, Format format) {
    const FileContents contents = openInput(input);
    const Counts counts = countsOf(contents);
    const TracePointer trace = traceOf(contents);
    if (format == Format::Json) {
        printResult(jsonOf(counts, trace));
        return Exit::Fine;
    }
    const std::string title =
        input.others.empty() ? input.file : fmt::format("{} and {} more", input.file, input.others.size());
    printResult(countsText(counts, title) + (trace && isJob(*trace)
                                                 ? (counts.limits.empty() ? "\nRanks\n" : "\n\nRanks\n") +
                                                       textOf(rankTable(jobTimesOf(*trace)), maxRankRows)
                                                 : ""));
    return Exit::Fine;
}

} // namespace heddle::cli
