#include "engine/base/Error.h"
#include "engine/formats/hrec/RunCollector.h"
#include "engine/protocol/Link.h"
#include "engine/trace/Run.h"
#include "tests/fuzz/Mutate.h"

namespace heddle::fuzz {
namespace {

/// In uneven parts, as a pipe delivers them.
template <class Reader>
void readInParts(std::string_view bytes, const auto& take) {
    Reader reader;
    try {
        for (std::size_t at = 0, part = 1; at < bytes.size(); at += part, part = 2 * part + 1) {
            reader.feed(bytes.substr(at, part));
            while (auto message = reader.next()) {
                take(std::move(*message));
            }
        }
    } catch (const Error&) {
        return;
    }
}

} // namespace
} // namespace heddle::fuzz

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t maximum,
                                               unsigned seed) {
    return heddle::fuzz::mutateFrames(data, size, maximum, seed, 0);
}

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
    using namespace heddle;
    const std::string bytes(data, size);
    for (const std::string& stream : {bytes, linkGreeting() + bytes}) {
        RunCollector runs;
        fuzz::readInParts<EventReader>(stream, [&](Event event) { runs.add(std::move(event)); });
    }
    RequestWriter writer;
    fuzz::readInParts<RequestReader>(bytes, [&](Request request) { writer.frame(std::move(request)); });
    return 0;
}
