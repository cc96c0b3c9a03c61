#include "engine/gpu/execute/Shortage.h"

#include "engine/predict/MemoryPeak.h"

namespace heddle::cuda {
namespace {

std::string describePeak(const Revision& revision) {
    constexpr std::size_t maxNamed = 6;
    const MemoryPeak peak = findMemoryPeak(revision.document, revision.topology);
    std::vector<const Buffer*> buffers;
    buffers.reserve(peak.allocs.size());
    for (const NodeIndex index : peak.allocs) {
        buffers.push_back(revision.document.find(revision.topology.node(index).as<Alloc>()->buffer));
    }
    std::ranges::stable_sort(buffers, std::greater(), &Buffer::size);
    std::vector<std::string> named;
    for (const Buffer* buffer : std::span(buffers).first(std::min(buffers.size(), maxNamed))) {
        named.push_back(fmt::format("{} for {}", formatBytes(buffer->size()), buffer->name.text));
    }
    if (buffers.size() == 1) {
        return "The graph allocates " + named.front();
    }
    return fmt::format("The graph allocates {} at once ({}{})", formatBytes(peak.size), fmt::join(named, ", "),
                       buffers.size() > maxNamed ? ", and more" : "");
}

} // namespace

void withGraphMemory(Memory& memory, const Revision& revision, const std::function<void()>& launch) {
    if (!revision.topology.contains(Kind::Alloc)) {
        launch();
        return;
    }
    const std::string before = memory.shortage();
    if (graphMemoryPeak(revision.document, revision.topology) > memory.maxForAGraph()) {
        throw Error(fmt::format("{}, but {}.", describePeak(revision), before));
    }
    try {
        launch();
    } catch (const DriverError& error) {
        if (error.result != CUDA_ERROR_OUT_OF_MEMORY) {
            throw;
        }
        throw MemoryStranded(fmt::format("{}, but {}. The driver keeps what a failed launch has mapped, so the next "
                                         "Run starts a fresh GPU process.",
                                         describePeak(revision), before));
    }
}

} // namespace heddle::cuda
