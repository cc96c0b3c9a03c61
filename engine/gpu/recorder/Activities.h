#pragma once

#include "engine/gpu/recorder/ActivityBuffers.h"
#include "engine/gpu/recorder/Api.h"
#include "engine/gpu/recorder/Spool.h"

namespace heddle::recorder {

/// CUPTI's activity records, turned into GpuActivity. A process has one, which is never destroyed.
class Activities {
public:
    explicit Activities(Spool& spool);

    /// False, with a notice, if CUPTI refuses. While it traces copies between GPUs, CUPTI can give the copy before a
    /// graph's first launch the end time of a later launch, so they are asked for only by a process that can make them.
    bool setEnabled(bool enabled, bool withPeerCopies);
    /// With any subscriber, CUPTI visits each node in each launch call, unless it traces graphs as wholes. That hides
    /// their nodes from every tracer, and can crash a program whose nodes were traced before. False if CUPTI refuses.
    bool setWholeGraphs(bool enabled);
    /// What has ended; or, at exit, everything.
    void flush(bool forced);
    /// Takes every buffer back, and leaves CUPTI alone until it is next enabled.
    void release();
    std::uint64_t spans() const { return m_spans; }

    static void takeBack(CUcontext context, std::uint32_t stream, std::uint8_t* buffer, std::size_t size,
                         std::size_t used) noexcept;

private:
    /// A WorkDefined without its id.
    using WorkKey = std::array<std::uint64_t, 6>;
    struct WorkHash {
        std::size_t operator()(const WorkKey& key) const;
    };
    struct Batch;

    static void lend(std::uint8_t** buffer, std::size_t* size, std::size_t* maxRecords) noexcept;
    void read(std::uint8_t* buffer, std::size_t used);
    void add(Batch& batch, const CUpti_Activity* record);
    template <class Record>
    void add(Batch& batch, const Record& record, raw::WorkDefined work);
    bool registerBuffers();
    bool accepted(CUptiResult result);

    Spool& m_spool;
    std::atomic_bool m_registered = false;
    std::atomic_uint64_t m_spans = 0;
    ActivityBuffers m_buffers;

    std::mutex m_mutex;
    std::unordered_map<WorkKey, raw::WorkId, WorkHash> m_works;
    raw::WorkId m_lastWork;
};

} // namespace heddle::recorder
