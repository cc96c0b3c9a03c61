#include "ui/panels/streams/StreamSteps.h"

#include "engine/model/Edits.h"
#include "engine/predict/Capture.h"
#include "engine/rules/Arguments.h"
#include "ui/panels/source/KernelLibrary.h"
#include "ui/widgets/Text.h"

#include <QObject>

#include <algorithm>
#include <set>

namespace heddle::ui {
namespace {

StreamWork workNamed(const char* name, Operation operation) {
    return {NodeName(name), std::move(operation)};
}

StreamWork libraryWork(const char* name, Document& document) {
    Kernel kernel;
    useLibraryKernel(*findLibraryKernel(FunctionName(name)), kernel, document);
    return workNamed(name, kernel);
}

Buffer ordinaryBuffer(Document& document, const std::optional<Buffer>& sibling = {}) {
    const auto found = std::ranges::find_if(document.buffers, [&](const Buffer& buffer) {
        return buffer.memory != MemoryKind::Graph &&
               (!sibling ||
                (buffer.name != sibling->name && buffer.type == sibling->type && buffer.count == sibling->count));
    });
    if (found != document.buffers.end()) {
        return *found;
    }
    addBuffer(document, {BufferName("data"), sibling ? sibling->type : ElementType::F32,
                         sibling ? sibling->count : defaultBufferCount});
    return document.buffers.back();
}

BufferName newScratch(Document& document) {
    return addBuffer(document, {BufferName("scratch"), ElementType::F32, defaultBufferCount, MemoryKind::Graph});
}

std::optional<BufferName> lastUnfreed(std::span<const StreamStep> steps) {
    std::vector<BufferName> live;
    for (const StreamStep& step : steps) {
        const auto* work = std::get_if<StreamWork>(&step.call);
        if (work != nullptr && kindOf(work->operation) == Kind::Alloc) {
            live.push_back(std::get<Alloc>(work->operation).buffer);
        } else if (work != nullptr && kindOf(work->operation) == Kind::Free) {
            std::erase(live, std::get<Free>(work->operation).buffer);
        }
    }
    return live.empty() ? std::nullopt : std::optional(live.back());
}

void completeWork(StreamWork& work, Document& document, const StreamProgram& program) {
    work.name.text = uniqueName(work.name.text, [&](const std::string& name) {
        return std::ranges::any_of(program.steps, [&](const StreamStep& step) {
            return std::holds_alternative<StreamWork>(step.call) && std::get<StreamWork>(step.call).name.text == name;
        });
    });
    std::visit(Overloaded{[&](Kernel& kernel) {
                              if (kernel.function.text.empty()) {
                                  kernel = std::get<Kernel>(libraryWork("spin", document).operation);
                              }
                          },
                          [&](Memcpy& copy) {
                              const Buffer from = ordinaryBuffer(document);
                              copy = {{from.name}, {ordinaryBuffer(document, from).name}};
                          },
                          [&](Memset& set) { set.target = {ordinaryBuffer(document).name}; },
                          [&](Alloc& alloc) { alloc.buffer = newScratch(document); },
                          [&](Free& free) { free.buffer = lastUnfreed(program.steps).value_or(BufferName()); },
                          [](auto&) {}},
               work.operation);
}

} // namespace

std::vector<StepTemplate> stepTemplates() {
    return {{QObject::tr("Launch a kernel"), workNamed("kernel", Kernel{})},
            {QObject::tr("Memcpy"), workNamed("copy", Memcpy{})},
            {QObject::tr("Memset"), workNamed("set", Memset{})},
            {QObject::tr("Allocate"), workNamed("alloc", Alloc{})},
            {QObject::tr("Free"), workNamed("free", Free{})},
            {QObject::tr("Host function"), workNamed("host", Host{})},
            {QObject::tr("Record an event"), StreamRecord{}},
            {QObject::tr("Wait for an event"), StreamWait{}},
            {QObject::tr("Synchronize"), StreamSynchronize{}},
            {QObject::tr("Blocking allocation"), BlockingAllocation{}}};
}

void insertStep(Document& document, StreamProgram& program, std::size_t place, StreamStep step) {
    place = std::min(place, program.steps.size());
    if (auto* work = std::get_if<StreamWork>(&step.call)) {
        completeWork(*work, document, program);
    } else if (auto* record = std::get_if<StreamRecord>(&step.call)) {
        record->event = unusedEvent(program, "event");
    } else if (auto* wait = std::get_if<StreamWait>(&step.call)) {
        wait->event = EventName("event");
        for (const StreamStep& earlier : std::span(program.steps).first(place)) {
            const auto* recorded = std::get_if<StreamRecord>(&earlier.call);
            wait->event = recorded != nullptr && earlier.stream != step.stream ? recorded->event : wait->event;
        }
    }
    program.steps.insert(program.steps.begin() + static_cast<std::ptrdiff_t>(place), std::move(step));
}

std::size_t placeOfWait(std::span<const StreamStep> steps, std::size_t place, std::uint32_t stream,
                        const std::optional<EventName>& event) {
    place = std::min(place, steps.size());
    std::set<EventName> awaited;
    for (const StreamStep& step : steps) {
        if (const auto* wait = std::get_if<StreamWait>(&step.call); wait != nullptr && step.stream == stream) {
            awaited.insert(wait->event);
        }
    }
    const auto serves = [&](const StreamStep& step) {
        const auto* record = std::get_if<StreamRecord>(&step.call);
        return record != nullptr && step.stream != stream &&
               (event ? record->event == *event : !awaited.contains(record->event));
    };
    const auto later = steps.subspan(place);
    const auto record = std::ranges::find_if(later, serves);
    const bool moves = std::ranges::none_of(steps.first(place), serves) &&
                       record < std::ranges::find(later, stream, &StreamStep::stream);
    return moves ? place + (record - later.begin()) + 1 : place;
}

void fillWithExample(Document& document, StreamProgram& program) {
    const EventName fork("fork");
    const EventName join("join");
    const StreamWork produce = libraryWork("produce", document);
    StreamWork consume = libraryWork("consume", document);
    consume.programmatic = true;
    program.steps = {{0, StreamRecord{fork}},
                     {1, StreamWait{fork}},
                     {0, produce},
                     {1, libraryWork("spin", document)},
                     {0, consume},
                     {1, StreamRecord{join}},
                     {0, StreamWait{join}},
                     {0, libraryWork("reduce", document)}};
}

QString stepCaption(const StreamCall& call) {
    return std::visit(
        Overloaded{[](const StreamWork& work) { return qt(work.name); },
                   [](const StreamRecord& record) { return QObject::tr("record %1").arg(qt(record.event)); },
                   [](const StreamWait& wait) { return QObject::tr("wait %1").arg(qt(wait.event)); },
                   [](const StreamSynchronize&) { return QObject::tr("synchronize"); },
                   [](const BlockingAllocation&) { return QString("cuMemAlloc"); }},
        call);
}

Kind stepKind(const StreamCall& call) {
    return std::visit(Overloaded{[](const StreamWork& work) { return kindOf(work.operation); },
                                 [](const StreamRecord&) { return Kind::EventRecord; },
                                 [](const StreamWait&) { return Kind::EventWait; },
                                 [](const auto&) { return Kind::Other; }},
                      call);
}

QString stepHelp(const StreamCall& call) {
    constexpr std::array help{
        "Becomes a node that depends on what this stream did, or waited for, last.",
        "Makes no node. The event remembers what this stream depends on at this point.",
        "Makes no node. The stream joins the capture, and its next work also depends on what the event remembers.",
        "cuStreamSynchronize, which a capturing stream forbids.",
        "cuMemAlloc and cuMemFree of a scratch block, which only a relaxed capture allows. They make no node."};
    static_assert(help.size() == std::variant_size_v<StreamCall>);
    return help.at(call.index());
}

} // namespace heddle::ui
