#include "engine/exchange/OpenFile.h"

#include "engine/base/Error.h"
#include "engine/document/DocumentFile.h"
#include "engine/exchange/DumpReader.h"
#include "engine/exchange/Join.h"
#include "engine/exchange/LogMarks.h"
#include "engine/exchange/OtherFormats.h"
#include "engine/exchange/Text.h"
#include "engine/exchange/TraceText.h"
#include "engine/profile/ProfileBuilder.h"
#include "engine/recording/RecordingFile.h"

#include <utility>

namespace heddle {
namespace {

using namespace importing;

/// A dump and a trace are left open, so that they can still be joined.
using ReadFile = std::variant<FileContents, Profile, Trace>;

FileContents readHrec(FileStream& stream) {
    stream.readRest();
    ProfileBuilder builder;
    Recording recording = readRecording(stream.buffer(), stream.name(), [&](const Observed& event) {
        try {
            builder.add(event);
        } catch (const Error& error) {
            if (std::string_view(error.what()).find("the limit of") != std::string_view::npos) {
                throw FileError(stream.name(), error.what());
            }
            throw;
        }
    });
    if (recording.damage.empty() && stream.isBroken()) {
        recording.damage = "its gzip data is damaged or cut short";
    }
    if (!recording.runs.empty()) {
        return recording;
    }
    if (!recording.damage.empty()) {
        builder.warn(fmt::format("Only the start of the recording was read: {}.", recording.damage));
    }
    return builder.finish();
}

/// A log may start with a brace too, and a document's source may mention a digraph.
bool looksLikeDocument(std::string_view text) {
    return text.starts_with('{') && text.find("\"heddle\"") != std::string_view::npos &&
           text.find("label=\"graph_") == std::string_view::npos;
}

ReadFile readText(FileStream& stream) {
    std::string& whole = stream.buffer();
    const bool isDocument = looksLikeDocument(trimmed(whole));
    if (!isDocument) {
        removeLogMarks(whole);
    }
    const std::string_view text = trimmed(whole);
    if (!isDocument) {
        if (const auto passages = findDotGraphs(whole); !passages.empty()) {
            Profile dump = readDumps(passages, stream.name());
            if (stream.isBroken()) {
                dump.warnings.emplace_back("The gzip data is damaged or cut short. Any later dump is missing.");
            }
            return dump;
        }
    }
    if (stream.isBroken()) {
        throw FileError(stream.name(), "the gzip data is damaged or cut short");
    }
    if (!text.starts_with('{')) {
        throw FileError(stream.name(), 1,
                        text.empty() ? "the file is empty" : explainUnknownFormat(text, stream.name()));
    }
    if (const std::string_view start = text.substr(0, 4096);
        start.find("\"heddle\"") == std::string_view::npos &&
        start.find("\"schemaVersion\"") != std::string_view::npos) {
        throw FileError(stream.name(),
                        "this looks like a profiler's trace, but it is cut short before its traceEvents, or has none");
    }
    return FileContents(readDocument(whole, stream.name()));
}

ReadFile readAnyFile(const std::filesystem::path& path) {
    FileStream stream(path);
    if (looksLikeRecording(stream.buffer())) {
        return readHrec(stream);
    }
    if (const auto explanation = explainOtherFormat(stream.buffer())) {
        throw FileError(stream.name(), *explanation);
    }
    if (const auto bracket = findTraceEvents(stream)) {
        return readTrace(stream, *bracket);
    }
    return readText(stream);
}

ProfilePointer sealed(Profile profile) {
    seal(profile);
    return std::make_shared<const Profile>(std::move(profile));
}

ProfilePointer sealed(Trace trace, const std::filesystem::path& path) {
    try {
        rebuildGraphs(trace);
    } catch (const Error& error) {
        throw FileError(path.string(), error.what());
    }
    return sealed(std::exchange(trace, {}).profile);
}

} // namespace

FileContents openFile(const std::filesystem::path& path) {
    return std::visit(Overloaded{[](FileContents&& contents) { return std::move(contents); },
                                 [](Profile&& dump) { return FileContents(sealed(std::move(dump))); },
                                 [&](Trace&& trace) { return FileContents(sealed(std::move(trace), path)); }},
                      readAnyFile(path));
}

ProfilePointer openTogether(const std::filesystem::path& first, const std::filesystem::path& second) {
    std::array files{readAnyFile(first), readAnyFile(second)};
    const std::array paths{first, second};
    const std::size_t dumpAt = std::holds_alternative<Profile>(files[0]) ? 0 : 1;
    const std::size_t traceAt = 1 - dumpAt;
    for (const std::size_t at : {dumpAt, traceAt}) {
        if (std::holds_alternative<FileContents>(files.at(at))) {
            throw FileError(paths.at(at).string(), "this is a Heddle document or recording, which has its own graphs; "
                                                   "only a DOT dump and a profiler's trace can be joined");
        }
    }
    auto* dump = std::get_if<Profile>(&files.at(dumpAt));
    auto* trace = std::get_if<Trace>(&files.at(traceAt));
    if (dump == nullptr || trace == nullptr) {
        throw FileError(second.string(), fmt::format("this and {} are both {}; joining takes one dump and one trace",
                                                     first.string(), dump != nullptr ? "dumps" : "traces"));
    }
    if (trace->profile.launches.empty()) {
        throw FileError(paths.at(traceAt).string(), "the trace has no graph launch to join the dump to");
    }
    if (joinDump(*trace, std::move(*dump)) == 0) {
        throw FileError(
            paths.at(dumpAt).string(),
            fmt::format("the dump does not match any graph launch in {}: their kernels or launch sizes differ",
                        paths.at(traceAt).string()));
    }
    return sealed(std::move(*trace), paths.at(traceAt));
}

const Document& documentOf(const FileContents& contents) {
    return *std::visit(Overloaded{[](const Document& document) { return &document; },
                                  [](const Recording& recording) { return &recording.runs.back()->document; },
                                  [](const ProfilePointer& profile) { return &profile->document; }},
                       contents);
}

} // namespace heddle
