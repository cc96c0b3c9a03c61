#pragma once

#include "engine/gpu/recorder/Spool.h"

#include <span>

namespace heddle::recorder {

/// Notes when the pinned memory that a graph copies from has changed between two launches. It keeps a hash of the
/// start of each source, and writes none of the contents.
class HostSources {
public:
    struct Source {
        std::uint64_t address = 0;
        std::size_t size = 0;
        std::optional<std::size_t> hash;
    };

    /// The first few.
    static std::vector<Source> sourcesIn(std::span<const raw::GraphNode> nodes);

    explicit HostSources(Spool& spool) : m_spool(spool) {}

    /// None forgets the executable graph.
    void watch(raw::ExecId executable, std::vector<Source> sources);
    /// Before each launch. Only a traced one shows when its copy ran.
    void launching(raw::ExecId executable, bool isTraced);

private:
    Spool& m_spool;
    std::mutex m_mutex;
    std::unordered_map<raw::ExecId, std::vector<Source>> m_watched;
};

} // namespace heddle::recorder
