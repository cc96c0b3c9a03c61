#include "engine/trace/TraceBuilder.h"

#include "engine/trace/builder/Finish.h"
#include "engine/trace/builder/GraphReader.h"
#include "engine/trace/records/Records.h"

#include <fmt/ranges.h>

#include <algorithm>

namespace heddle {
namespace building {
namespace {

void addOnce(std::vector<std::string>& list, const std::string& text) {
    constexpr std::size_t maximum = 100;
    if (list.size() < maximum && std::ranges::find(list, text) == list.end()) {
        list.push_back(text);
    }
}

/// Hands each record of one process to the reader of its kind.
class ProcessReader {
public:
    explicit ProcessReader(Draft& draft) : m_context(draft) {}
    ProcessReader(const ProcessReader&) = delete;
    ProcessReader& operator=(const ProcessReader&) = delete;
    ~ProcessReader() = default;

    template <class Record>
    void read(Record& record) {
        if constexpr (requires { m_context.apply(record); }) {
            m_context.apply(record);
        } else if constexpr (requires { m_graphs.apply(record); }) {
            m_graphs.apply(std::move(record));
        } else if constexpr (requires { m_captures.apply(record); }) {
            m_captures.apply(record);
        } else if constexpr (requires { m_memory.apply(record); }) {
            m_memory.apply(record);
        } else if constexpr (requires { m_tensors.apply(record); }) {
            m_tensors.apply(record);
        } else if constexpr (requires { m_spans.apply(record); }) {
            m_spans.apply(record);
        } else {
            apply(record);
        }
    }

    GraphReader& graphs() { return m_graphs; }
    const SpanReader& spans() const { return m_spans; }

    void markWaits(Trace& trace) const {
        for (ObservedGraph& graph : trace.graphs) {
            if (graph.process != m_context.process() || m_waits.empty()) {
                continue;
            }
            for (NodeDetails& node : graph.nodes) {
                if (const auto found = m_waits.find(node.name); found != m_waits.end()) {
                    node.waits = found->second;
                }
            }
        }
    }

private:
    void apply(const raw::ProcessBegan& began) {
        ObservedProcess& process = m_context.trace().processes[m_context.process().index];
        process.id = began.id;
        process.command = began.name;
        process.host = began.host;
        if (began.rank) {
            process.rank = Rank{*began.rank, began.ranks, began.job};
        }
    }
    void apply(const raw::ProcessEnded& ended) {
        m_context.seen().exited[m_context.process().index] = plausible(ended.time);
    }
    void apply(const raw::Allocated& allocated) {
        m_memory.apply(allocated, m_captures.openFor(allocated.call.thread, allocated.device));
    }
    void apply(const raw::HostCall& call) {
        constexpr std::array kinds{HostSpanKind::WorkLaunch, HostSpanKind::Wait, HostSpanKind::Memory};
        m_context.addCall(call.call, kinds.at(static_cast<std::size_t>(call.kind)));
    }
    void apply(const raw::MemoryImported& imported) {
        addOnce(m_context.seen().imports, m_context.text(imported.call.name));
    }
    void apply(const raw::Range& range) {
        m_context.addSpan({range.start, range.end}, range.thread, m_context.text(range.name), HostSpanKind::Range);
    }
    void apply(const raw::KernelCode& code) {
        if (code.waits && !code.symbol.empty()) {
            m_waits[m_context.draft().nameOf(Kind::Kernel, code.symbol)] = *code.waits;
        } else if (!code.problem.empty()) {
            addOnce(m_context.seen().waitProblems, code.problem);
        }
    }

    Context m_context;
    CaptureReader m_captures{m_context};
    MemoryReader m_memory{m_context};
    TensorReader m_tensors{m_context, m_captures};
    SpanReader m_spans{m_context};
    GraphReader m_graphs{m_context, m_captures, m_memory, m_tensors, m_spans};
    std::map<Ref<WorkName>, bool> m_waits;
};

/// The traced launches that left no span, though their graphs have work that always runs.
std::size_t lostLaunchesOf(const Trace& trace) {
    std::vector<bool> hasSpans(trace.launches.size());
    for (const GpuSpan& span : trace.spans) {
        if (span.launch) {
            hasSpans[span.launch.index] = true;
        }
    }
    std::size_t lost = 0;
    for (std::size_t index = 0; index < trace.launches.size(); ++index) {
        if (const ObservedLaunch& launch = trace.launches[index]; launch.wasTraced && !hasSpans[index]) {
            const Topology& topology = trace[launch.graph].topology;
            const auto isKernel = [&](NodeIndex node) { return topology.node(node).kind() == Kind::Kernel; };
            lost += std::ranges::any_of(topology.members({}), isKernel) ? 1 : 0;
        }
    }
    return lost;
}

} // namespace
} // namespace building

struct TraceBuilder::State {
    building::Draft draft;
    std::map<std::uint32_t, building::ProcessReader> processes;
    bool hasRecords = false;
    std::optional<raw::RecordingBegan> began;
    std::optional<raw::ProgramEnded> ended;
    raw::Dropped dropped;
    std::uint64_t contradictions = 0;
    std::string firstContradiction;

    void read(std::uint32_t process, raw::Record& record) {
        std::visit(Overloaded{[&](raw::RecordingBegan& each) { began = std::move(each); },
                              [&](raw::ProgramEnded& each) { ended = each; },
                              [&](raw::Notice& each) { building::addOnce(draft.trace.warnings, each.message); },
                              [&](raw::Dropped& each) {
                                  dropped.records = saturatingSum(dropped.records, each.records);
                                  dropped.unfinished = saturatingSum(dropped.unfinished, each.unfinished);
                              },
                              // Each launch says whether it was traced.
                              [](raw::TracingChanged& /*changed*/) {},
                              // heddle-gpu keeps these to itself.
                              [](raw::PlaceWanted& /*place*/) {},
                              [&](auto& each) { processes.try_emplace(process, draft).first->second.read(each); }},
                   record);
    }

    void addWarnings(Trace& trace, std::uint64_t badSpans, std::size_t lostLaunches) const {
        const auto warnIf = [&](bool applies, std::string warning) {
            if (applies) {
                trace.warnings.push_back(std::move(warning));
            }
        };
        warnIf(!ended, "The recording has no end: the file is cut short, the program is still running, or the recorder "
                       "was killed.");
        warnIf(
            ended && ended->signal != 0,
            fmt::format("Signal {} ended the program, so its last moments may be missing.", ended ? ended->signal : 0));
        warnIf(dropped.records != 0, fmt::format("The recorder dropped {} for want of buffer space, so some launches "
                                                 "are incomplete.",
                                                 counted(dropped.records, "record")));
        warnIf(dropped.unfinished != 0, fmt::format("No times are known for {} that faulted or had not ended.",
                                                    counted(dropped.unfinished, "GPU operation")));
        warnIf(ended && lostLaunches > dropped.unfinished,
               fmt::format("No GPU records came for {}.", counted(lostLaunches, "traced launch")));
        warnIf(contradictions != 0, fmt::format("Left out as contradictory: {}. The first {}.",
                                                counted(contradictions, "record"), firstContradiction));
        warnIf(badSpans != 0,
               fmt::format("Left out for impossible times or unknown work: {}.", counted(badSpans, "span")));
    }
};

TraceBuilder::TraceBuilder() : m_state(std::make_unique<State>()) {}
TraceBuilder::TraceBuilder(TraceBuilder&& other) noexcept = default;
TraceBuilder& TraceBuilder::operator=(TraceBuilder&& other) noexcept = default;
TraceBuilder::~TraceBuilder() = default;

void TraceBuilder::add(const Observed& event) {
    for (std::string_view bytes = event.records; !bytes.empty();) {
        const std::string_view start = bytes;
        auto record = raw::takeRecord(bytes);
        if (!record) {
            continue;
        }
        m_state->hasRecords = true;
        if (std::holds_alternative<raw::RecordingBegan>(*record)) {
            m_state->draft.trace.clockStart = raw::clockStartIn(start);
        }
        try {
            m_state->read(event.process, *record);
        } catch (const building::Contradiction& contradiction) {
            if (m_state->contradictions++ == 0) {
                m_state->firstContradiction = contradiction.what();
            }
        }
    }
}

void TraceBuilder::warn(std::string warning) {
    m_state->draft.trace.warnings.push_back(std::move(warning));
}

void TraceBuilder::follow(std::uint32_t process, raw::ExecId executable) {
    m_state->processes.try_emplace(process, m_state->draft).first->second.graphs().follow(executable);
}

HeldGraph TraceBuilder::takeFollowed(std::uint32_t process) {
    return m_state->processes.at(process).graphs().takeFollowed();
}

bool TraceBuilder::isEmpty() const {
    return !m_state->hasRecords;
}

TracePointer TraceBuilder::finish() const {
    auto trace = std::make_shared<Trace>(m_state->draft.trace);
    trace->spans.reserve(m_state->draft.spans);
    std::uint64_t badSpans = 0;
    for (const auto& [number, process] : m_state->processes) {
        badSpans += process.spans().addSpans(*trace);
        process.markWaits(*trace);
    }
    for (ObservedProcess& process : trace->processes) {
        if (m_state->began && process.id == m_state->began->programId) {
            process.command = fmt::format("{}", fmt::join(m_state->began->command, " "));
        }
    }
    m_state->addWarnings(*trace, badSpans, building::lostLaunchesOf(*trace));
    building::sealWithObservations(*trace, m_state->draft);
    return trace;
}

} // namespace heddle
