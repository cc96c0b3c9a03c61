#include "engine/base/Error.h"
#include "engine/formats/SpanExport.h"
#include "engine/formats/Text.h"

#include <fmt/format.h>

namespace heddle {
namespace {

/// A spreadsheet runs a cell that starts as a formula does, even in quotes. An apostrophe makes it text.
std::string csvText(std::string_view text) {
    const std::size_t first = text.find_first_not_of(' ');
    const bool isFormula =
        first != std::string_view::npos && std::string_view("=+-@\t\r\n").find(text[first]) != std::string_view::npos;
    const bool needsQuotes = isFormula || text.find_first_of("\",;\t\r\n") != std::string_view::npos;
    std::string cell = isFormula ? "'" : "";
    for (const char c : text) {
        cell.append(c == '"' ? 2 : 1, c == '\0' ? ' ' : c);
    }
    importing::mendUtf8(cell);
    return needsQuotes ? '"' + cell + '"' : cell;
}

std::string csvSize(const std::optional<Dim3>& size) {
    return size ? fmt::format("{}x{}x{}", size->x, size->y, size->z) : "";
}

constexpr std::string_view workColumns = "kind,name,family,grid,block,registers,bytes,full_name";

std::string workCells(const Trace& trace, const Work& work) {
    const WorkName none;
    const WorkName& name = work.name ? trace[work.name] : none;
    return fmt::format("{},{},{},{},{},{},{},{}", spell(work.kind), csvText(name.brief), csvText(name.family),
                       csvSize(work.grid), csvSize(work.block), work.registers ? std::to_string(*work.registers) : "",
                       work.size ? std::to_string(work.size->value) : "", csvText(name.whole));
}

constexpr std::string_view sourceColumns = "file,line,function,operator";

std::string sourceCells(const Trace& trace, const NodeDetails& node) {
    const Frame none;
    const Frame& line = node.line ? trace[node.line] : none;
    return fmt::format("{},{},{},{}", csvText(line.file), line.line != 0 ? std::to_string(line.line) : "",
                       csvText(line.function), node.frameworkOperator ? csvText(trace[node.frameworkOperator]) : "");
}

void writeNodeRows(const Trace& trace, const TextSink& write) {
    write(fmt::format("graph,node,parent,after,{},{}\r\n", workColumns, sourceColumns));
    for (const ObservedGraph& graph : trace.graphs) {
        const Topology& topology = graph.topology;
        for (NodeIndex index = 0; index < topology.size(); ++index) {
            const NodeDetails& details = graph.nodes[index];
            Work work{topology.node(index).kind(), details.name, {}, {}, details.registers, details.size};
            if (details.launchSize) {
                work.grid = details.launchSize->grid;
                work.block = details.launchSize->block;
            }
            std::string after;
            for (const Topology::Neighbour& from : topology.predecessors(index)) {
                after.append(after.empty() ? "" : " ").append(topology.node(from.node).name.text);
            }
            const auto parent = topology.parentOf(index);
            write(fmt::format("{},{},{},{},{},{}\r\n", csvText(topology.graph().name.text),
                              csvText(topology.node(index).name.text),
                              parent ? csvText(topology.node(*parent).name.text) : "", csvText(after),
                              workCells(trace, work), sourceCells(trace, details)));
        }
    }
}

/// From "graph" to "start_in_launch_us".
std::string launchCells(const Trace& trace, const GpuSpan& span, const std::vector<std::uint32_t>& numbers) {
    if (!span.launch) {
        return ",,,";
    }
    const ObservedLaunch& launch = trace[span.launch];
    const Topology* topology = launch.graph ? &trace[launch.graph].topology : nullptr;
    return fmt::format("{},{},{},{}", topology != nullptr ? csvText(topology->graph().name.text) : "",
                       launch.graph ? std::to_string(numbers[span.launch.index]) : "",
                       topology != nullptr && span.node ? csvText(topology->node(span.node.index).name.text) : "",
                       exactMicroseconds(span.start - trace[launch.spans.front()].start));
}

void writeSpanRows(const Trace& trace, const TextSink& write) {
    const std::vector<std::uint32_t> numbers = launchNumbersOf(trace);
    std::vector<std::string> works;
    works.reserve(trace.works.size());
    for (const Work& work : trace.works) {
        works.push_back(workCells(trace, work));
    }
    write(fmt::format(
        "start_us,duration_us,graph,launch,node,start_in_launch_us,ambiguous,process,device,stream,{},{}\r\n",
        workColumns, sourceColumns));
    for (std::uint32_t index = 0; index < trace.spans.size(); ++index) {
        const GpuSpan& span = trace.spans[index];
        std::string place = ",,";
        if (span.stream && !trace.hasCode()) {
            const ObservedStream& stream = trace[span.stream];
            place = fmt::format("{},{},{}", stream.process ? trace[stream.process].id : 0, stream.device, stream.id);
        }
        write(fmt::format(
            "{},{},{},{},{},{},{}\r\n", trace.knowsTimeBetweenLaunches() ? exactMicroseconds(span.start) : "",
            exactMicroseconds(span.end - span.start), launchCells(trace, span, numbers),
            std::ranges::binary_search(trace.ambiguous, Ref<GpuSpan>{index}) ? 1 : 0, place,
            span.work ? works[span.work.index] : workCells(trace, {Kind::Other}),
            span.node ? sourceCells(trace, trace[trace[span.launch].graph].detailsOf(span.node.index)) : ",,,"));
    }
}

} // namespace

void exportCsv(const Trace& trace, const TextSink& write) {
    if (!trace.spans.empty()) {
        writeSpanRows(trace, write);
    } else if (trace.hasCode() || trace.graphs.empty()) {
        throw Error("there are no spans to export, since no work on the GPU was traced");
    } else {
        writeNodeRows(trace, write);
    }
}

} // namespace heddle
