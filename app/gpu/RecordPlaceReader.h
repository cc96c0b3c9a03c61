#pragma once

#include "app/gpu/JobThread.h"
#include "app/gpu/RecordOutputs.h"
#include "engine/gpu/source/PlaceFinder.h"

namespace heddle::recorder {

/// Answers each PlaceWanted with a PlaceFound in the recording, on a thread of its own.
class PlaceReader {
public:
    explicit PlaceReader(RecordOutputs& output) : m_output(output) {}

    void ask(std::uint32_t process, std::vector<raw::PlaceWanted> places) {
        if (!places.empty()) {
            m_jobs.add([this, process, places = std::move(places)] {
                std::string records;
                for (const raw::PlaceWanted& place : places) {
                    records += raw::encodeRecord(raw::PlaceFound{place.id, m_finder.linesAt(place)});
                }
                m_output.append(process, std::move(records));
            });
        }
    }
    void finish() { m_jobs.finish(); }

private:
    RecordOutputs& m_output;
    source::PlaceFinder m_finder;
    JobThread m_jobs{"some source lines are not recorded"};
};

} // namespace heddle::recorder
