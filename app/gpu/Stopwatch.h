#pragma once

#include "engine/api/Worker.h"

namespace heddle {

/// Times a run in a second heddle-gpu, which never loads CUPTI. Once CUPTI has traced a conditional's body, that body
/// stays slower, by about a fifth for short kernels, even with tracing off.
class Stopwatch {
public:
    /// Throws Error with the other process's reason, such as a lack of memory for a second set of buffers.
    TimedLaunches time(RunRequest request, Bytes buffers);

private:
    std::optional<Worker> m_worker;
};

} // namespace heddle
