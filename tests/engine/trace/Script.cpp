#include "tests/engine/trace/Script.h"

#include "engine/trace/TraceBuilder.h"
#include "tests/engine/analysis/MadeUp.h"

#include <cstring>

namespace heddle::test {
namespace {

raw::NodeId idIn(std::uint32_t graph, std::uint32_t index) {
    return raw::NodeId{graph} << 32U | index;
}

} // namespace

std::string words(const std::vector<std::uint64_t>& values) {
    std::string bytes(values.size() * sizeof(std::uint64_t), '\0');
    std::memcpy(bytes.data(), values.data(), bytes.size());
    return bytes;
}

Script::Script(std::uint32_t process) : m_process(process) {
    add(raw::ProcessBegan{.id = 100 + process, .name = "worker"});
    add(raw::Device{.name = "Made-up GPU", .memory = {1024 * mebibyte}, .busId = "0000:01:00.0"});
}

raw::TextId Script::text(const std::string& text) {
    if (text.empty()) {
        return {};
    }
    const auto [entry, isNew] = m_texts.try_emplace(text, raw::TextId{static_cast<std::uint32_t>(m_texts.size() + 1)});
    if (isNew) {
        add(raw::Text{entry->second, text});
    }
    return entry->second;
}

raw::Call Script::call(const std::string& name, const std::string& error) {
    now += 1;
    return {us(now - 1), us(now), thread, text(name), text(error), ++m_lastId};
}

raw::GraphNode Script::kernel(const std::string& name, const std::vector<std::uint32_t>& after,
                              std::vector<std::string> arguments) {
    return node(Kind::Kernel, after,
                raw::KernelParams{
                    .symbol = text(name), .grid = {1, 1, 1}, .block = {32, 1, 1}, .arguments = std::move(arguments)});
}

raw::GraphNode Script::node(Kind kind, const std::vector<std::uint32_t>& after, raw::Params params) {
    raw::GraphNode made{.kind = kind, .params = std::move(params)};
    made.dependencies.reserve(after.size());
    for (const std::uint32_t from : after) {
        made.dependencies.push_back({from});
    }
    return made;
}

raw::Listing Script::listing(Nodes nodes) {
    const raw::GraphId graph = m_captured ? std::exchange(m_captured, {}) : raw::GraphId{++m_lastId};
    for (std::uint32_t position = 0; position < nodes.size(); ++position) {
        nodes[position].id = idIn(graph.value, position);
    }
    raw::Listing made{{++m_lastId}, graph, std::move(nodes)};
    add(made);
    return made;
}

Script::Executable Script::instantiate(const raw::Listing& listing, std::uint64_t flags,
                                       std::optional<raw::FreeMemory> free) {
    const raw::ExecId id{++m_lastId};
    raw::Instantiated made{.call = call("cuGraphInstantiate"),
                           .executable = id,
                           .listing = listing.id,
                           .flags = flags,
                           .tracedAs = id.value,
                           .freeMemory = free};
    for (std::uint32_t position = 0; position < listing.nodes.size(); ++position) {
        if (!listing.nodes[position].parent) {
            made.clones.push_back({listing.nodes[position].id, idIn(id.value, position)});
        }
    }
    add(made);
    return {id, listing.graph};
}

void Script::update(const Executable& executable, const raw::Listing& offered, std::uint32_t result) {
    add(raw::GraphUpdate{call("cuGraphExecUpdate", result == 0 ? "" : "CUDA_ERROR_GRAPH_EXEC_UPDATE_FAILURE"),
                         executable.id, offered.id, result});
}

void Script::destroy(const Executable& executable) {
    add(raw::ExecutableDestroyed{call("cuGraphExecDestroy"), executable.id});
}

std::uint32_t Script::launch(const Executable& executable, const std::string& error) {
    const raw::Call made = call("cuGraphLaunch", error);
    add(raw::GraphLaunched{made, executable.id, 0, isTracing});
    return made.correlation;
}

void Script::span(const Executable& executable, std::uint32_t correlation, std::uint32_t index, const std::string& name,
                  double start, double end) {
    const auto [work, isNew] = m_works.try_emplace(name, raw::WorkId{static_cast<std::uint32_t>(m_works.size() + 1)});
    if (isNew) {
        add(raw::WorkDefined{work->second, Kind::Kernel, text(name), {1, 1, 1}, {32, 1, 1}});
    }
    add(raw::GpuActivity{{{us(start), us(end), work->second, 0, 7, correlation, idIn(executable.id.value, index)}}});
}

void Script::range(const std::string& name, double start, double end) {
    add(raw::Range{us(start), us(end), thread, text(name)});
}

void Script::beginCapture(const std::string& range) {
    m_capture = {++m_lastId};
    add(raw::CaptureBegan{.call = call("cuStreamBeginCapture"),
                          .capture = m_capture,
                          .ranges =
                              range.empty() ? std::vector<raw::TextId>{} : std::vector{text("outer"), text(range)}});
}

void Script::endCapture(const std::string& error) {
    m_captured = {error.empty() ? ++m_lastId : 0};
    add(raw::CaptureEnded{call("cuStreamEndCapture", error), m_capture, m_captured});
}

void Script::launchBeside(const std::string& name, std::vector<std::string> arguments) {
    add(raw::UncapturedWork{.call = call("cuLaunchKernel"), .symbol = text(name), .arguments = std::move(arguments)});
}

void Script::fail(const std::string& name, const std::string& error, bool invalidates) {
    add(raw::CallFailed{call(name, error), {}, invalidates ? std::vector{m_capture} : std::vector<raw::CaptureId>{}});
}

void Script::allocate(std::uint64_t address, std::uint64_t size, raw::AllocationKind kind) {
    add(raw::Allocated{call("cuMemAlloc"), kind, address, {size}});
}

void Script::free(std::uint64_t address) {
    add(raw::Freed{call("cuMemFree"), raw::AllocationKind::Plain, address});
}

void Script::exit() {
    add(raw::ProcessEnded{us(now)});
}

TracePointer traceOf(const std::vector<const Script*>& scripts) {
    TraceBuilder builder;
    for (const Script* script : scripts) {
        builder.add(script->event());
    }
    builder.add({0, raw::encodeRecord(raw::ProgramEnded{})});
    return builder.finish();
}

} // namespace heddle::test
