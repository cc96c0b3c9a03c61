#include "engine/formats/hrec/RunCollector.h"
#include "engine/protocol/Link.h"
#include "engine/protocol/record/RelayMessages.h"
#include "engine/trace/Run.h"
#include "tests/fuzz/Input.h"
#include "tests/fuzz/Mutate.h"

namespace heddle::fuzz {
namespace {

/// In uneven parts, as a pipe delivers them.
template <class Reader>
void readInParts(std::string_view bytes, const auto& take) {
    Reader reader;
    mayRefuse([&] {
        for (std::size_t at = 0, part = 1; at < bytes.size(); at += part, part = 2 * part + 1) {
            reader.feed(bytes.substr(at, part));
            while (auto message = reader.next()) {
                take(std::move(*message));
            }
        }
    });
}

/// No file holds a request or a relay's message to start from.
std::string sampleFrames(bool ofRelay) {
    if (ofRelay) {
        using namespace recorder::relay;
        return frame(Start{{"python3"}, "folder", {"A=1"}, "settings", "title", recorder::SnapshotOrder{"out"}}) +
               frame(Recorded{"bytes"}) + frame(SnapshotTaken{"document", "folder"});
    }
    RequestWriter writer;
    RunRequest run{.document = "the first document", .files = {{"a.cu", FileRole::Source, 1, std::string("text")}}};
    const std::string first = writer.frame(run);
    run.document = "the second document";
    return first + writer.frame(run);
}

} // namespace
} // namespace heddle::fuzz

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t maximum,
                                               unsigned seed) {
    if (seed % 512 < 2) {
        return heddle::fuzz::sampleFrames(seed % 2 == 0).copy(reinterpret_cast<char*>(data), maximum);
    }
    return heddle::fuzz::mutateFrames(data, size, maximum, seed, 0);
}

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
    using namespace heddle;
    const std::string bytes(data, size);
    for (const std::string& stream : {bytes, linkGreeting() + bytes}) {
        RunCollector runs;
        fuzz::readInParts<EventReader>(stream, [&](Event event) { runs.add(std::move(event)); });
        fuzz::readInParts<recorder::relay::Reader>(stream, recorder::relay::frame);
    }
    RequestWriter writer;
    fuzz::readInParts<RequestReader>(bytes, [&](Request request) { writer.frame(std::move(request)); });
    return 0;
}
