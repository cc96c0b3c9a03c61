#pragma once

#include "engine/protocol/Client.h"

namespace heddle::cuda {

/// Whether this process is one. A helper has none of its own.
bool isHelper();

/// Two more heddle-gpu processes, each started when it is first needed, for what CUPTI gets wrong.
/// Each makes the whole run again, with buffers of its own. Both throw Error with the other process's reason, such as a
/// lack of memory.
class Helpers {
public:
    /// The run that they are to repeat, and its document.
    void follow(const RunRequest& request, const Document& document);

    /// In a process that never loads CUPTI.
    TimedLaunches time(std::uint32_t launches);
    /// In a process that starts afresh if CUPTI makes it fault, or describes a kernel in a body as one of an executable
    /// that is gone.
    std::vector<TracedLaunch> trace(std::uint32_t launches);

private:
    template <class Wanted>
    std::vector<Wanted> eventsOfRun(std::optional<Client>& client, std::uint32_t launches);

    RunRequest m_request;
    Bytes m_buffers;
    std::optional<Client> m_timer;
    std::optional<Client> m_tracer;
};

} // namespace heddle::cuda
