#pragma once

#include "engine/trace/Events.h"

#include <memory>
#include <span>

namespace heddle::importing {

enum class TraceCategory : std::uint8_t {
    Ignored,
    Kernel,
    Memcpy,
    Memset,
    HostNode,
    EventNode,
    Call,
    Range,
    EdgeStart,
    EdgeEnd,
    ProcessName,
    ThreadName
};

/// What Heddle uses of an event in Chrome's trace format.
struct TraceEvent {
    TraceCategory category = TraceCategory::Ignored;
    /// Of the span, or the one that a process or thread is given.
    std::string_view name;
    /// What the program called a graph's node as it captured it.
    std::string_view label;
    /// "DtoH", where the name does not say.
    std::string_view copyKind;
    std::string_view process;
    std::string_view thread;
    Nanoseconds start{};
    Nanoseconds duration{};
    std::optional<std::uint64_t> correlation;
    std::optional<std::uint64_t> device;
    std::optional<std::uint64_t> stream;
    std::optional<std::uint64_t> registers;
    std::optional<std::uint64_t> bytes;
    std::uint64_t graph = 0;
    std::uint64_t node = 0;
    /// The two ends of an edge share it.
    std::uint64_t flow = 0;
    std::optional<Dim3> grid;
    std::optional<Dim3> block;
};

/// Exact to the nanosecond, which a double is not for a time since 1970. Nothing for no number, or an absurd one.
std::optional<Nanoseconds> parseMicroseconds(std::string_view text);

/// Keeps simdjson to one file, and its buffers from one call to the next.
class TraceEventParser {
public:
    TraceEventParser();
    ~TraceEventParser();

    /// The first `length` bytes of `text` must be exactly one JSON array; nothing if they are not. The events view the
    /// text and this object, until its next call. It may grow the capacity of `text`.
    std::optional<std::span<const TraceEvent>> parse(std::string& text, std::size_t length);
    /// How many spans of the last call had no readable time.
    std::size_t untimed() const;

    /// From the array of "deviceProperties", by ordinal. As many as could be read.
    std::vector<DeviceInfo> parseDevices(std::string text);

private:
    struct State;
    std::unique_ptr<State> m_state;
};

} // namespace heddle::importing
