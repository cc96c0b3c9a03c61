#pragma once

#include "app/cli/Commands.h"
#include "engine/protocol/Client.h"

namespace heddle::cli {

/// A heddle-gpu process that is asked one thing at a time. While this object lives, Ctrl+C and a request to
/// terminate end that process first, since a kernel that never returns would keep it alive.
class GpuClient {
public:
    struct Reply {
        std::vector<Event> events;
        std::optional<Failed> failure;
    };

    explicit GpuClient(const Machine& machine, Client::Purpose purpose = Client::Purpose::Work);
    ~GpuClient();
    GpuClient(const GpuClient&) = delete;
    GpuClient& operator=(const GpuClient&) = delete;

    /// Past the limit, the process is ended and the request fails as Lost. Throws CommandError if interrupted, or
    /// if the host cannot be used.
    Reply ask(const Request& request, std::optional<std::chrono::milliseconds> limit);
    HostTrouble hostTrouble() const { return m_process->trouble(); }
    /// All that the process has reported so far, during requests and between them.
    const std::vector<JournalEntry>& journalEntries() const { return m_journalEntries; }

private:
    std::optional<Client> m_process;
    std::vector<JournalEntry> m_journalEntries;
    bool m_ended = false;
};

/// Where nothing can be compiled, it says so on standard error and returns nothing.
std::optional<SourceFacts> compileCode(const Document& document, const Machine& machine);

} // namespace heddle::cli
