#include "tests/engine/gpu/Bench.h"

#include "engine/formats/heddle/DocumentFile.h"
#include "engine/formats/hrec/RunCollector.h"
#include "engine/gpu/compile/Inspect.h"

#include <thread>

namespace heddle::test {
namespace {

constexpr const char* benchSource = R"(
__device__ unsigned long long now() {
    unsigned long long time;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(time));
    return time;
}
__device__ void work(unsigned microseconds) {
    for (const auto start = now(); now() - start < 1000ull * microseconds;) {}
}
// Appends a decimal digit, so that the result spells out the order of the kernels.
extern "C" __global__ void append(unsigned* out, unsigned digit) { out[0] = out[0] * 10 + digit; }
extern "C" __global__ void twice(unsigned* out) { out[0] *= 2; }
extern "C" __global__ void choose(cudaGraphConditionalHandle handle, unsigned value) { cudaGraphSetConditional(handle, value); }
extern "C" __global__ void below(cudaGraphConditionalHandle handle, const unsigned* in, unsigned limit) {
    cudaGraphSetConditional(handle, in[0] < limit);
}
extern "C" __global__ void shape(unsigned* out) {
    unsigned cluster, shared;
    asm("mov.u32 %0, %%cluster_nctarank;" : "=r"(cluster));
    asm("mov.u32 %0, %%dynamic_smem_size;" : "=r"(shared));
    out[0] = gridDim.x * 100 + gridDim.y * 10 + gridDim.z;
    out[1] = blockDim.x * 100 + blockDim.y * 10 + blockDim.z;
    out[2] = shared;
    out[3] = cluster;
}
extern "C" __global__ void produce(unsigned* out) {
    work(20);
    cudaTriggerProgrammaticLaunchCompletion();
    work(100);
    out[0] = 7;
}
extern "C" __global__ void consume(const unsigned* in, unsigned* out) {
    work(30);
    cudaGridDependencySynchronize();
    out[0] = *(const volatile unsigned*)in + 1;
    work(20);
}
)";

std::vector<Event>& receivedEvents() {
    static std::vector<Event> events;
    return events;
}

History& growingHistory() {
    static History history;
    return history;
}

/// A held launch's end is the time of an event behind it, which a GPU that is shared may record late. It cannot have
/// ended before it was let go.
Nanoseconds earliestEndOf(const History::Hold& hold) {
    if (history().owners().at(hold.owner).made.kind == OwnerKind::Launch) {
        const auto& steps = history().steps();
        const auto letGo =
            std::find_if(std::ranges::upper_bound(steps, hold.start, {}, &History::Step::time), steps.end(),
                         [](const History::Step& step) { return step.taken.kind == StepKind::LetGo; });
        return letGo != steps.end() ? std::min(letGo->time, hold.end.value()) : hold.end.value();
    }
    return hold.end.value();
}

void addToHistory(const JournalBatch& journalBatch) {
    for (const JournalEntry& journalEntry : journalBatch.journalEntries) {
        growingHistory().add(journalEntry);
    }
    for (const JournalEntry& journalEntry : journalBatch.journalEntries) {
        const auto* released = std::get_if<Released>(&journalEntry.what);
        for (const auto& hold :
             released != nullptr ? history().holdsOf(released->attachment) : std::vector<History::Hold>()) {
            if (!hold.end || earliestEndOf(hold) > journalEntry.time) {
                throw Error(fmt::format("An attachment of {} was released while its {} held it.",
                                        history().attachments().at(released->attachment).made.node.text,
                                        spell(history().owners().at(hold.owner).made.kind)));
            }
        }
    }
}

Outcome digestEvents() {
    Outcome outcome;
    RunCollector collector;
    for (const Event& event : std::exchange(receivedEvents(), {})) {
        if (const auto* failure = std::get_if<Failed>(&event)) {
            outcome.failure = *failure;
        } else if (const auto* captured = std::get_if<Captured>(&event)) {
            outcome.captured = readDocument(captured->document, "captured");
        } else if (const auto* journalBatch = std::get_if<JournalBatch>(&event)) {
            addToHistory(*journalBatch);
        } else if (RunPointer finished = collector.add(event)) {
            outcome.run = std::move(finished);
        } else if (const auto* contents = std::get_if<BufferContents>(&event)) {
            outcome.read = *contents;
        }
    }
    return outcome;
}

} // namespace

cuda::Workspace& workspace() {
    static auto* const outlivesTheDriver = new cuda::Workspace(
        {[](const Event& event) { receivedEvents().push_back(event); }, [] { return std::string(); }});
    return *outlivesTheDriver;
}

Outcome serve(const Request& request) {
    workspace().serve(request);
    return digestEvents();
}

const History& history() {
    return growingHistory();
}

std::string refusalOf(const step::Any& step) {
    return serve(StepRequest{step}).failure.value_or(Failed{}).message;
}

void take(const step::Any& step) {
    if (const std::string refusal = refusalOf(step); !refusal.empty()) {
        throw Error(refusal);
    }
}

void apply(const Executable& executable) {
    if (const auto failure = serve(ApplyRequest{runRequestFor(executable, 0)}).failure) {
        throw Error(failure->message);
    }
}

bool idleUntil(const std::function<bool()>& condition, Nanoseconds patience) {
    for (const auto start = std::chrono::steady_clock::now(); !condition();) {
        if (std::chrono::steady_clock::now() - start > patience) {
            return false;
        }
        std::this_thread::sleep_for(std::chrono::microseconds(200));
        workspace().idle();
        digestEvents();
    }
    return true;
}

QString whyNoGpu() {
    return QString::fromStdString(serve(DeviceRequest{}).failure.value_or(Failed{}).message);
}

ExecutableId freshId() {
    static std::uint32_t last = 0;
    return {++last};
}

Outcome tryRun(const Executable& executable, std::uint32_t launches) {
    return serve(runRequestFor(executable, launches));
}

RunPointer run(const Executable& executable, std::uint32_t launches) {
    const Outcome outcome = tryRun(executable, launches);
    if (outcome.failure) {
        throw Error(outcome.failure->message);
    }
    return outcome.run;
}

RunPointer run(const Document& document, ExecutableId id, std::uint32_t launches) {
    return run(Executable{id, {}, withOnly(document, document.graphs.front())}, launches);
}

Document documentWith(std::string_view members) {
    static const SourceFacts facts = cuda::inspectCode({benchSource});
    Document document = readDocument(fmt::format(R"({{"heddle": 1, {}}})", members), "test");
    document.source = std::string(benchSource);
    document.facts = facts;
    using enum MemoryKind;
    for (const auto& [name, memory] :
         {std::pair{"a", Device}, {"b", Device}, {"c", Device}, {"host", Pinned}, {"temp", Graph}}) {
        if (document.find(BufferName(name)) == nullptr) {
            document.buffers.push_back({BufferName(name), ElementType::U32, 4, memory});
        }
    }
    return document;
}

std::uint32_t firstElementOf(const Document& document, const std::string& buffer) {
    const auto storage = workspace().resources().storage(document, *document.find(BufferName(buffer)));
    std::uint32_t value = 0;
    CU(cuMemcpyDtoH, &value, storage->address(), sizeof value);
    return value;
}

std::vector<double> valuesOf(const Run& run, const std::string& buffer) {
    std::vector<double> values;
    const BufferContents* contents = run.find(BufferName(buffer));
    if (contents == nullptr) {
        throw Error("The run has no buffer called " + buffer);
    }
    for (std::size_t at = 0; at < contents->bytes.size(); at += sizeOf(contents->type).value) {
        values.push_back(toDouble(decodeElement(&contents->bytes[at], contents->type)));
    }
    return values;
}

std::vector<Span> spansOf(const Run& run, const std::string& node) {
    std::vector<Span> spans;
    std::ranges::copy_if(
        run.launch(0).spans, std::back_inserter(spans),
        [index = run.topology.indexOf(NodeName(node)).value()](const Span& span) { return span.node == index; });
    return spans;
}

std::vector<TracedLaunch> launchesOf(const Run& run) {
    std::vector<TracedLaunch> launches(run.launches.size());
    std::ranges::generate(launches, [&, position = 0U]() mutable { return run.launch(position++); });
    return launches;
}

std::string topologyMismatch(const cuda::DriverGraph& driverGraph) {
    const Topology& model = driverGraph.revision().topology;
    std::vector<Scope> scopes(1);
    for (NodeIndex index = 0; index < model.size(); ++index) {
        const Node& node = model.node(index);
        std::vector<cuda::Dependency> expected;
        for (const auto& from : model.predecessors(index)) {
            expected.push_back({driverGraph.handleOf(from.node), from.type});
        }
        CUgraphNode handle = driverGraph.handleOf(index);
        const Kind kind = driverGraph.bindings().emptied.contains(node.name) ? Kind::Empty : node.kind();
        if (cuda::kindOfNode(handle) != kind || cuda::dependenciesOf(handle) != expected) {
            return "the kind or the dependencies of " + node.name.text;
        }
        for (std::uint32_t body = 0; body < bodyCount(node.operation); ++body) {
            scopes.push_back({node.id, body});
        }
    }
    for (const Scope scope : scopes) {
        std::vector<CUgraphNode> expected;
        for (const NodeIndex index : model.members(scope)) {
            expected.push_back(driverGraph.handleOf(index));
        }
        if (!std::ranges::is_permutation(expected, cuda::nodesOf(driverGraph.handleOf(scope)))) {
            return "the nodes of a level";
        }
    }
    return {};
}

} // namespace heddle::test
