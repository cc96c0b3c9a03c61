#include "engine/formats/codegen/StreamCalls.h"

#include "engine/formats/codegen/CppArguments.h"
#include "engine/formats/codegen/GraphCalls.h"
#include "engine/formats/codegen/PythonOperations.h"
#include "engine/formats/codegen/WorkParts.h"

#include <algorithm>

namespace heddle::exporting {
namespace {

class StreamCallWriter {
public:
    StreamCallWriter(const Outline& outline, const StreamProgram& program, Lines& lines)
        : m_outline(outline), m_program(program), m_lines(lines), m_calls(lines) {}

    std::vector<ListedRange> write(const std::vector<CaptureProblem>& problems) {
        constexpr std::array modes{"Global", "ThreadLocal", "Relaxed"};
        declareStreamsAndEvents();
        m_lines.addGap();
        m_calls.add(fmt::format("cudaStreamBeginCapture(stream, cudaStreamCaptureMode{});",
                                modes.at(static_cast<std::size_t>(m_program.mode))),
                    "builder = stream.create_graph_builder()");
        m_calls.add({}, fmt::format(R"(builder.begin_building("{}"))", spell(m_program.mode)));
        for (std::size_t step = 0; step < m_program.steps.size(); ++step) {
            for (const CaptureProblem& problem : std::ranges::equal_range(problems, step, {}, &CaptureProblem::step)) {
                m_lines.addComment(problem.message);
            }
            m_stream = m_streams.at(m_program.steps[step].stream);
            std::visit([this](const auto& call) { this->write(call); }, m_program.steps[step].call);
        }
        m_calls.add("cudaGraph_t graph;", {});
        m_calls.add("cudaStreamEndCapture(stream, &graph);", "builder.end_building()");
        return std::move(m_ranges);
    }

private:
    bool isCpp() const { return m_outline.language() == Language::Cpp; }

    void declareStreamsAndEvents() {
        for (const StreamStep& step : m_program.steps) {
            if (!m_streams.contains(step.stream)) {
                m_calls.createStream(m_streams[step.stream] = m_locals.claim(fmt::format("stream{}", step.stream)));
            }
        }
        for (const StreamStep& step : m_program.steps) {
            const auto* record = std::get_if<StreamRecord>(&step.call);
            const auto* wait = std::get_if<StreamWait>(&step.call);
            const EventName* event = record != nullptr ? &record->event : wait != nullptr ? &wait->event : nullptr;
            if (event != nullptr && !m_events.contains(*event)) {
                m_calls.createEvent(m_events[*event] = m_locals.claim(event->text));
            }
        }
    }

    void write(const StreamRecord& record) {
        const std::string& event = m_events.at(record.event);
        m_calls.add(fmt::format("cudaEventRecord({}, {});", event, m_stream),
                    fmt::format("{}.record({})", m_stream, event));
    }
    void write(const StreamWait& wait) {
        const std::string& event = m_events.at(wait.event);
        m_calls.add(fmt::format("cudaStreamWaitEvent({}, {});", m_stream, event),
                    fmt::format("{}.wait({})", m_stream, event));
    }
    void write(const StreamSynchronize& /*synchronize*/) { m_calls.synchronize(m_stream); }
    void write(const BlockingAllocation& /*allocation*/) {
        const std::string block = m_locals.claim("scratch");
        m_calls.add(fmt::format("void* {};", block), {});
        m_calls.add(fmt::format("cudaMalloc(&{}, 256);", block), fmt::format("_, {} = driver.cuMemAlloc(256)", block));
        m_calls.add(fmt::format("cudaFree({});", block), fmt::format("driver.cuMemFree({})", block));
    }

    void write(const StreamWork& work) {
        m_node = &m_outline.topology().node(m_nodesWritten++);
        const std::size_t first = m_lines.count();
        std::ranges::for_each(m_outline.notesOn(*m_node),
                              [this](const std::string& note) { m_lines.addComment(note); });
        std::visit(Overloaded{[&](const Kernel& kernel) { launch(kernel, work.programmatic); },
                              [&](const auto& operation) { this->issue(operation); }},
                   m_node->operation);
        m_ranges.push_back({m_node->name, std::nullopt, first, m_lines.count(), m_lines.count()});
    }

    void launch(const Kernel& kernel, bool isProgrammatic) {
        if (isCpp()) {
            return launchInCpp(kernel, isProgrammatic);
        }
        PythonOperation operation = m_python.of(*m_node);
        std::string& config = operation.arguments.front();
        config.insert(config.size() - 1, isProgrammatic ? ", programmatic_stream_serialization=True" : "");
        Texts features = featuresBeyondCudaCore(m_outline, *m_node);
        if (passesStruct(*m_node)) {
            features.emplace_back("a struct argument");
        }
        if (!features.empty()) {
            m_lines.addComment(fmt::format("This launch also needs {}: see the C++.", fmt::join(features, " and ")));
        }
        m_lines.addStatements(operation.setup);
        m_lines.addStatement(fmt::format("launch({}, {})", m_stream, fmt::join(operation.arguments, ", ")));
    }

    void launchInCpp(const Kernel& kernel, bool isProgrammatic) {
        const std::string function = cppFunction(m_outline, *m_outline.kernels().at(kernel.function));
        Texts setup = cppOptIns(m_outline, kernel, "(void*)" + function);
        Texts values = CppArguments(m_outline, kernel, m_locals, setup).values();
        m_lines.addStatements(setup);
        const auto size = [&](const Dim3& sides) {
            const std::string text = cppSides(m_outline, sides);
            return sides.volume() == sides.x ? text : fmt::format("dim3({})", text);
        };
        const std::string shape =
            fmt::format("{}, {}, {}, {}", size(kernel.grid), size(kernel.block), kernel.sharedMemory.value, m_stream);
        std::vector<CppAttribute> attributes = cppAttributes(m_outline, kernel);
        if (isProgrammatic) {
            attributes.push_back({"ProgrammaticStreamSerialization", "programmaticStreamSerializationAllowed = 1"});
        }
        if (attributes.empty()) {
            return m_lines.addStatement(fmt::format("{}<<<{}>>>({});", function, shape, fmt::join(values, ", ")));
        }
        const std::string list = m_locals.claim("attrs");
        const std::string config = m_locals.claim("config");
        m_lines.add(fmt::format("cudaLaunchAttribute {}[{}]{{}};", list, attributes.size()));
        for (std::size_t index = 0; index < attributes.size(); ++index) {
            m_lines.addStatements(
                {fmt::format("{}[{}].id = cudaLaunchAttribute{};", list, index, attributes[index].name),
                 fmt::format("{}[{}].val.{};", list, index, attributes[index].assignment)});
        }
        values.insert(values.begin(), {'&' + config, function});
        m_lines.addStatements(
            {fmt::format("cudaLaunchConfig_t {}{{{}, {}, {}}};", config, shape, list, attributes.size()),
             fmt::format("cudaLaunchKernelEx({});", fmt::join(values, ", "))});
    }

    void issue(const Memcpy& copy) {
        const auto [width, rows, toPitch, fromPitch] = termsOf(m_outline, copy);
        const std::string to = m_outline.pointer(copy.to);
        const std::string from = m_outline.pointer(copy.from);
        if (rows.is(1)) {
            m_calls.add(
                fmt::format("cudaMemcpyAsync({}, {}, {}, cudaMemcpyDefault, {});", to, from, width.text, m_stream),
                fmt::format("driver.cuMemcpyAsync({}, {}, {}, {}.handle)", to, from, width.text, m_stream));
        } else {
            m_calls.add(fmt::format("cudaMemcpy2DAsync({}, {}, {}, {}, {}, {}, cudaMemcpyDefault, {});", to,
                                    toPitch.text, from, fromPitch.text, width.text, rows.text, m_stream),
                        "# cuda.core cannot express a 2-D memcpy.");
        }
    }

    /// The runtime API repeats only a byte.
    void issue(const Memset& set) {
        const auto [elementSize, width, rows, pitch] = termsOf(m_outline, set);
        const std::string value = memsetValue(m_outline, set);
        const bool byRuntime = isCpp() && (value == "0" || elementSize == Bytes{1});
        const std::string target = m_outline.pointer(set.target);
        const std::string length =
            byRuntime ? m_outline.inBytes(m_outline.term(set.count), set.target.buffer).text : width.text;
        const Texts arguments = textsWhere({{true, isCpp() && !byRuntime ? cppCast("CUdeviceptr", target) : target},
                                            {!rows.is(1), pitch.text},
                                            {true, value},
                                            {true, length},
                                            {!rows.is(1), rows.text},
                                            {true, isCpp() ? m_stream : m_stream + ".handle"}});
        const std::string call =
            fmt::format("{}Async({})",
                        byRuntime ? (rows.is(1) ? "cudaMemset" : "cudaMemset2D")
                                  : fmt::format("cuMemset{}D{}", rows.is(1) ? "" : "D2", 8 * elementSize.value),
                        fmt::join(arguments, ", "));
        m_calls.add(call + ';', "driver." + call);
    }

    void issue(const Host& host) {
        m_calls.add(fmt::format("cudaLaunchHostFunc({}, {}, nullptr);", m_stream, cppHostFunction(m_outline, host)),
                    fmt::format("# host_function is a C function. Its work: {}.", describeHostWork(m_outline, host)));
        m_calls.add({}, fmt::format("driver.cuLaunchHostFunc({}.handle, host_function, 0)", m_stream));
    }

    void issue(const Alloc& alloc) {
        const NamedBuffer& named = m_outline.buffer(alloc.buffer);
        const std::string size = m_outline.inBytes(m_outline.term(named.buffer->count), alloc.buffer).text;
        m_calls.add(
            fmt::format("cudaMallocAsync(&{}, {}, {});", named.identifier, size, m_stream),
            fmt::format("{} = int(driver.cuMemAllocAsync({}, {}.handle)[1])", named.identifier, size, m_stream));
    }
    void issue(const Free& free) { m_calls.free(m_outline.buffer(free.buffer).identifier, m_stream); }
    /// The prediction has a problem for each kind that no stream can hold.
    static void issue(const auto& /*other*/) {}

    const Outline& m_outline;
    const StreamProgram& m_program;
    Lines& m_lines;
    GraphCalls m_calls;
    Identifiers m_locals = m_outline.locals();
    PythonOperations m_python{m_outline, m_locals};
    std::map<std::uint32_t, std::string> m_streams{{0, "stream"}};
    std::map<EventName, std::string> m_events;
    std::string m_stream;
    const Node* m_node = nullptr;
    NodeIndex m_nodesWritten = 0;
    std::vector<ListedRange> m_ranges;
};

} // namespace

std::vector<ListedRange> listStreamCalls(const Outline& outline, const StreamProgram& program,
                                         const std::vector<CaptureProblem>& problems, Lines& lines) {
    return StreamCallWriter(outline, program, lines).write(problems);
}

} // namespace heddle::exporting
