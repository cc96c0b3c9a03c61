#include "engine/predict/Capture.h"

#include "engine/base/InWords.h"
#include "engine/model/Edits.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <unordered_set>

namespace heddle {
namespace {

/// Positions in Graph::nodes, in the order that they became dependencies.
using Dependencies = std::vector<std::size_t>;

struct StreamState {
    bool capturing = false;
    Dependencies dependencies;
    std::optional<std::size_t> lastWork;
};

/// Inserts a record on one stream and a wait on the other.
CaptureFix linkStreamsFix(std::string label, const char* eventName, std::size_t place, std::uint32_t from,
                          std::uint32_t to) {
    return {std::move(label), [=](StreamProgram& program) {
                const EventName event = unusedEvent(program, eventName);
                program.steps.insert(program.steps.begin() + static_cast<std::ptrdiff_t>(place),
                                     {{from, StreamRecord{event}}, {to, StreamWait{event}}});
            }};
}

/// Follows the driver: each capturing stream has a set of dependencies, which work replaces and a wait extends.
class CapturePredictor {
public:
    explicit CapturePredictor(const StreamProgram& program) : m_program(program) {
        m_result.graph.name = program.name;
        m_streams[0].capturing = true;
    }

    CapturePrediction predict() && {
        for (; m_step < m_program.steps.size(); ++m_step) {
            if (stream() >= maxStreams) {
                complain(fmt::format("There is no stream {}.", stream()),
                         fmt::format("Streams are numbered from 0 to {}.", maxStreams - 1));
            }
            std::visit([this](const auto& call) { take(call); }, m_program.steps[m_step].call);
        }
        requireJoined();
        std::ranges::stable_sort(m_result.problems, {}, &CaptureProblem::step);
        return std::move(m_result);
    }

private:
    std::uint32_t stream() const { return m_program.steps[m_step].stream; }
    StreamState& state() { return m_streams[stream()]; }
    const Node& node(std::size_t index) const { return *m_result.graph.nodes[index]; }

    void complain(std::string message, std::string reason, std::optional<CaptureFix> fix = {}) {
        m_result.problems.push_back({m_step, std::move(message), std::move(reason), std::move(fix)});
    }

    void take(const StreamWork& work) {
        const std::size_t index = addNodeFor(work);
        checkWork(work);
        const bool programmatic = work.programmatic && node(index).kind() == Kind::Kernel;
        for (const std::size_t from : state().dependencies) {
            const bool overlaps = programmatic && node(from).kind() == Kind::Kernel;
            m_result.graph.edges.push_back(
                {node(from).id, node(index).id, overlaps ? EdgeType::Programmatic : EdgeType::Default});
        }
        m_predecessors.push_back(std::exchange(state().dependencies, {index}));
        state().lastWork = index;
    }

    std::size_t addNodeFor(const StreamWork& work) {
        const std::string wanted = work.name.text.empty() ? std::string(spell(kindOf(work.operation))) : work.name.text;
        const std::string name = uniqueName(wanted, [&](const std::string& text) { return m_names.contains(text); });
        if (name != work.name.text) {
            complain(work.name.text.empty() ? "This step has no name."
                                            : fmt::format("Two steps are called {}.", work.name.text),
                     "Each piece of work becomes a node, and a node needs a name of its own.");
        }
        m_names.insert(name);
        const std::size_t index = m_result.graph.nodes.size();
        m_result.graph.nodes.emplace_back(
            Node{.id = {static_cast<std::uint32_t>(index + 1)}, .name = NodeName(name), .operation = work.operation});
        return index;
    }

    void checkWork(const StreamWork& work) {
        const Kind kind = kindOf(work.operation);
        if (!isStreamWork(kind)) {
            complain(fmt::format("A stream cannot hold {}, which is of kind {}.", work.name.text, inWords(kind)),
                     "Streams take launches, memcpys, memsets, host functions, allocations and frees. Add other kinds "
                     "to the graph after the capture.");
        } else if (work.programmatic && kind != Kind::Kernel) {
            complain(fmt::format("{} is not a kernel, so it cannot be programmatic.", work.name.text),
                     "Programmatic stream serialization is an attribute of a kernel launch.");
        }
        if (!state().capturing) {
            complain(
                fmt::format("{} is on stream {}, which has not joined the capture.", work.name.text, stream()),
                "The driver would run it at once and leave it out of the graph, with no error. A stream joins by "
                "waiting for an event that a capturing stream recorded.",
                linkStreamsFix(fmt::format("Fork stream {} from stream 0", stream()), "fork", m_step, 0, stream()));
        }
    }

    void take(const StreamRecord& record) {
        if (state().capturing) {
            m_events[record.event] = state().dependencies;
        } else {
            m_events.erase(record.event);
        }
    }

    void take(const StreamWait& wait) {
        const auto event = m_events.find(wait.event);
        if (event == m_events.end()) {
            complain(
                fmt::format("Stream {} waits for {}, which the capture has not recorded.", stream(), wait.event.text),
                "A capture cannot depend on work outside it (CUDA_ERROR_STREAM_CAPTURE_ISOLATION), and an event "
                "that was never recorded orders nothing. Record it first, on a stream that is capturing.");
            return;
        }
        state().capturing = true;
        Dependencies& dependencies = state().dependencies;
        for (const std::size_t index : event->second) {
            if (std::ranges::find(dependencies, index) == dependencies.end()) {
                dependencies.push_back(index);
            }
        }
    }

    void take(const StreamSynchronize& /*call*/) {
        if (state().capturing) {
            complain(fmt::format("Stream {} is synchronized while it is capturing.", stream()),
                     "Captured work does not run, so there is nothing to wait for. In every mode the call fails with "
                     "CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED and invalidates the capture. Use an event instead.",
                     CaptureFix{"Remove the call", [step = m_step](StreamProgram& program) {
                                    program.steps.erase(program.steps.begin() + static_cast<std::ptrdiff_t>(step));
                                }});
        }
    }

    void take(const BlockingAllocation& /*call*/) {
        if (m_program.mode != CaptureMode::Relaxed) {
            complain(fmt::format("cuMemAlloc is called during a {} capture.",
                                 m_program.mode == CaptureMode::Global ? "global" : "thread-local"),
                     "It would not be repeated when the graph is launched, so the driver refuses it and invalidates "
                     "the capture. Allocate on the stream instead, or capture in relaxed mode.",
                     CaptureFix{"Capture in relaxed mode",
                                [](StreamProgram& program) { program.mode = CaptureMode::Relaxed; }});
        }
    }

    void requireJoined() {
        std::vector<bool> joined(m_result.graph.nodes.size());
        for (const std::size_t index : m_streams[0].dependencies) {
            joined[index] = true;
        }
        for (std::size_t index = joined.size(); index-- > 0;) {
            for (const std::size_t from : m_predecessors[index]) {
                joined[from] = joined[from] || joined[index];
            }
        }
        for (const auto& [number, side] : m_streams) {
            if (side.capturing && side.lastWork && !joined[*side.lastWork]) {
                m_step = lastStepOn(number);
                complain(
                    fmt::format("Stream {} is not joined: stream 0 never waits for {}.", number,
                                node(*side.lastWork).name.text),
                    "Ending the capture fails with CUDA_ERROR_STREAM_CAPTURE_UNJOINED. Record an event after the "
                    "stream's last work, and wait for it on stream 0.",
                    linkStreamsFix(fmt::format("Join stream {}", number), "join", m_program.steps.size(), number, 0));
            }
        }
    }

    std::size_t lastStepOn(std::uint32_t number) const {
        const auto& steps = m_program.steps;
        return steps.rend() - std::ranges::find(steps.rbegin(), steps.rend(), number, &StreamStep::stream) - 1;
    }

    const StreamProgram& m_program;
    CapturePrediction m_result;
    std::size_t m_step = 0;
    std::map<std::uint32_t, StreamState> m_streams;
    std::map<EventName, Dependencies> m_events;
    std::vector<Dependencies> m_predecessors;
    std::unordered_set<std::string> m_names;
};

} // namespace

CapturePrediction predictCapture(const StreamProgram& program) {
    return CapturePredictor(program).predict();
}

EventName unusedEvent(const StreamProgram& program, const std::string& wanted) {
    return EventName(uniqueName(wanted, [&](const std::string& text) {
        const EventName event(text);
        return std::ranges::any_of(program.steps, [&](const StreamStep& step) {
            return step.call == StreamCall(StreamRecord{event}) || step.call == StreamCall(StreamWait{event});
        });
    }));
}

bool isStreamWork(Kind kind) {
    using enum Kind;
    return kind == Kernel || kind == Memcpy || kind == Memset || kind == Host || kind == Alloc || kind == Free;
}

} // namespace heddle
