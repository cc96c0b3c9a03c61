#include "engine/predict/NodeChange.h"

#include "engine/model/Extent.h"
#include "engine/model/Fields.h"

#include <fmt/format.h>

#include <algorithm>

namespace heddle {
namespace {

struct Verdict {
    UpdateMethod method = UpdateMethod::Node;
    std::string_view because = "a node update can change that";
};

template <class T>
std::vector<std::string> changedFields(const T& from, const T& to) {
    std::vector<std::string> labels;
    forEachField<T>([&](const auto& field) {
        if (from.*field.member != to.*field.member) {
            static const std::map<std::string_view, std::string_view> nouns{
                {"from", "source"}, {"to", "target"}, {"cooperative", "cooperative flag"}, {"waits", "declared wait"}};
            std::string& label =
                labels.emplace_back(nouns.contains(field.info.key) ? nouns.at(field.info.key) : field.info.label);
            label.front() = static_cast<char>(std::tolower(label.front()));
        }
    });
    return labels;
}

/// A buffer's starting pattern is not part of any node.
bool sameStorage(const Buffer* from, const Buffer* to) {
    if (from == nullptr || to == nullptr) {
        return from == to;
    }
    return from->type == to->type && from->count == to->count && from->memory == to->memory &&
           from->variable == to->variable;
}

} // namespace

/// The driver's rules for each kind, from its header and from tests/engine/gpu.
class NodeChanges::Judge {
public:
    explicit Judge(const NodeChanges& changes)
        : m_old(changes.m_oldBuffers),
          m_new(changes.m_newBuffers),
          m_before(changes.m_before),
          m_after(changes.m_after) {}

    Verdict operator()(const Kernel& from, const Kernel& to) const {
        if (from.cooperative != to.cooperative) {
            return {UpdateMethod::Instantiate, "no update can switch cooperative launch on or off"};
        }
        if (from.cluster != to.cluster ||
            builtInCluster(m_before.document, from) != builtInCluster(m_after.document, to)) {
            return {UpdateMethod::Instantiate,
                    "the driver accepts an update to another cluster size, but keeps the clusters that it had"};
        }
        if (from.priority != to.priority && m_after.topology.graph().flags.nodePriority) {
            return {UpdateMethod::Instantiate, "priorities are fixed in an executable graph that uses node priority"};
        }
        if (from.priority != to.priority) {
            return {UpdateMethod::Graph, "that is a launch attribute, which a node update cannot change"};
        }
        return {};
    }

    Verdict operator()(const Memcpy& from, const Memcpy& to) const {
        if (from.rows > 1 || to.rows > 1) {
            return {UpdateMethod::Instantiate, "the driver reliably updates only a 1-D memcpy"};
        }
        if (memoryDiffers(from.from, to.from) || memoryDiffers(from.to, to.to)) {
            const bool plain = isPlain(m_old, from.from) && isPlain(m_old, from.to) && isPlain(m_new, to.from) &&
                               isPlain(m_new, to.to);
            return plain ? Verdict{UpdateMethod::Graph, "a node update cannot move a memcpy to another kind of memory"}
                         : Verdict{UpdateMethod::Instantiate,
                                   "no update can move a memcpy into or out of pool or graph memory"};
        }
        return {};
    }

    Verdict operator()(const Memset& from, const Memset& to) const {
        if (memoryDiffers(from.target, to.target)) {
            return {UpdateMethod::Instantiate, "no update can move a memset to another kind of memory"};
        }
        if (shapeOfMemset(m_old, from) == shapeOfMemset(m_new, to)) {
            return {};
        }
        if (from.rows > 1 || to.rows > 1) {
            return {UpdateMethod::Instantiate, "a 2-D memset can change only its value and its address"};
        }
        return {UpdateMethod::Graph, "a node update cannot reliably change a memset's size"};
    }

    Verdict operator()(const Alloc& from, const Alloc& to) const { return ofAllocation(from.buffer, to.buffer); }
    Verdict operator()(const Free& from, const Free& to) const { return ofAllocation(from.buffer, to.buffer); }

    Verdict operator()(const Conditional& from, const Conditional& to) const {
        if (from.type != to.type || bodyCount(from) != bodyCount(to)) {
            return {UpdateMethod::Instantiate, "a conditional's type and number of bodies are fixed"};
        }
        if (from.initial == to.initial) {
            return {UpdateMethod::None};
        }
        return {UpdateMethod::Graph, "a condition's default belongs to its handle, which only a graph update replaces"};
    }

    Verdict operator()(const Call& /*from*/, const Call& /*to*/) const {
        return {UpdateMethod::Instantiate, "the call is captured again, and may then make other nodes"};
    }
    Verdict operator()(const Host& /*from*/, const Host& /*to*/) const { return {}; }
    Verdict operator()(const EventRecord& /*from*/, const EventRecord& /*to*/) const { return {}; }
    Verdict operator()(const EventWait& /*from*/, const EventWait& /*to*/) const { return {}; }
    Verdict operator()(const Empty& /*from*/, const Empty& /*to*/) const { return {UpdateMethod::None}; }
    Verdict operator()(const Child& /*from*/, const Child& /*to*/) const { return {UpdateMethod::None}; }
    Verdict operator()(const Other& /*from*/, const Other& /*to*/) const {
        return {UpdateMethod::Instantiate, "Heddle does not know how this kind of node updates"};
    }

private:
    static std::optional<Dim3> builtInCluster(const Document& document, const Kernel& kernel) {
        const KernelFacts* facts = document.facts ? (*document.facts)->find(kernel.function) : nullptr;
        return facts != nullptr ? facts->requiredCluster : std::nullopt;
    }

    static std::optional<MemoryKind> memoryOf(const BufferIndex& buffers, const BufferRef& reference) {
        const Buffer* buffer = buffers.find(reference.buffer);
        return buffer != nullptr ? std::optional(buffer->memory) : std::nullopt;
    }

    static bool isPlain(const BufferIndex& buffers, const BufferRef& reference) {
        const auto memory = memoryOf(buffers, reference);
        return memory == MemoryKind::Device || memory == MemoryKind::Pinned;
    }

    bool memoryDiffers(const BufferRef& from, const BufferRef& to) const {
        return memoryOf(m_old, from) != memoryOf(m_new, to);
    }

    static std::pair<Extent, Bytes> shapeOfMemset(const BufferIndex& buffers, const Memset& set) {
        Extent extent = extentOf(set, buffers).value_or(Extent{});
        extent.offset = {};
        const Buffer* buffer = buffers.find(set.target.buffer);
        return {extent, buffer != nullptr ? sizeOf(buffer->type) : Bytes{}};
    }

    static Verdict ofAllocation(const BufferName& from, const BufferName& to) {
        return from == to
                   ? Verdict{UpdateMethod::Graph, "an alloc node has no node update, but a graph update can resize it"}
                   : Verdict{UpdateMethod::Instantiate,
                             "an alloc or free node cannot be changed to another allocation"};
    }

    const BufferIndex& m_old;
    const BufferIndex& m_new;
    const GraphView& m_before;
    const GraphView& m_after;
};

NodeChanges::NodeChanges(const GraphView& before, const GraphView& after)
    : m_before(before),
      m_after(after),
      m_oldBuffers(before.document),
      m_newBuffers(after.document),
      m_sameKernels(&before.document == &after.document || sameCode(before.document, after.document)),
      m_sameBuffers(before.document.buffers == after.document.buffers) {}

bool NodeChanges::movesGraphMemory(const Node& node) const {
    const auto isAllocated = [&](const BufferName& name) {
        const Buffer* buffer = m_newBuffers.find(name);
        return buffer != nullptr && buffer->memory == MemoryKind::Graph;
    };
    return (node.kind() == Kind::Memcpy || node.kind() == Kind::Memset) &&
           std::ranges::any_of(buffersUsed(node.operation), isAllocated);
}

std::optional<Reason> NodeChanges::of(const Node& from, const Node& to) const {
    return std::visit(
        [&]<class T>(const T& operation) -> std::optional<Reason> {
            std::vector<std::string> changes = changedFields(*from.as<T>(), operation);
            const Kernel* invocation = invocationOf(to.operation);
            const auto isVariable = [&](const BufferName& name) {
                return m_newBuffers.find(name) != nullptr && !m_newBuffers.find(name)->variable.empty();
            };
            if (!m_sameKernels && (invocation != nullptr ? !isSaved(invocation->function)
                                                         : std::ranges::any_of(buffersUsed(operation), isVariable))) {
                changes.emplace_back("compiled code");
            }
            if (changes.empty() && !m_sameBuffers) {
                for (const BufferName& name : buffersUsed(operation)) {
                    const std::string label = "buffer " + name.text;
                    if (!sameStorage(m_oldBuffers.find(name), m_newBuffers.find(name)) &&
                        std::ranges::count(changes, label) == 0) {
                        changes.push_back(label);
                    }
                }
            }
            Verdict verdict = changes.empty() ? Verdict{UpdateMethod::None} : Judge(*this)(*from.as<T>(), operation);
            if (verdict.method == UpdateMethod::None) {
                return std::nullopt;
            }
            if (!to.scope.isTop() && movesGraphMemory(to)) {
                verdict = {UpdateMethod::Instantiate,
                           "in a nested graph, no update can change a memcpy or memset of graph memory"};
            }
            return Reason{
                verdict.method,
                {to.name},
                fmt::format("The {} of {} changed: {}.", fmt::join(changes, " and "), to.name.text, verdict.because)};
        },
        to.operation);
}

} // namespace heddle
