#include "engine/formats/hrec/RecordingSurvey.h"

#include "engine/base/Archive.h"
#include "engine/formats/hrec/Frames.h"
#include "engine/formats/hrec/RecordSurvey.h"
#include "engine/trace/Events.h"

namespace heddle {
namespace {

/// Observed, with no copy of its records.
struct ObservedView {
    std::uint32_t process = 0;
    std::string_view records;
};
void fields(Decoder& archive, ObservedView& observed) {
    archive(observed.process, observed.records);
}

} // namespace

void surveyRecording(std::string_view frames) try {
    RecordSurvey records;
    limits::requireInputBytes(payloadSizeOf(frames));
    std::uint64_t spans = 0;
    std::uint64_t entries = 0;
    while (const auto payload = takeFrame(frames)) {
        Decoder decoder(*payload);
        std::size_t kind = 0;
        FirstList list;
        decoder(kind);
        if (kind == indexIn<Event, TracedLaunch>() || kind == indexIn<Event, TimedLaunches>()) {
            decoder(list);
            spans = saturatingSum(spans, list.length);
        } else if (kind == indexIn<Event, JournalBatch>()) {
            decoder(list);
            entries = saturatingSum(entries, list.length);
        } else if (kind == indexIn<Event, Observed>()) {
            ObservedView observed;
            decoder(observed);
            records.add(observed.process, observed.records);
        }
        entries = saturatingSum(entries, 1);
        limits::requireSpans(spans);
        limits::requireEntries(entries);
    }
} catch (const LimitError&) {
    throw;
} catch (const Error&) {
    // The reading ends at the same damage, and names it.
    return;
}

} // namespace heddle
