#include "tests/engine/analysis/MadeUp.h"

#include "engine/base/Hash.h"
#include "engine/formats/heddle/DocumentFile.h"
#include "engine/formats/hrec/RecordingFile.h"
#include "engine/formats/hrec/RunCollector.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <numeric>
#include <sstream>

namespace heddle::test {
namespace {

Operation sketchedOperation(Kind kind) {
    const BufferName buffer("x");
    switch (kind) {
    case Kind::Kernel:
        return Kernel{FunctionName("work")};
    case Kind::Memcpy:
        return Memcpy{{buffer}, {buffer}};
    case Kind::Alloc:
        return Alloc{buffer};
    case Kind::Free:
        return Free{buffer};
    case Kind::Conditional:
        return Conditional{ConditionType::While};
    default:
        return defaultOperation(kind);
    }
}

std::optional<Nanoseconds> optionalUs(std::optional<double> microseconds) {
    return microseconds ? std::optional(us(*microseconds)) : std::nullopt;
}

} // namespace

Document sketch(const std::string& nodes, const std::string& edges) {
    Document document{.buffers = {{BufferName("x"), ElementType::F32, 256}}};
    Graph& graph = document.graphs.front();
    std::map<std::string, NodeId> ids;
    std::istringstream nodeWords(nodes);
    for (std::string word; nodeWords >> word;) {
        const std::size_t start = word.find('/') + 1;
        const std::size_t colon = word.find(':');
        const std::string name = word.substr(start, colon - start);
        const Kind kind = colon == std::string::npos ? Kind::Kernel : parseEnum<Kind>(word.substr(colon + 1)).value();
        const Scope scope{start == 0 ? NodeId{} : ids.at(word.substr(0, start - 1))};
        ids[name] = NodeId{static_cast<std::uint32_t>(graph.nodes.size() + 1)};
        graph.nodes.emplace_back(Node{ids[name], NodeName(name), sketchedOperation(kind), scope});
    }
    const std::map<char, EdgeType> types{
        {'>', EdgeType::Default}, {'~', EdgeType::Programmatic}, {'^', EdgeType::LaunchOrder}};
    std::istringstream edgeWords(edges);
    for (std::string word; edgeWords >> word;) {
        const std::size_t sign = word.find_first_of(">~^");
        graph.edges.push_back({ids.at(word.substr(0, sign)), ids.at(word.substr(sign + 1)), types.at(word[sign])});
    }
    return document;
}

Nanoseconds us(double microseconds) {
    return Nanoseconds(std::llround(microseconds * 1000));
}

MadeUpRun madeUpRun(const Document& document, const std::vector<MadeUpLaunch>& launches,
                    const std::vector<double>& totals) {
    const Topology topology(document.graphs.front());
    RunCollector collector;
    collector.add(DeviceInfo{.name = "Made-up GPU", .capability = 90, .cuptiVersion = "13.0"});
    collector.add(RunStarted{
        .executable = {1}, .version = 1, .document = writeDocument(document), .files = document.linked.files});
    for (MadeUpLaunch launch : launches) {
        std::ranges::stable_sort(launch, {}, &MadeUpSpan::start);
        TracedLaunch traced;
        for (const MadeUpSpan& span : launch) {
            traced.spans.push_back({topology.indexOf(NodeName(span.node)), Kind::Kernel, us(span.start), us(span.end),
                                    0, optionalUs(span.trigger), optionalUs(span.waitStart), optionalUs(span.waitEnd)});
        }
        collector.add(traced);
    }
    TimedLaunches timed;
    std::ranges::transform(totals, std::back_inserter(timed.totals), us);
    collector.add(timed);
    const RunPointer run = collector.add(RunEnded{});
    return {*run, run};
}

BufferContents madeUpBuffer(const std::string& name, const std::vector<float>& values) {
    std::string bytes(values.size() * sizeof(float), '\0');
    std::memcpy(bytes.data(), values.data(), bytes.size());
    return {.name = BufferName(name),
            .count = values.size(),
            .bytes = bytes.substr(0, BufferContents::maxElements * sizeof(float)),
            .hash = stableHash(bytes),
            .range = {std::ranges::min(values), std::ranges::max(values)},
            .mean = std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size())};
}

RunPointer shared(MadeUpRun run) {
    return std::make_shared<const MadeUpRun>(std::move(run));
}

TracePointer recordingOf(const RunPointer& run, const RunPointer& baseline,
                         const std::vector<JournalEntry>& journalEntries) {
    return readRecording(writeRecording(run, baseline, journalEntries), "made-up.hrec");
}

MadeUpRun pipelineRun(EdgeType edge) {
    const bool full = edge == EdgeType::Default;
    const Document document =
        sketch("upload:memcpy produce consume reduce", full ? "upload>produce produce>consume consume>reduce"
                                                            : "upload>produce produce~consume consume>reduce");
    if (full) {
        return madeUpRun(document,
                         {{{"upload", 0, 82}, {"produce", 83, 203, 103}, {"consume", 204, 254}, {"reduce", 255, 279}}},
                         {278, 279, 280});
    }
    return madeUpRun(
        document,
        {{{"upload", 0, 82}, {"produce", 83, 203, 103}, {"consume", 103, 224, {}, 133, 204}, {"reduce", 225, 249}}},
        {248, 249, 250});
}

} // namespace heddle::test
