#pragma once

#include "engine/gpu/recorder/Api.h"
#include "engine/gpu/recorder/Stacks.h"

namespace heddle::recorder {

/// Follows stream captures, and what happens beside them while they are open.
class Captures {
public:
    explicit Captures(Spool& spool) : m_spool(spool) {}

    void returned(const DriverCall& call);
    /// Notes a launch, memcpy or memset whose stream is not capturing. Call it only while a capture is open.
    void workLaunched(const DriverCall& call, Stacks& stacks);
    /// The open captures that have been invalidated since the last call.
    std::vector<raw::CaptureId> takeInvalidated();
    void contextDestroyed(CUcontext context);

    bool anyIsOpen() const { return m_anyIsOpen; }
    raw::CaptureId begunBy(std::uint32_t thread);

private:
    struct Open {
        raw::CaptureId id;
        CUstream stream = nullptr;
        CUcontext context = nullptr;
        std::uint32_t thread = 0;
        /// The graph that it adds to, if the program named one.
        raw::GraphId into;
        bool isInvalidated = false;

        /// One handle names every thread's own stream.
        bool isOn(CUstream other, std::uint32_t caller) const {
            return stream == other && (stream != CU_STREAM_PER_THREAD || thread == caller);
        }
    };

    void began(const DriverCall& call, CUstream stream, CUstreamCaptureMode mode, CUgraph into = nullptr);
    void ended(const DriverCall& call, CUstream stream, raw::GraphId graph);

    Spool& m_spool;
    std::atomic_bool m_anyIsOpen = false;

    /// Never held during a driver call.
    std::mutex m_mutex;
    std::vector<Open> m_open;
    raw::CaptureId m_last;
};

} // namespace heddle::recorder
