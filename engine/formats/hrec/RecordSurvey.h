#pragma once

#include <cstdint>
#include <map>
#include <string_view>

namespace heddle {

/// Holds the recording of a program to the limits before anything is built from it. Of a large record it reads only
/// the lengths of its lists.
class RecordSurvey {
public:
    /// Throws LimitError, or Error for damage.
    void add(std::uint32_t process, std::string_view records);

private:
    void addRecord(std::uint32_t process, std::uint64_t kind, std::string_view record);

    std::uint64_t m_spans = 0;
    std::uint64_t m_entries = 0;
    /// In the listings that were instantiated, and in `m_unused`. One that only updates an executable adds none.
    std::uint64_t m_nodes = 0;
    /// The sizes of the listings that no record has named yet, by process and id.
    std::map<std::pair<std::uint32_t, std::uint64_t>, std::uint64_t> m_unused;
};

} // namespace heddle
