#include "engine/formats/codegen/Listable.h"

#include "engine/model/Extent.h"
#include "engine/model/Signatures.h"
#include "engine/predict/Disabling.h"
#include "engine/trace/Pointers.h"
#include "engine/trace/WorkNames.h"

#include <algorithm>
#include <cmath>

namespace heddle::exporting {
namespace {

/// A name from a file is code only if it can be nothing but a name.
bool isNameInSource(std::string_view name) {
    return !name.empty() && std::isdigit(static_cast<unsigned char>(name.front())) == 0 &&
           std::ranges::all_of(name, [](char character) {
               return isWordCharacter(character) || std::string_view(":<>(),*& -").find(character) != std::string::npos;
           });
}

std::optional<Number> numberIn(const RawArgument& raw, const Parameter& parameter) {
    const ParameterShape shape = shapeOf(parameter);
    const auto* scalar = std::get_if<ScalarParameter>(&shape);
    if (scalar == nullptr || sizeOf(scalar->type) != Bytes{raw.bytes.size()}) {
        return std::nullopt;
    }
    const Number number = decodeElement(raw.bytes.data(), scalar->type);
    return std::isfinite(toDouble(number)) ? std::optional(number) : std::nullopt;
}

class GapFiller {
public:
    explicit GapFiller(const GraphToList& subject)
        : m_subject(subject),
          m_observed(subject.observed ? &subject.observed->graphs.at(subject.graph) : nullptr),
          m_buffers(subject.document) {}

    Listable fill() {
        m_result.isOfProgram = m_observed != nullptr || m_subject.document.snapshot.has_value();
        m_result.document = m_subject.document;
        Graph graph = m_subject.document.graphs.at(m_subject.graph);
        for (const auto& node : graph.nodes) {
            if (node->kind() == Kind::Conditional) {
                m_conditionals.insert(node->name);
            } else if (const Kernel* kernel = invocationOf(node->operation); kernel != nullptr && isOwn(*kernel)) {
                m_labels.claim(kernel->function.text);
            }
        }
        for (m_index = 0; m_index < graph.nodes.size(); ++m_index) {
            m_node = &graph.nodes[m_index].edit();
            if (m_node->isDisabled && m_node->kind() == Kind::Memset) {
                m_node->operation = Empty{};
                note(emptiedMemsets);
            }
            std::visit([this](auto& operation) { this->fill(operation); }, m_node->operation);
        }
        for (const std::size_t buffer : m_unsized) {
            m_result.unknownNumbers[&m_result.document.buffers[buffer].count] = "size";
        }
        if (m_observed != nullptr) {
            describeObserved(graph);
        }
        m_result.document.graphs = {std::move(graph)};
        m_result.document.facts = std::move(m_facts);
        return std::move(m_result);
    }

private:
    bool isOwn(const Kernel& kernel) const { return m_observed == nullptr && isNameInSource(kernel.function.text); }
    bool lacksEdges() const { return m_observed != nullptr && m_observed->edges == EdgeKnowledge::None; }
    const NodeDetails& details() const {
        static const NodeDetails none;
        return m_observed != nullptr ? m_observed->detailsOf(m_index) : none;
    }
    void note(std::string sentence) { m_result.notes[m_node->id].push_back(std::move(sentence)); }

    void describeObserved(Graph& graph) {
        for (const ObservedExecutable& executable : m_subject.observed->executables) {
            graph.flags = executable.graph.index == m_subject.graph ? executable.flags : graph.flags;
        }
        if (m_observed->edges != EdgeKnowledge::EndsAndTypes) {
            m_result.remarks.emplace_back(lacksEdges()
                                              ? "A profiler's trace does not tell the edges, arguments or flags."
                                              : "A dump does not tell the edge types, arguments or flags.");
        }
    }

    /// The same for the same name and type.
    BufferName placeholder(const std::string& name, ElementType type = ElementType::U8) {
        BufferName wanted(fmt::format("{}{}", std::string(static_cast<std::size_t>(type) + 1, '?'), name));
        while (m_buffers.find(wanted) != nullptr) {
            wanted.text += '?';
        }
        if (m_result.placeholders.insert(wanted).second) {
            m_result.document.buffers.push_back({wanted, type});
        }
        return wanted;
    }

    void fillBuffer(BufferName& name, const std::string& role, std::optional<std::uint64_t> address = {}) {
        if (m_buffers.find(name) != nullptr) {
            return;
        }
        if (m_observed == nullptr) {
            note(name.text.empty() ? "No buffer is chosen yet."
                                   : fmt::format("There is no buffer called {}.", name.text));
        }
        name = placeholder(address ? fmt::format("at {:#x}", *address) : name.text.empty() ? role : name.text);
    }

    void fillCount(std::optional<std::uint64_t>& count, const BufferName& buffer, const std::optional<Extent>& extent) {
        if (!count && extent) {
            count = extent->width.value / sizeOf(m_buffers.find(buffer)->type).value;
        } else if (!count) {
            m_result.unknownNumbers[&count.emplace()] = "size";
        }
    }

    /// Its kernel, under a name that code can hold.
    const KernelFacts& factsOf(const Kernel& kernel) {
        const auto [entry, isNew] = m_functions.try_emplace(kernel.function, m_facts.kernels.size());
        if (!isNew) {
            return m_facts.kernels[entry->second];
        }
        const Document& document = m_subject.document;
        const KernelFacts* known = document.facts ? (*document.facts)->find(kernel.function) : nullptr;
        KernelFacts& facts = m_facts.kernels.emplace_back(known != nullptr ? *known : KernelFacts{kernel.function});
        if (const std::vector<Parameter>* parameters = signatureOf(document, kernel.function)) {
            facts.parameters = *parameters;
        } else if (m_observed != nullptr) {
            for (const std::string_view type : parameterTypes(kernel.function.text)) {
                facts.parameters.push_back({.type = std::string(type)});
            }
        }
        facts.isCall = m_node->kind() == Kind::Call;
        if (!isOwn(kernel)) {
            const std::string& name = kernel.function.text;
            facts.name.text = m_labels.claim(name.empty()            ? "kernel"
                                             : m_observed != nullptr ? nameOfKernel(name).brief
                                                                     : name);
        }
        return facts;
    }

    Argument placeholderFor(const std::string& name, std::string_view remark) {
        note(fmt::format("{} {}.", name, remark));
        return BufferArgument{{placeholder(name)}};
    }

    Argument fromBytes(const RawArgument& raw, const Parameter& parameter, const std::string& name) {
        if (const auto number = numberIn(raw, parameter)) {
            return *number;
        }
        std::uint64_t bits = 0;
        const bool isWord = raw.bytes.size() == sizeof bits;
        if (isWord && raw.pointers.size() == 1 && m_buffers.find(raw.pointers.front().target.buffer) != nullptr) {
            return BufferArgument{raw.pointers.front().target};
        }
        if (raw.bytes.size() > sizeof bits) {
            Words targets;
            for (const RawArgument::Word& word : raw.pointers) {
                if (word.certainty != Certainty::Possible) {
                    targets.insert(word.target.buffer.text);
                }
            }
            return placeholderFor(name,
                                  fmt::format("is a struct of {} bytes{}{}", raw.bytes.size(),
                                              targets.empty() ? "" : " that points into ", fmt::join(targets, ", ")));
        }
        raw.bytes.copy(reinterpret_cast<char*>(&bits), raw.bytes.size());
        if (isWord && std::holds_alternative<PointerParameter>(shapeOf(parameter))) {
            return bits == 0 ? Argument(NullArgument{}) : BufferArgument{{placeholder(fmt::format("at {:#x}", bits))}};
        }
        return placeholderFor(name, fmt::format("is {}: {:#x}", counted(raw.bytes.size(), "byte"), bits));
    }

    void fillArgument(Argument& argument, const Parameter& parameter, const std::string& name) {
        auto* fields = std::get_if<StructArgument>(&argument);
        const auto* condition = std::get_if<ConditionArgument>(&argument);
        if (const auto* raw = std::get_if<RawArgument>(&argument)) {
            argument = fromBytes(*raw, parameter, name);
        } else if (auto* pointer = std::get_if<BufferArgument>(&argument)) {
            fillBuffer(pointer->start.buffer, name);
        } else if (isMissing(argument) || (condition != nullptr && !m_conditionals.contains(condition->conditional))) {
            argument = placeholderFor(name, "has no value yet");
        } else if (fields != nullptr && (parameter.members.empty() || !isNameInSource(parameter.type))) {
            argument = placeholderFor(name, "is a struct whose type is not known");
        } else if (fields != nullptr) {
            for (Member& member : fields->members) {
                fillArgument(member.value, {}, member.name);
            }
        }
    }

    void fill(Kernel& kernel) {
        const KernelFacts& facts = factsOf(kernel);
        if (kernel.function.text.empty()) {
            note(m_observed != nullptr ? "Its kernel is not known." : "No function is chosen yet.");
        } else if (m_observed == nullptr && signatureOf(m_subject.document, kernel.function) == nullptr) {
            note(fmt::format("The parameters of {} are not known until it compiles.", kernel.function.text));
        }
        kernel.function = facts.name;
        if (m_observed != nullptr && !details().launchSize) {
            kernel.grid = kernel.block = {};
            m_result.unknownNumbers[&kernel.grid.x] = "grid";
            m_result.unknownNumbers[&kernel.block.x] = "block";
        }
        if (m_observed != nullptr && !details().argumentPointers) {
            kernel.arguments = {BufferArgument{{placeholder("unknownArguments")}}};
            return;
        }
        if (m_observed == nullptr && kernel.arguments.size() < facts.parameters.size()) {
            kernel.arguments.resize(facts.parameters.size(), StructArgument{});
        }
        for (std::size_t index = 0; index < kernel.arguments.size(); ++index) {
            fillArgument(kernel.arguments[index], parameterAt(facts, index), parameterName(facts, index));
        }
    }
    void fill(Call& call) { fill(static_cast<Kernel&>(call)); }

    void fill(Memcpy& copy) {
        const auto extents = extentsOf(copy, m_buffers);
        fillCount(copy.count, copy.from.buffer, extents ? std::optional(extents->from) : std::nullopt);
        fillBuffer(copy.from.buffer, "source", details().source.address);
        fillBuffer(copy.to.buffer, "target", details().target.address);
    }

    void fill(Memset& set) {
        fillCount(set.count, set.target.buffer, extentOf(set, m_buffers));
        fillBuffer(set.target.buffer, "target", details().target.address);
        const double value = toDouble(set.value);
        if (lacksEdges()) {
            m_result.unknownNumbers[&set.value] = "value";
        } else if (m_observed != nullptr && value > 0xffff) {
            // A program's memset counts bytes, whatever its elements were.
            const auto address = details().target.address;
            set.target = {placeholder(address ? fmt::format("at {:#x}", *address) : "target", ElementType::U32)};
            *set.count /= sizeof(std::uint32_t);
            set.pitch = set.pitch ? std::optional(*set.pitch / sizeof(std::uint32_t)) : std::nullopt;
        } else if (m_observed != nullptr && value != 0) {
            note("The size of its elements is not known, so this counts bytes.");
        }
    }

    void fill(Host& host) {
        if (host.action == HostAction::Add || host.action == HostAction::Print) {
            fillBuffer(host.buffer ? *host.buffer : host.buffer.emplace(), "buffer");
        }
    }

    void fill(Alloc& alloc) {
        if (m_buffers.find(alloc.buffer) == nullptr) {
            const std::size_t position = m_result.document.buffers.size();
            fillBuffer(alloc.buffer, m_node->name.text + " memory");
            if (position < m_result.document.buffers.size() && details().size) {
                m_result.document.buffers[position].count = details().size->value;
            } else if (position < m_result.document.buffers.size()) {
                m_unsized.push_back(position);
            }
        }
    }
    void fill(Free& free) { fillBuffer(free.buffer, "memory", details().target.address); }
    void fill(EventRecord& record) const { fillEvent(record.event); }
    void fill(EventWait& wait) const { fillEvent(wait.event); }
    void fillEvent(EventName& event) const {
        event.text.insert(0, m_observed != nullptr || event.text.empty() ? "event " : "");
    }
    void fill(Other& other) {
        note(fmt::format("Heddle does not know the parameters of this node: {}.", other.description));
    }
    void fill(Conditional& /*conditional*/) {
        if (m_observed != nullptr && m_observed->edges != EdgeKnowledge::EndsAndTypes) {
            note("The default value of its condition is not known.");
        }
    }
    static void fill(Empty& /*empty*/) {}
    static void fill(Child& /*child*/) {}

    const GraphToList& m_subject;
    const ObservedGraph* m_observed;
    BufferIndex m_buffers;
    std::set<NodeName> m_conditionals;
    Identifiers m_labels{Language::Cpp};
    std::map<FunctionName, std::size_t> m_functions;
    SourceFacts m_facts;
    std::vector<std::size_t> m_unsized;
    NodeIndex m_index = 0;
    Node* m_node = nullptr;
    Listable m_result;
};

} // namespace

Listable listableOf(const GraphToList& subject) {
    return GapFiller(subject).fill();
}

const Parameter& parameterAt(const KernelFacts& facts, std::size_t index) {
    static const Parameter unknown;
    return index < facts.parameters.size() ? facts.parameters[index] : unknown;
}

std::string parameterName(const KernelFacts& facts, std::size_t index) {
    const std::string& name = parameterAt(facts, index).name;
    return name.empty() ? fmt::format("arg{}", index + 1) : name;
}

} // namespace heddle::exporting
