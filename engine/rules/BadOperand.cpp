#include "engine/rules/Arguments.h"
#include "engine/rules/Fixes.h"
#include "engine/rules/Rules.h"

#include <fmt/format.h>

#include <limits>

namespace heddle {
namespace {

void reportOverlap(const NodeErrors& errors, const Buffer& buffer) {
    errors.add(fmt::format("{} copies part of {} onto itself.", errors.name, buffer.name.text),
               "The result of a memcpy whose source and target overlap is undefined.");
}

/// Checks the parameters of one node that is not a kernel.
class OperandCheck {
public:
    OperandCheck(const Subject& subject, NodeIndex index, FindingSink& report)
        : m_subject(subject),
          m_node(subject.node(index)),
          m_name(m_node.name.text),
          m_errors(subject, index, Rule::BadArgument, report) {}

    void operator()(const Memcpy& copy) const {
        const Buffer* from = require(copy.from.buffer, MemoryKind::Device, m_subject.find(copy.to.buffer));
        const Buffer* to = require(copy.to.buffer, MemoryKind::Device, from);
        const auto extents = extentsOf(copy, from, to);
        if (!extents || !fits(extents->from, *from, "reads") || !fits(extents->to, *to, "writes")) {
            return;
        }
        if (from == to && overlaps(extents->from, extents->to)) {
            reportOverlap(m_errors, *from);
        } else if (from->type != to->type && !from->saved && !to->saved) {
            m_errors.add(fmt::format("{} copies {} into a buffer of {}.", m_name, spell(from->type), spell(to->type)),
                         "A memcpy moves bytes and converts nothing.", {}, Severity::Note);
        }
    }

    void operator()(const Memset& set) const {
        const Buffer* buffer = require(set.target.buffer, MemoryKind::Device);
        if (buffer == nullptr) {
            return;
        }
        fits(*extentOf(set, buffer), *buffer, "writes");
        if (!memsetPatternOf(set.value, buffer->type)) {
            m_errors.add(
                fmt::format("{} cannot set {} elements to {}.", m_name, spell(buffer->type), toText(set.value)),
                encodeElement(set.value, buffer->type)
                    ? "The driver repeats at most 4 bytes, so both halves of a 64-bit element must be equal. "
                      "Use a kernel for other values."
                    : "The buffer's type cannot hold that number.",
                operationFix<Memset>("Set them to 0", m_node, [](Memset& edited) { edited.value = {}; }));
        }
    }

    void operator()(const Host& host) const {
        const bool usesBuffer = host.action == HostAction::Add || host.action == HostAction::Print;
        const Buffer* buffer =
            usesBuffer || host.buffer ? require(host.buffer.value_or(BufferName()), MemoryKind::Pinned) : nullptr;
        if (usesBuffer && buffer != nullptr && buffer->memory != MemoryKind::Pinned) {
            m_errors.add(fmt::format("{} runs on the CPU, but {} is {} memory.", m_name, buffer->name.text,
                                     spell(buffer->memory)),
                         "A host function may not call CUDA, so it can reach only pinned memory.",
                         memoryFix(*buffer, MemoryKind::Pinned));
        }
        if (host.action == HostAction::Sleep && toDouble(host.value) < 0) {
            m_errors.add(fmt::format("{} sleeps for {} µs.", m_name, toText(host.value)), "A time cannot be negative.",
                         operationFix<Host>("Sleep for 0 µs", m_node, [](Host& edited) { edited.value = {}; }));
        }
    }

    void operator()(const EventRecord& record) const { requireEvent(record); }
    void operator()(const EventWait& wait) const { requireEvent(wait); }
    void operator()(const Alloc& alloc) const { requireGraphMemory(alloc.buffer, "allocates"); }
    void operator()(const Free& free) const { requireGraphMemory(free.buffer, "frees"); }

    void operator()(const Conditional& conditional) const {
        if (conditional.type == ConditionType::Switch && (conditional.cases == 0 || conditional.cases > maxCases)) {
            const std::uint64_t cases = conditional.cases == 0 ? 1 : maxCases;
            m_errors.add(fmt::format("The switch {} has {}.", m_name, counted(conditional.cases, "case")),
                         fmt::format("The driver needs at least one body, and Heddle allows {}.", maxCases),
                         operationFix<Conditional>(fmt::format("Give it {}", counted(cases, "case")), m_node,
                                                   [cases](Conditional& edited) { edited.cases = cases; }));
        }
        if (conditional.initial.value_or(0) > std::numeric_limits<std::uint32_t>::max()) {
            m_errors.add(fmt::format("The default of {} is {}.", m_name, *conditional.initial),
                         "A condition is a 32-bit unsigned number.",
                         operationFix<Conditional>("Make the default 0", m_node,
                                                   [](Conditional& edited) { edited.initial = 0; }));
        }
    }

    void operator()(const Kernel& /*kernel*/) const {}
    void operator()(const Empty& /*empty*/) const {}
    void operator()(const Child& /*child*/) const {}
    void operator()(const Other& /*other*/) const {}

private:
    /// The fix makes the buffer in `memory`, with the type and size of `model` if there is one.
    const Buffer* require(const BufferName& name, MemoryKind memory, const Buffer* model = nullptr) const {
        const Buffer* buffer = m_subject.find(name);
        if (buffer == nullptr) {
            m_errors.add(name.text.empty() ? fmt::format("{} needs a buffer.", m_name)
                                           : fmt::format("{} uses \"{}\", which is not a buffer.", m_name, name.text),
                         "The node has no memory to work on. Choose a buffer in the inspector.",
                         createBufferFix({name, model != nullptr ? model->type : ElementType::F32,
                                          model != nullptr ? model->count : defaultBufferCount, memory}));
        }
        return buffer;
    }

    bool fits(const Extent& extent, const Buffer& buffer, std::string_view verb) const {
        constexpr Bytes largestPitch{0x7fffffff};
        const Bytes element = sizeOf(buffer.type);
        if (buffer.count == 0) {
            return false;
        }
        if (extent.size() == Bytes{}) {
            m_errors.add(fmt::format("{} {} no elements of {}.", m_name, verb, buffer.name.text),
                         "The driver refuses a memcpy or a memset of zero bytes. Check the offset, elements and rows.");
        } else if (extent.pitch < extent.width || (extent.rows > 1 && extent.pitch > largestPitch)) {
            m_errors.add(fmt::format("{} {} rows of {} that start {} apart in {}.", m_name, verb,
                                     formatBytes(extent.width), formatBytes(extent.pitch), buffer.name.text),
                         "A pitch must be at least as long as a row, and less than 2 GiB.");
        } else if (extent.end() > buffer.size()) {
            const std::uint64_t needed = saturatingSum(extent.end().value, element.value - 1) / element.value;
            m_errors.add(fmt::format("{} {} up to element {} of {}, which has {}.", m_name, verb, needed - 1,
                                     buffer.name.text, counted(buffer.count, "element")),
                         "The driver refuses a range that leaves its allocation.",
                         bufferFix(fmt::format("Grow {} to {}", buffer.name.text, counted(needed, "element")),
                                   buffer.name, [needed](Buffer& edited) { edited.count = needed; }));
        } else {
            return true;
        }
        return false;
    }

    template <class EventOperation>
    void requireEvent(const EventOperation& operation) const {
        if (operation.event.text.empty()) {
            m_errors.add(fmt::format("{} names no event.", m_name), "Record and wait nodes find their event by name.",
                         operationFix<EventOperation>("Use an event called ready", m_node, [](EventOperation& edited) {
                             edited.event = EventName("ready");
                         }));
        }
    }

    void requireGraphMemory(const BufferName& name, std::string_view verb) const {
        const Buffer* buffer = require(name, MemoryKind::Graph);
        if (buffer != nullptr && buffer->memory != MemoryKind::Graph) {
            m_errors.add(fmt::format("{} {} {}, which is {} memory.", m_name, verb, name.text, spell(buffer->memory)),
                         "Alloc and free nodes work only on graph memory. Other buffers exist before the launch and "
                         "outlive it.",
                         memoryFix(*buffer, MemoryKind::Graph));
        }
    }

    static Fix memoryFix(const Buffer& buffer, MemoryKind memory) {
        return bufferFix(fmt::format("Make {} {} memory", buffer.name.text, spell(memory)), buffer.name,
                         [memory](Buffer& edited) { edited.memory = memory; });
    }

    const Subject& m_subject;
    const Node& m_node;
    const std::string& m_name;
    NodeErrors m_errors;
};

} // namespace

void checkOperands(const Subject& subject, FindingSink& report) {
    for (const NodeIndex index : subject.topology().order()) {
        const std::vector<Access>& sides = subject.footprint(index).accesses;
        if (subject.isDesigned()) {
            std::visit(OperandCheck(subject, index, report), subject.node(index).operation);
        } else if (subject.node(index).kind() == Kind::Memcpy && sides.size() == 2 && conflicts(sides[0], sides[1]) &&
                   sides[0].extent != sides[1].extent) {
            // The driver has checked a program's operands for all but this. A copy in place changes nothing.
            reportOverlap({subject, index, Rule::BadArgument, report}, *sides[0].buffer);
        }
    }
}

} // namespace heddle
