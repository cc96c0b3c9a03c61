#pragma once

#include "engine/trace/Trace.h"
#include "engine/trace/records/Records.h"

#include <set>

namespace heddle {

/// What one executable graph holds, after all the updates that it has had.
struct HeldGraph {
    Ref<ObservedExecutable> executable;
    /// The version of its graph, which has the name that users know.
    Ref<ObservedGraph> version;
    /// One more graph of the trace, made from `listing`. Its nodes name no buffers.
    Ref<ObservedGraph> graph;
    raw::Listing listing;
    std::set<NodeIndex> disabled;
    std::uint32_t ordinal = 0;
};

/// Makes a trace of what the recorder saw, whether it comes from a live program or from a file. Records that
/// contradict the others are left out, and counted in Trace::warnings.
class TraceBuilder {
public:
    TraceBuilder();
    TraceBuilder(TraceBuilder&& other) noexcept;
    TraceBuilder& operator=(TraceBuilder&& other) noexcept;
    ~TraceBuilder();

    /// Throws Error for bytes that are no records, or past a limit. What came before is kept.
    void add(const Observed& event);
    /// A sentence for Trace::warnings, such as where the file was cut.
    void warn(std::string warning);
    bool isEmpty() const;
    /// Call this before the process's records, and `takeFollowed` after them. That throws Error if it was never made.
    void follow(std::uint32_t process, raw::ExecId executable);
    HeldGraph takeFollowed(std::uint32_t process);

    /// All that has come so far. More can be added afterwards. O(spans log spans).
    TracePointer finish() const;

private:
    struct State;
    std::unique_ptr<State> m_state;
};

} // namespace heddle
