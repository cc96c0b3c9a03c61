#pragma once

#include "app/gpu/RecordCodeReader.h"
#include "app/gpu/RecordPlaceReader.h"

#include <map>
#include <set>

namespace heddle::recorder {

/// Moves what the program's processes have spooled into the recording, in whole records.
class SpoolMerger {
public:
    SpoolMerger(std::filesystem::path folder, RecordOutputs& output);

    /// Takes a bounded amount from each spool. False once there was nothing more to take.
    bool merge();
    /// Brings the recording up to a paused process, source lines included. Gives that process's number in it.
    std::uint32_t catchUp(const std::string& stem);
    /// Takes the rest, and waits a while for kernels whose code is still being read. `killed` is the program's id
    /// if a signal ended it, which the recording says already.
    void finish(std::uint64_t killed);
    bool hasProcesses() const { return !m_processes.empty(); }
    /// What the recording holds, for the user.
    std::string summary() const;

private:
    struct Process {
        std::uint32_t number = 0;
        std::uint64_t spoolOffset = 0;
        std::uint64_t wantedOffset = 0;
        raw::ProcessBegan began;
        bool hasFile = false;
        bool hasLaunched = false;
        bool hasEnded = false;
    };

    bool mergeSpool(const std::string& stem, Process& process);
    /// From the process's first records. False if they are to wait.
    bool assignFile(std::string_view records, Process& process);
    void passOnWanted(const std::string& stem, Process& process);
    /// Gives the records without the places, whose paths stay on this machine.
    std::string tally(std::string_view records, Process& process, std::vector<raw::PlaceWanted>& places);
    void warnOfDriverFaults(const raw::Listing& listing);

    std::filesystem::path m_folder;
    RecordOutputs& m_output;
    CodeReader m_code;
    PlaceReader m_places;
    /// By the stem of their files.
    std::map<std::string, Process> m_processes;
    std::set<std::string_view> m_shapesWarnedOf;
    bool m_isFinishing = false;
    std::uint64_t m_executables = 0;
    std::uint64_t m_launches = 0;
    std::uint64_t m_dropped = 0;
};

} // namespace heddle::recorder
