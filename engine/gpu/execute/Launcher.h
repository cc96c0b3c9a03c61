#pragma once

#include "engine/gpu/execute/Gate.h"
#include "engine/gpu/execute/LiveExecutable.h"

namespace heddle::cuda {

/// Numbers a workspace's graph launches, notes what they hold and leave allocated, and holds them in flight.
class Launcher {
public:
    struct Manner {
        bool hold = false;
        bool traced = false;
    };

    explicit Launcher(Resources& resources) : m_resources(resources) {}

    /// `batch` makes the launches and waits for them.
    void runBatch(LiveExecutable& executable, std::uint32_t launches, const std::function<void()>& batch);
    /// A traced first launch would wait for a held one, unless this was done before the hold.
    void uploadTraced(const LiveExecutable& executable);
    void launch(LiveExecutable& executable, Manner manner);
    void letGo();

    bool isHolding() const { return m_gate.has_value(); }
    /// Throws Error if a launch is held.
    void requireIdle(std::string_view what) const;
    /// Call between requests. It finishes the launches if the gate had to open by itself.
    void watch();

private:
    struct InFlight {
        OwnerId owner;
        ExecutableId executable;
        std::uint32_t number = 0;
        Owned<CUevent> end;
    };

    OwnerId begin(const LiveExecutable& executable, std::uint32_t launches, Nanoseconds time);
    void noteEscaped(const LiveExecutable& executable);
    void resetBuffers(const Revision& revision);
    void submit(LiveExecutable& executable);
    void closeGate();
    void finishHeld();

    Resources& m_resources;
    std::uint32_t m_launches = 0;
    std::optional<Storage> m_flag;
    Owned<CUstream> m_sideStream;
    Owned<CUevent> m_passedGate;
    std::optional<Gate> m_gate;
    std::vector<InFlight> m_inFlight;
};

} // namespace heddle::cuda
