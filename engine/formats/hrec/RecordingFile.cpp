#include "engine/formats/hrec/RecordingFile.h"

#include "engine/base/Archive.h"
#include "engine/base/Limits.h"
#include "engine/formats/hrec/EventCodec.h"
#include "engine/formats/hrec/Frames.h"
#include "engine/formats/hrec/RecordingSurvey.h"
#include "engine/formats/hrec/RunCollector.h"
#include "engine/trace/TraceBuilder.h"

#include <fmt/format.h>

#include <algorithm>

namespace heddle {
namespace {

/// One byte of format version follows.
constexpr std::string_view recordingMagic = "\x89HREC\r\n";
constexpr unsigned char recordingFormat = 1;

/// The first frame of a recording of runs, so that a cut between two frames shows. Early files lack it. It is no event,
/// and its kind lies far past theirs, so a reader that does not know it skips it.
struct FrameCount {
    static constexpr std::size_t kind = 127;
    /// Of those that follow.
    std::uint64_t frames = 0;
};
static_assert(std::variant_size_v<Event> < FrameCount::kind);
void fields(auto& archive, FrameCount& count) {
    archive(count.frames);
}

class RecordingReader {
public:
    TracePointer read(std::string_view frames, const std::string& fileName, const std::string& readProblem) && {
        std::string problem;
        try {
            while (const auto payload = takeFrame(frames)) {
                readFrame(*payload);
            }
        } catch (const FileError&) {
            throw;
        } catch (const LimitError&) {
            throw;
        } catch (const Error& error) {
            problem = fmt::format("it is damaged: {}", error.what());
        }
        const bool endsInRun = m_collector.keepUnfinished();
        const bool isEmpty = !m_collector.latest() && !m_hasObserved;
        if (problem.empty() && (!frames.empty() || m_framesDue > 0 || endsInRun || isEmpty)) {
            problem = "it is cut short";
        }
        if (isEmpty) {
            throw FileError(fileName, "the recording holds no run; " + problem);
        }
        return finish(readProblem.empty() ? problem : readProblem);
    }

private:
    TracePointer finish(const std::string& problem) {
        Trace trace = m_collector.take();
        if (!problem.empty()) {
            trace.warnings.push_back(fmt::format("Only the start of the recording was read: {}.", problem));
            m_program.warn(trace.warnings.back());
        }
        if (trace.runs.empty()) {
            return m_program.finish();
        }
        trace.runs.back().complete &= problem.empty();
        trace.baseline = m_baseline;
        trace.journalEntries = std::move(m_journalEntries);
        return share(std::move(trace));
    }

    void readFrame(std::string_view payload) {
        m_framesDue -= m_framesDue > 0 ? 1 : 0;
        if (payload.starts_with(static_cast<char>(FrameCount::kind))) {
            FrameCount count;
            Decoder(payload.substr(1))(count);
            m_framesDue = count.frames;
        } else if (auto event = decodeEvent(payload)) {
            // A GPU is only ever described at the start of a run, which shows a cut in a file with no count.
            m_framesDue += m_framesDue == 0 && std::holds_alternative<DeviceInfo>(*event) ? 1 : 0;
            readEvent(std::move(*event));
        }
    }

    void readEvent(Event event) {
        // The run of a recording that was cut may have been saved again, as the baseline of another.
        if (std::holds_alternative<BaselinePinned>(event)) {
            m_collector.keepUnfinished();
            m_baseline = m_collector.latest();
        } else if (auto* journalBatch = std::get_if<JournalBatch>(&event)) {
            std::ranges::move(journalBatch->journalEntries, std::back_inserter(m_journalEntries));
        } else if (const auto* observed = std::get_if<Observed>(&event)) {
            m_program.add(*observed);
            m_hasObserved = true;
        } else {
            m_collector.gather(std::move(event));
        }
    }

    RunCollector m_collector;
    Ref<ObservedGraph> m_baseline;
    std::vector<JournalEntry> m_journalEntries;
    TraceBuilder m_program;
    bool m_hasObserved = false;
    /// How many more there must be.
    std::uint64_t m_framesDue = 0;
};

} // namespace

bool looksLikeRecording(std::string_view bytes) {
    return !bytes.empty() && recordingMagic.starts_with(bytes.substr(0, recordingMagic.size()));
}

TracePointer readRecording(std::string_view bytes, const std::string& fileName, const std::string& readProblem) {
    if (!looksLikeRecording(bytes) || bytes.size() <= recordingMagic.size()) {
        throw FileError(fileName, "this is not a Heddle recording, or it is cut short inside its header");
    }
    if (const auto version = static_cast<unsigned char>(bytes[recordingMagic.size()]); version != recordingFormat) {
        throw FileError(fileName, fmt::format("the recording has format version {}, and this Heddle reads version {}",
                                              version, recordingFormat));
    }
    bytes.remove_prefix(recordingMagic.size() + 1);
    try {
        surveyRecording(bytes);
        return RecordingReader().read(bytes, fileName, readProblem);
    } catch (const LimitError& error) {
        throw FileError(fileName, error.what());
    }
}

std::string writeRecording(const RunPointer& latest, const RunPointer& baseline,
                           std::span<const JournalEntry> journalEntries) {
    std::string bytes;
    FrameCount count;
    const auto append = [&](const Event& event) {
        bytes += makeFrame(encodeEvent(event), Compression::WhereItPays);
        ++count.frames;
    };
    const auto appendAny = [&](const auto& event) {
        if (event) {
            append(*event);
        }
    };
    for (const RunPointer& run : {baseline, latest != baseline ? latest : nullptr}) {
        if (!run) {
            continue;
        }
        append(run->device);
        append(run->started);
        appendAny(run->update);
        appendAny(run->replay);
        appendAny(run->answer);
        appendAny(run->inspected);
        std::ranges::for_each(run->log, append);
        std::ranges::for_each(run->buffers, append);
        append(TimedLaunches{run->totals});
        for (std::size_t position = 0; position < run->launches.size(); ++position) {
            append(run->launch(position));
        }
        if (run->complete) {
            append(RunEnded{run->droppedRecords});
        }
        if (run == baseline) {
            append(BaselinePinned{});
        }
    }
    constexpr std::size_t entriesInFrame = 4096;
    for (std::span rest = journalEntries; !rest.empty();) {
        const auto part = rest.first(std::min(rest.size(), entriesInFrame));
        append(JournalBatch{{part.begin(), part.end()}});
        rest = rest.subspan(part.size());
    }
    if (count.frames > 0) {
        Encoder encoder;
        encoder(FrameCount::kind, count);
        bytes.insert(0, makeFrame(encoder.take(), Compression::None));
    }
    return std::string(recordingMagic) + static_cast<char>(recordingFormat) + bytes;
}

} // namespace heddle
