#pragma once

#include "engine/trace/Trace.h"
#include "engine/trace/records/Records.h"

#include <map>

namespace heddle::test {

inline constexpr std::uint64_t mebibyte = 1U << 20U;
/// Where made-up allocations begin.
inline constexpr std::uint64_t heap = 0x7f00'0000'0000;

/// The bytes of an argument.
std::string words(const std::vector<std::uint64_t>& values);

/// Writes what the recorder would see of one made-up process. Every call takes a microsecond, and times are in those.
class Script {
public:
    using Nodes = std::vector<raw::GraphNode>;
    struct Executable {
        raw::ExecId id;
        raw::GraphId graph;
    };

    explicit Script(std::uint32_t process = 1);

    double now = 0;
    std::uint32_t thread = 10;
    bool isTracing = false;

    void add(const raw::Record& record) { m_records += raw::encodeRecord(record); }
    raw::TextId text(const std::string& text);
    raw::Call call(const std::string& name, const std::string& error = {});

    raw::GraphNode kernel(const std::string& name, const std::vector<std::uint32_t>& after = {},
                          std::vector<std::string> arguments = {});
    static raw::GraphNode node(Kind kind, const std::vector<std::uint32_t>& after = {}, raw::Params params = {});

    /// A node's id is `graph << 32 | position`. The graph is that of the capture that has just ended, or a new one.
    raw::Listing listing(Nodes nodes);
    Executable instantiate(const raw::Listing& listing, std::uint64_t flags = 0,
                           std::optional<raw::FreeMemory> free = {});
    Executable instantiate(Nodes nodes, std::uint64_t flags = 0) {
        return instantiate(listing(std::move(nodes)), flags);
    }
    void update(const Executable& executable, const raw::Listing& offered, std::uint32_t result = 0);
    void destroy(const Executable& executable);
    /// Returns its correlation id.
    std::uint32_t launch(const Executable& executable, const std::string& error = {});
    /// `index` is the driver's, in the executable.
    void span(const Executable& executable, std::uint32_t correlation, std::uint32_t index, const std::string& name,
              double start, double end);
    void range(const std::string& name, double start, double end);

    void beginCapture(const std::string& range = {});
    void endCapture(const std::string& error = {});
    void launchBeside(const std::string& name, std::vector<std::string> arguments);
    void fail(const std::string& name, const std::string& error, bool invalidates = false);
    void allocate(std::uint64_t address, std::uint64_t size, raw::AllocationKind kind = raw::AllocationKind::Plain);
    void free(std::uint64_t address);
    void exit();

    Observed event() const { return {m_process, m_records}; }

private:
    std::uint32_t m_process = 1;
    std::string m_records;
    std::map<std::string, raw::TextId> m_texts;
    std::map<std::string, raw::WorkId> m_works;
    std::uint32_t m_lastId = 0;
    raw::CaptureId m_capture;
    raw::GraphId m_captured;
};

/// Of a recording that has its end.
TracePointer traceOf(const std::vector<const Script*>& scripts);
inline TracePointer traceOf(const Script& script) {
    return traceOf({&script});
}

} // namespace heddle::test
