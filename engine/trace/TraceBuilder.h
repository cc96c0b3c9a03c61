#pragma once

#include "engine/trace/Trace.h"

namespace heddle {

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

    /// All that has come so far. More can be added afterwards. O(spans log spans).
    TracePointer finish() const;

private:
    struct State;
    std::unique_ptr<State> m_state;
};

} // namespace heddle
