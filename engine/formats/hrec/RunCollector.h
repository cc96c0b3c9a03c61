#pragma once

#include "engine/trace/Trace.h"

#include <map>

namespace heddle {

/// Makes a trace of the runs that heddle-gpu reports, whether their events come from a live process or from a file.
/// A run has only the times within each launch, so the launches are set one after another, at round times.
class RunCollector {
public:
    /// Returns the run that this event completes, if it does, in a trace of its own.
    RunPointer add(Event event);

    /// Adds to the one trace that `take` returns. Throws Error for an event that contradicts its run.
    void gather(Event event);
    /// Keeps the run that is still open. False if there is none.
    bool keepUnfinished();
    /// The graph of the last run that was kept.
    Ref<ObservedGraph> latest() const { return lastOf(m_trace.graphs); }
    Trace take();

private:
    void addToRun(Event& event);
    void addLaunch(const TracedLaunch& launch, std::vector<Ref<Work>>& works);
    Ref<Work> addWork(NodeIndex index);

    DeviceInfo m_device;
    std::optional<Run> m_open;
    /// They enter the trace with their run, which may yet fail.
    std::vector<TracedLaunch> m_launches;
    Trace m_trace;
    std::map<std::string, Ref<WorkName>> m_names;
    Nanoseconds m_nextStart{};
};

} // namespace heddle
