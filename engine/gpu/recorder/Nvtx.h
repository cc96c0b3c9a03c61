#pragma once

#include "engine/gpu/recorder/Spool.h"

/// NVTX ranges. They are followed from the program's first one, which may come before it starts CUDA.
namespace heddle::recorder {

/// The names of the calling thread's pushed ranges, outermost first.
std::vector<std::string> openRangeNames();
std::vector<raw::TextId> openRanges(Spool& spool);

/// Shows the recorder's own work on the program's thread as a range, if it was long, so that the time is not taken for
/// the program's.
class OwnRange {
public:
    explicit OwnRange(const char* name, Nanoseconds least = std::chrono::microseconds(50));
    OwnRange(const OwnRange&) = delete;
    OwnRange& operator=(const OwnRange&) = delete;
    ~OwnRange();

private:
    const char* m_name;
    Nanoseconds m_least;
    Nanoseconds m_start;
};

} // namespace heddle::recorder
