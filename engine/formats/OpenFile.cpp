#include "engine/formats/OpenFile.h"

#include "engine/base/Limits.h"
#include "engine/formats/GraphNames.h"
#include "engine/formats/Join.h"
#include "engine/formats/LogMarks.h"
#include "engine/formats/OtherFormats.h"
#include "engine/formats/Text.h"
#include "engine/formats/chrome/TraceText.h"
#include "engine/formats/dot/DumpReader.h"
#include "engine/formats/heddle/DocumentFile.h"
#include "engine/formats/hrec/RecordingFile.h"
#include "engine/formats/nsys/ExportFile.h"
#include "engine/formats/nsys/NsysReader.h"

#include <nlohmann/json.hpp>

#include <array>
#include <utility>

namespace heddle {
namespace {

using namespace importing;

/// A dump and a trace are left open, so that they can still be joined.
using ReadFile = std::variant<FileContents, Trace, ChromeTrace, NsysTrace>;

/// Empty for none. Each frame has a checksum of its own, so those that came before the fault can be trusted.
std::string readUpToGzipFault(FileStream& stream) try {
    stream.readRest();
    return stream.isCut() ? "its gzip data is cut short" : "";
} catch (const DamagedGzip&) {
    return "its gzip data is damaged";
}

/// A log may start with a brace too, and a document's source may mention a digraph.
bool looksLikeDocument(std::string_view text) {
    return text.find(text.starts_with('{') ? R"("heddle")" : R"("heddle":)") != std::string_view::npos &&
           text.find("label=\"graph_") == std::string_view::npos;
}

/// For text that has neither a document's first key, nor a dump, nor a trace's events.
void refuseUnlessBrokenJson(std::string_view text, const std::string& name) {
    if (text.empty()) {
        throw FileError(name, 1, "the file is empty");
    }
    if ((text.starts_with('{') || text.starts_with('[')) && nlohmann::json::accept(text)) {
        throw FileError(name, 1,
                        "this is JSON, but not a Heddle document, which starts with {\"heddle\": 1, and not a "
                        "profiler's trace, which has a list of \"traceEvents\"");
    }
    if (!text.starts_with('{') || text.find('\0') != std::string_view::npos) {
        throw FileError(name, 1, explainUnknownFormat(text, name));
    }
    if (text.substr(0, 4096).find("\"schemaVersion\"") != std::string_view::npos) {
        throw FileError(name, "this looks like a profiler's trace, but it is cut short or damaged before its events");
    }
}

ReadFile readText(FileStream& stream) {
    std::string& whole = stream.buffer();
    const bool isDocument = looksLikeDocument(trimmed(whole));
    if (!isDocument) {
        removeLogMarks(whole);
        if (const auto passages = findDotGraphs(whole); !passages.empty()) {
            Trace dump = readDumps(passages, stream.name());
            if (stream.isCut()) {
                dump.warnings.emplace_back("The gzip data is cut short. Any later dump is missing.");
            }
            return dump;
        }
    }
    if (stream.isCut()) {
        throw FileError(stream.name(), "the gzip data is cut short or damaged");
    }
    if (!isDocument) {
        refuseUnlessBrokenJson(trimmed(whole), stream.name());
    }
    return FileContents(readDocument(whole, stream.name()));
}

/// Names the file in what its readers throw without knowing it.
template <class Read>
auto readNaming(const std::filesystem::path& path, const Read& read) try {
    return read();
} catch (const LimitError& error) {
    throw FileError(path.string(), error.what());
} catch (const std::bad_alloc&) {
    throw FileError(path.string(), "there is not enough memory to read it");
}

ReadFile readAnyFile(const std::filesystem::path& path) {
    FileStream stream(path);
    if (looksLikeRecording(stream.buffer())) {
        const std::string gzipFault = readUpToGzipFault(stream);
        return FileContents(readRecording(stream.buffer(), stream.name(), gzipFault));
    }
    if (looksLikeNsys(stream.buffer())) {
        return readNsys(stream);
    }
    if (const auto explanation = explainOtherFormat(stream.buffer())) {
        throw FileError(stream.name(), *explanation);
    }
    if (const auto bracket = findTraceEvents(stream)) {
        return readTrace(stream, *bracket);
    }
    return readText(stream);
}

TracePointer sealed(Trace trace) {
    seal(trace);
    return share(std::move(trace));
}

TracePointer sealed(ChromeTrace chrome) {
    rebuildGraphs(chrome);
    return sealed(std::exchange(chrome, {}).trace);
}

TracePointer sealed(NsysTrace nsys) {
    // A statement of its own, so that what only reading needs is freed before the spans are sorted.
    Trace trace = withGraphs(std::move(nsys));
    return sealed(std::move(trace));
}

ReadFile readNamedFile(const std::filesystem::path& path) {
    return readNaming(path, [&] { return readAnyFile(path); });
}

FileContents contentsOf(ReadFile file, const std::filesystem::path& path) {
    return readNaming(path, [&] {
        FileContents read = std::visit(Overloaded{[](FileContents& contents) { return std::move(contents); },
                                                  [](auto& open) { return FileContents(sealed(std::move(open))); }},
                                       file);
        return traceOf(read) ? withGivenNames(traceOf(read), {path}) : std::move(read);
    });
}

/// A launch that failed, or was not traced, tells nothing either way.
bool hasOnlyWholeGraphs(const NsysTrace& nsys) {
    const std::vector<GpuSpan>& spans = nsys.spans.trace.spans;
    const auto inLaunches = std::ranges::count_if(spans, [](const GpuSpan& span) { return bool(span.launch); });
    return !nsys.wholeGraphs.empty() && inLaunches <= std::ssize(nsys.wholeGraphs);
}

TracePointer joinFiles(std::array<ReadFile, 2> files, const std::filesystem::path& first,
                       const std::filesystem::path& second) {
    const std::array paths{first, second};
    const std::size_t dumpAt = std::holds_alternative<Trace>(files[0]) ? 0 : 1;
    const std::size_t traceAt = 1 - dumpAt;
    for (const std::size_t at : {dumpAt, traceAt}) {
        if (std::holds_alternative<FileContents>(files.at(at))) {
            throw FileError(paths.at(at).string(), "this is a Heddle document or recording, which has its own graphs; "
                                                   "only a DOT dump and a profiler's trace can be joined");
        }
    }
    auto* dump = std::get_if<Trace>(&files.at(dumpAt));
    auto* nsys = std::get_if<NsysTrace>(&files.at(traceAt));
    auto* chrome = nsys != nullptr ? &nsys->spans : std::get_if<ChromeTrace>(&files.at(traceAt));
    if (dump == nullptr || chrome == nullptr) {
        throw FileError(second.string(), fmt::format("this and {} are both {}; joining takes one dump and one trace",
                                                     first.string(), dump != nullptr ? "dumps" : "traces"));
    }
    if (chrome->trace.launches.empty()) {
        throw FileError(paths.at(traceAt).string(), "the trace has no graph launch to join the dump to");
    }
    if (nsys != nullptr && hasOnlyWholeGraphs(*nsys)) {
        throw FileError(paths.at(traceAt).string(), "Nsight Systems traced these graphs as a whole, so no span can be "
                                                    "tied to a node of the dump; profile with --cuda-graph-trace=node");
    }
    if (readNaming(paths.at(dumpAt), [&] { return joinDump(*chrome, std::move(*dump)); }) == 0) {
        throw FileError(
            paths.at(dumpAt).string(),
            fmt::format("the dump does not match any graph launch in {}: their kernels or launch sizes differ",
                        paths.at(traceAt).string()));
    }
    return readNaming(paths.at(traceAt), [&] {
        const TracePointer joined = nsys != nullptr ? sealed(std::move(*nsys)) : sealed(std::move(*chrome));
        return withGivenNames(joined, {first, second});
    });
}

} // namespace

FileContents openFile(const std::filesystem::path& path) {
    return contentsOf(readNamedFile(path), path);
}

TracePointer openTogether(const std::filesystem::path& first, const std::filesystem::path& second) {
    return joinFiles({readNamedFile(first), readNamedFile(second)}, first, second);
}

std::vector<FileContents> openPair(const std::filesystem::path& first, const std::filesystem::path& second) {
    std::array files{readNamedFile(first), readNamedFile(second)};
    if (std::holds_alternative<Trace>(files[0]) || std::holds_alternative<Trace>(files[1])) {
        return {FileContents(joinFiles(std::move(files), first, second))};
    }
    return {contentsOf(std::move(files[0]), first), contentsOf(std::move(files[1]), second)};
}

const Document& documentOf(const FileContents& contents) {
    const auto* document = std::get_if<Document>(&contents);
    return document != nullptr ? *document : std::get<TracePointer>(contents)->document;
}

TracePointer traceOf(const FileContents& contents) {
    const auto* trace = std::get_if<TracePointer>(&contents);
    return trace != nullptr ? *trace : nullptr;
}

bool hasCode(const FileContents& contents) {
    return !traceOf(contents) || traceOf(contents)->hasCode();
}

} // namespace heddle
