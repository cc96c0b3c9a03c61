#include "engine/recording/RecordingFile.h"

#include "engine/base/Limits.h"
#include "engine/recording/Archive.h"
#include "engine/recording/EventCodec.h"
#include "engine/recording/Frames.h"

#include <fmt/format.h>

#include <algorithm>

namespace heddle {
namespace {

/// One byte of format version follows.
constexpr std::string_view recordingMagic = "\x89HREC\r\n";
constexpr unsigned char recordingFormat = 1;

class RecordingReader {
public:
    RecordingReader(const std::string& fileName, const ObservedHandler& onObserved)
        : m_fileName(fileName), m_onObserved(onObserved) {}

    Recording read(std::string_view frames) && {
        while (!frames.empty() && m_recording.damage.empty()) {
            try {
                readFrame(frames);
            } catch (const FileError&) {
                throw;
            } catch (const ListTooLong& error) {
                throw FileError(m_fileName, error.what());
            } catch (const Error& error) {
                m_recording.damage = fmt::format("it is damaged: {}", error.what());
            }
            if (m_bytes > limits::inputBytes || m_spans > limits::spans) {
                throw FileError(m_fileName, m_spans > limits::spans ? ListTooLong().what()
                                                                    : "the contents pass the limit of 8 GiB");
            }
        }
        if (RunPointer unfinished = m_collector.takeUnfinished()) {
            m_recording.runs.push_back(std::move(unfinished));
            m_recording.damage = m_recording.damage.empty() ? "it is cut short" : m_recording.damage;
        }
        if (m_recording.runs.empty() && !m_hasObserved) {
            throw FileError(m_fileName, "the recording holds no run" +
                                            (m_recording.damage.empty() ? "" : "; " + m_recording.damage));
        }
        return std::move(m_recording);
    }

private:
    void readFrame(std::string_view& frames) {
        const auto payload = takeFrame(frames);
        if (!payload) {
            m_recording.damage = "it is cut short";
            return;
        }
        m_bytes += payload->size();
        auto event = decodeEvent(*payload);
        if (!event) {
            return;
        }
        if (const auto* launch = std::get_if<TracedLaunch>(&*event)) {
            m_spans += launch->spans.size();
        }
        if (std::holds_alternative<BaselinePinned>(*event)) {
            m_recording.baseline = m_recording.latest();
        } else if (auto* happened = std::get_if<Happened>(&*event)) {
            std::ranges::move(happened->happenings, std::back_inserter(m_recording.happenings));
        } else if (const auto* observed = std::get_if<Observed>(&*event); observed != nullptr && m_onObserved) {
            m_onObserved(*observed);
            m_hasObserved = true;
        } else if (RunPointer run = m_collector.add(std::move(*event))) {
            m_recording.runs.push_back(std::move(run));
        }
    }

    const std::string& m_fileName;
    const ObservedHandler& m_onObserved;
    bool m_hasObserved = false;
    Recording m_recording;
    RunCollector m_collector;
    std::uint64_t m_bytes = 0;
    std::uint64_t m_spans = 0;
};

} // namespace

bool looksLikeRecording(std::string_view bytes) {
    return bytes.starts_with(recordingMagic);
}

Recording readRecording(std::string_view bytes, const std::string& fileName, const ObservedHandler& onObserved) {
    if (!looksLikeRecording(bytes) || bytes.size() == recordingMagic.size()) {
        throw FileError(fileName, "this is not a Heddle recording, or it is cut short inside its header");
    }
    if (const auto version = static_cast<unsigned char>(bytes[recordingMagic.size()]); version != recordingFormat) {
        throw FileError(fileName, fmt::format("the recording has format version {}, and this Heddle reads version {}",
                                              version, recordingFormat));
    }
    return RecordingReader(fileName, onObserved).read(bytes.substr(recordingMagic.size() + 1));
}

std::string writeRecording(const Recording& recording) {
    std::string bytes = std::string(recordingMagic) + static_cast<char>(recordingFormat);
    const auto append = [&](const Event& event) { bytes += makeFrame(encodeEvent(event), Compression::WhereItPays); };
    for (const RunPointer& run : recording.runs) {
        append(run->device);
        append(run->started);
        if (run->update) {
            append(*run->update);
        }
        std::ranges::for_each(run->log, append);
        std::ranges::for_each(run->buffers, append);
        append(TimedLaunches{run->totals});
        std::ranges::for_each(run->launches, append);
        if (run->complete) {
            append(RunEnded{run->droppedRecords});
        }
        if (run == recording.baseline) {
            append(BaselinePinned{});
        }
    }
    constexpr std::size_t happeningsInFrame = 4096;
    for (std::span rest(recording.happenings); !rest.empty();) {
        const auto part = rest.first(std::min(rest.size(), happeningsInFrame));
        append(Happened{{part.begin(), part.end()}});
        rest = rest.subspan(part.size());
    }
    return bytes;
}

} // namespace heddle
