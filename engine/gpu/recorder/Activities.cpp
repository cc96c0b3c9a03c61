#include "engine/gpu/recorder/Activities.h"

#include "engine/gpu/recorder/Clock.h"

namespace heddle::recorder {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t maxWorks = 65536;

/// CUPTI's callbacks carry no pointer of ours.
std::atomic<Activities*> receiver = nullptr;

std::string_view copyName(std::uint8_t kind) {
    constexpr auto names = std::to_array<std::string_view>({"Memcpy", "Memcpy HtoD", "Memcpy DtoH", "Memcpy HtoA",
                                                            "Memcpy AtoH", "Memcpy AtoA", "Memcpy AtoD", "Memcpy DtoA",
                                                            "Memcpy DtoD", "Memcpy HtoH", "Memcpy PtoP"});
    return names[kind < names.size() ? kind : 0];
}

raw::Size3 unsignedSize(std::int32_t x, std::int32_t y, std::int32_t z) {
    return {static_cast<std::uint32_t>(x), static_cast<std::uint32_t>(y), static_cast<std::uint32_t>(z)};
}

void sayBuffersAreCleared(bool cleared) {
    std::uint8_t value = cleared ? 1 : 0;
    std::size_t size = sizeof value;
    TOOLS(cuptiActivitySetAttribute, CUPTI_ACTIVITY_ATTR_ZEROED_OUT_ACTIVITY_BUFFER, &size, &value);
}

} // namespace

Activities::Activities(Spool& spool) : m_spool(spool) {
    receiver = this;
}

struct Activities::Batch {
    Nanoseconds latest;
    raw::GpuActivity activity;
    std::uint64_t unfinished = 0;
    /// Records of one kernel share its name, which can be kilobytes long.
    std::unordered_map<const char*, raw::TextId> names;
};

std::size_t Activities::WorkHash::operator()(const WorkKey& key) const {
    return std::hash<std::string_view>()({reinterpret_cast<const char*>(key.data()), sizeof key});
}

bool Activities::accepted(CUptiResult result) {
    if (result != CUPTI_SUCCESS) {
        m_spool.notice(raw::NoticeKind::CuptiError, "CUPTI refused to trace the GPU, with " + nameOf(result) + '.');
    }
    return result == CUPTI_SUCCESS;
}

bool Activities::registerBuffers() {
    if (!m_registered && accepted(TOOLS(cuptiActivityRegisterCallbacks, lend, takeBack))) {
        m_registered = true;
        sayBuffersAreCleared(true);
    }
    return m_registered;
}

bool Activities::setWholeGraphs(bool enabled) {
    constexpr auto kind = CUPTI_ACTIVITY_KIND_GRAPH_TRACE;
    return registerBuffers() &&
           (enabled ? TOOLS(cuptiActivityEnable, kind) : TOOLS(cuptiActivityDisable, kind)) == CUPTI_SUCCESS;
}

bool Activities::setEnabled(bool enabled, bool withPeerCopies) {
    if (!registerBuffers()) {
        return false;
    }
    const auto set = [&](CUpti_ActivityKind kind) {
        return enabled ? TOOLS(cuptiActivityEnable, kind) : TOOLS(cuptiActivityDisable, kind);
    };
    if (!accepted(set(CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL))) {
        return false;
    }
    for (const auto kind : {CUPTI_ACTIVITY_KIND_MEMCPY, CUPTI_ACTIVITY_KIND_MEMCPY2, CUPTI_ACTIVITY_KIND_MEMSET}) {
        if (withPeerCopies || kind != CUPTI_ACTIVITY_KIND_MEMCPY2) {
            accepted(set(kind));
        }
    }
    return true;
}

void Activities::flush(bool forced) {
    if (!m_registered) {
        return;
    }
    TOOLS(cuptiActivityFlushAll, forced ? CUPTI_ACTIVITY_FLAG_FLUSH_FORCED : CUPTI_ACTIVITY_FLAG_NONE);
    m_buffers.shrinkIfQuiet();
    std::size_t dropped = 0;
    if (TOOLS(cuptiActivityGetNumDroppedRecords, nullptr, 0, &dropped) == CUPTI_SUCCESS && dropped > 0) {
        m_spool.write(raw::Dropped{m_spool.now(), dropped, 0});
    }
}

void Activities::release() {
    flush(true);
    if (m_registered.exchange(false)) {
        sayBuffersAreCleared(false);
    }
}

void Activities::lend(std::uint8_t** buffer, std::size_t* size, std::size_t* maxRecords) noexcept {
    Activities& self = *receiver;
    const std::span lent = self.m_buffers.lend(self.m_spool.now());
    *buffer = lent.data();
    *size = lent.size();
    *maxRecords = 0;
}

void Activities::takeBack(CUcontext /*context*/, std::uint32_t /*stream*/, std::uint8_t* buffer, std::size_t size,
                          std::size_t used) noexcept {
    Activities& self = *receiver;
    try {
        self.read(buffer, used);
    } catch (...) {
        self.m_spool.close();
    }
    if (buffer != nullptr) {
        self.m_buffers.takeBack({buffer, size}, used);
    }
}

void Activities::read(std::uint8_t* buffer, std::size_t used) {
    if (used == 0) {
        return;
    }
    const std::scoped_lock lock(m_mutex);
    Batch batch{.latest = m_spool.now() + 1min};
    for (CUpti_Activity* record = nullptr; TOOLS(cuptiActivityGetNextRecord, buffer, used, &record) == CUPTI_SUCCESS;) {
        add(batch, record);
    }
    m_spans += batch.activity.records.size();
    if (!batch.activity.records.empty()) {
        m_spool.write(std::move(batch.activity));
    }
    if (batch.unfinished > 0) {
        m_spool.write(raw::Dropped{m_spool.now(), 0, batch.unfinished});
    }
}

template <class Record>
void Activities::add(Batch& batch, const Record& record, raw::WorkDefined work) {
    const Nanoseconds start = timeAt(record.start) - m_spool.origin();
    const Nanoseconds end = timeAt(record.end) - m_spool.origin();
    if (start < Nanoseconds{} || end < start || end > batch.latest) {
        ++batch.unfinished;
        return;
    }
    const auto both = [](std::uint64_t high, std::uint32_t low) { return high << 32U | low; };
    const WorkKey key{both(static_cast<std::uint64_t>(work.kind), work.name.value),
                      both(work.grid.x, work.block.x),
                      both(work.grid.y, work.block.y),
                      both(work.grid.z, work.block.z),
                      work.registers,
                      work.size.value};
    if (m_works.size() > maxWorks) {
        m_works.clear();
    }
    raw::WorkId& id = m_works[key];
    if (!id) {
        work.id = id = {++m_lastWork.value};
        m_spool.write(work);
    }
    batch.activity.records.push_back(
        {start, end, id, record.deviceId, record.streamId, record.correlationId, record.graphNodeId});
}

void Activities::add(Batch& batch, const CUpti_Activity* record) {
    const auto addCopy = [&](const auto& copy) {
        add(batch, copy, {.kind = Kind::Memcpy, .name = m_spool.text(copyName(copy.copyKind)), .size = {copy.bytes}});
    };
    if (record->kind == CUPTI_ACTIVITY_KIND_MEMCPY) {
        addCopy(*reinterpret_cast<const CUpti_ActivityMemcpy6*>(record));
    } else if (record->kind == CUPTI_ACTIVITY_KIND_MEMCPY2) {
        addCopy(*reinterpret_cast<const CUpti_ActivityMemcpyPtoP4*>(record));
    } else if (record->kind == CUPTI_ACTIVITY_KIND_MEMSET) {
        const auto& set = *reinterpret_cast<const CUpti_ActivityMemset4*>(record);
        add(batch, set, {.kind = Kind::Memset, .name = m_spool.text("Memset"), .size = {set.bytes}});
    } else if (record->kind == CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL) {
        const auto& kernel = *reinterpret_cast<const CUpti_ActivityKernel10*>(record);
        const char* symbol = kernel.name;
        raw::TextId& name = batch.names[symbol];
        if (!name && symbol != nullptr) {
            name = m_spool.text(symbol);
        }
        add(batch, kernel,
            {.kind = Kind::Kernel,
             .name = name,
             .grid = unsignedSize(kernel.gridX, kernel.gridY, kernel.gridZ),
             .block = unsignedSize(kernel.blockX, kernel.blockY, kernel.blockZ),
             .registers = kernel.registersPerThread,
             .size = {static_cast<std::uint32_t>(kernel.staticSharedMemory + kernel.dynamicSharedMemory)}});
    }
}

} // namespace heddle::recorder
