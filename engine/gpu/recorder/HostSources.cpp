#include "engine/gpu/recorder/HostSources.h"

#include <sys/uio.h>
#include <unistd.h>

#include <array>

namespace heddle::recorder {
namespace {

constexpr std::size_t maxSources = 8;
constexpr std::size_t maxWatchedBytes = 4096;

/// Through the kernel, since the program may have freed the memory.
std::optional<std::size_t> hashOfMemory(const HostSources::Source& source) {
    std::array<char, maxWatchedBytes> bytes{};
    const iovec to{bytes.data(), source.size};
    const iovec from{reinterpret_cast<void*>(source.address), source.size};
    return std::cmp_equal(process_vm_readv(getpid(), &to, 1, &from, 1, 0), source.size)
               ? std::optional(std::hash<std::string_view>()({bytes.data(), source.size}))
               : std::nullopt;
}

} // namespace

std::vector<HostSources::Source> HostSources::sourcesIn(std::span<const raw::GraphNode> nodes) {
    std::vector<Source> sources;
    for (const raw::GraphNode& node : nodes) {
        const auto* copy = std::get_if<raw::MemcpyParams>(&node.params);
        if (copy != nullptr && copy->source.memory == raw::MemoryKind::Pinned && sources.size() < maxSources) {
            sources.push_back({copy->source.address, std::min<std::size_t>(copy->width.value, maxWatchedBytes)});
        }
    }
    return sources;
}

void HostSources::watch(raw::ExecId executable, std::vector<Source> sources) {
    const std::scoped_lock lock(m_mutex);
    const auto old = m_watched.extract(executable);
    for (std::size_t index = 0; old && index < std::min(sources.size(), old.mapped().size()); ++index) {
        const Source& before = old.mapped()[index];
        sources[index] =
            before.address == sources[index].address && before.size == sources[index].size ? before : sources[index];
    }
    if (!sources.empty()) {
        m_watched[executable] = std::move(sources);
    }
}

void HostSources::launching(raw::ExecId executable, bool isTraced) {
    const std::scoped_lock lock(m_mutex);
    const auto watched = m_watched.find(executable);
    if (watched == m_watched.end()) {
        return;
    }
    for (Source& source : watched->second) {
        const auto before = std::exchange(source.hash, isTraced ? hashOfMemory(source) : std::nullopt);
        if (before && source.hash && before != source.hash) {
            m_spool.write(raw::HostSourceChanged{m_spool.now(), executable, source.address});
        }
    }
}

} // namespace heddle::recorder
