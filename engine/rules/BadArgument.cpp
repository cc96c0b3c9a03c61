#include "engine/model/Edits.h"
#include "engine/model/Signatures.h"
#include "engine/rules/Arguments.h"
#include "engine/rules/Fixes.h"
#include "engine/rules/Guesses.h"
#include "engine/rules/Rules.h"

#include <fmt/format.h>

#include <algorithm>

namespace heddle {
namespace {

/// Checks the arguments of one kernel node. What needs no facts is checked without them.
class ArgumentCheck {
public:
    ArgumentCheck(const Subject& subject, NodeIndex index, FindingSink& report)
        : m_subject(subject),
          m_node(subject.node(index)),
          m_kernel(*invocationOf(m_node.operation)),
          m_facts(subject.factsOf(index)),
          m_errors(subject, index, Rule::BadArgument, report) {}

    void run() {
        checkDeclared(&Kernel::reads, "reads");
        checkDeclared(&Kernel::writes, "writes");
        if (m_facts != nullptr && m_facts->parameters.size() != m_kernel.arguments.size()) {
            m_errors.add(fmt::format("{} passes {}, but {} takes {}.", m_node.name.text,
                                     counted(m_kernel.arguments.size(), "argument"), m_kernel.function.text,
                                     m_facts->parameters.size()),
                         "The driver does not count arguments: it would read whatever follows them.", refit());
            return;
        }
        if (m_facts == nullptr) {
            for (const ArgumentPlace& place : placesIn(m_kernel)) {
                checkOne(place, nullptr);
            }
            return;
        }
        for (std::size_t index = 0; index < m_kernel.arguments.size(); ++index) {
            checkStrayMembers(index);
        }
        for (const BoundArgument& bound : bindArguments(m_kernel, *m_facts)) {
            checkOne(placeOf(bound), bound.parameter);
        }
    }

private:
    /// "first: const float* in", "first: float* p.out" or "first: argument 2".
    std::string labelOf(const ArgumentPlace& place, const Parameter* parameter) const {
        if (parameter == nullptr || parameter->type.empty()) {
            return fmt::format("{}: argument {}{}{}", m_node.name.text, place.index + 1,
                               place.member.empty() ? "" : ", member ", place.member);
        }
        const std::string& owner = m_facts->parameters[place.index].name;
        return place.member.empty() || owner.empty()
                   ? fmt::format("{}: {}", m_node.name.text, declarationOf(*parameter))
                   : fmt::format("{}: {} {}.{}", m_node.name.text, parameter->type, owner, place.member);
    }

    std::optional<Fix> refit() const {
        if (m_facts == nullptr) {
            return std::nullopt;
        }
        return Fix{
            fmt::format("Match the arguments to {}", m_kernel.function.text),
            [id = m_node.id, kind = m_node.kind(), parameters = m_facts->parameters](Document& document, Graph& graph) {
                fitArguments(*invocationOf(editOperation(graph, id, kind)), parameters, document);
            }};
    }

    void checkStrayMembers(std::size_t index) {
        const Parameter& parameter = m_facts->parameters[index];
        const auto* fields = std::get_if<StructArgument>(&m_kernel.arguments[index]);
        if (fields == nullptr || parameter.members.empty()) {
            return;
        }
        for (const Member& member : fields->members) {
            if (std::ranges::count(parameter.members, member.name, &Parameter::name) == 0) {
                m_errors.add(fmt::format("{} has no member called {}.", labelOf({index}, &parameter), member.name),
                             "Each number or pointer is named by its path, such as shape.rows or weights[2].", refit());
            }
        }
    }

    void checkOne(const ArgumentPlace& place, const Parameter* parameter) {
        const auto label = [&] { return labelOf(place, parameter); };
        const Argument* argument = place.in(m_kernel);
        if (argument == nullptr) {
            m_errors.add(fmt::format("{} has no value.", label()),
                         "A struct is passed whole, so each member needs one.", refit());
        } else if (isMissing(*argument) && (parameter == nullptr || parameter->size <= pointerSize)) {
            m_errors.add(fmt::format("{} has no value.", label()),
                         "The kernel has gained this parameter. The other arguments have stayed with theirs.", refit());
        } else if (const auto reason = parameter != nullptr ? whyNotArgument(*argument, *parameter) : std::nullopt) {
            const bool canFit = !parameter->members.empty() || parameter->size <= pointerSize;
            m_errors.add(fmt::format("{} {}.", label(), *reason),
                         "The driver copies an argument's bytes without looking at its type, so the kernel would get "
                         "nonsense.",
                         canFit ? refit() : std::nullopt);
        } else if (const auto* pointer = std::get_if<BufferArgument>(argument)) {
            const ParameterShape shape = parameter != nullptr ? shapeOf(*parameter) : OpaqueParameter{};
            const auto* typed = std::get_if<PointerParameter>(&shape);
            checkRange(*pointer, typed != nullptr ? *typed : PointerParameter{}, label, "Pass",
                       [place](Kernel& kernel, const BufferArgument& all) { place.set(kernel, all); });
            checkAlignment(pointer->start, parameter != nullptr ? vectorAlignment(*parameter) : std::nullopt, label);
        } else if (const auto* condition = std::get_if<ConditionArgument>(argument)) {
            const auto target = m_subject.topology().indexOf(condition->conditional);
            if (!target || m_subject.node(*target).kind() != Kind::Conditional) {
                m_errors.add(fmt::format("{} is the condition of {}, which is not a conditional node of this graph.",
                                         label(), condition->conditional.text),
                             "A condition handle belongs to one if, while or switch node.");
            }
        }
    }

    template <class Label>
    void checkAlignment(const BufferRef& start, std::optional<Bytes> alignment, const Label& label) {
        const Buffer* buffer = m_subject.find(start.buffer);
        const Bytes offset = buffer != nullptr ? sizeOf(buffer->type) * start.offset : Bytes{};
        if (alignment && offset.value % alignment->value != 0) {
            m_errors.add(fmt::format("{} starts {} into {}, which is not a multiple of {}.", label(),
                                     formatBytes(offset), start.buffer.text, formatBytes(*alignment)),
                         "A vector is loaded and stored whole, and the kernel faults if its address is misaligned.");
        }
    }

    void checkDeclared(std::optional<BufferRanges> Kernel::* list, std::string_view name) {
        for (const BufferArgument& range : (m_kernel.*list).value_or(BufferRanges())) {
            checkRange(
                range, {}, [&] { return fmt::format("{}: a range in its {}", m_node.name.text, name); }, "Declare",
                [list, range](Kernel& kernel, const BufferArgument& all) {
                    if (kernel.*list) {
                        std::ranges::replace(*(kernel.*list), range, all);
                    }
                });
        }
    }

    /// `widen` puts the whole buffer in the range's place.
    template <class Label, class Widen>
    void checkRange(const BufferArgument& argument, const PointerParameter& pointer, const Label& label,
                    std::string_view verb, const Widen& widen) {
        const Buffer* buffer = m_subject.find(argument.start.buffer);
        if (buffer == nullptr) {
            const std::uint64_t threads = saturatingProduct(m_kernel.grid.volume(), m_kernel.block.volume());
            m_errors.add(
                fmt::format("{} points to \"{}\", which is not a buffer.", label(), argument.start.buffer.text),
                "The kernel would have no memory to work on.",
                createBufferFix({argument.start.buffer, pointer.element.value_or(ElementType::F32),
                                 std::clamp(threads, defaultBufferCount, std::uint64_t{1} << 26U)}));
            return;
        }
        if (!pointsAt(pointer, buffer->type)) {
            reportMismatch(label(), *buffer, *pointer.element);
        }
        const std::uint64_t end = saturatingSum(argument.start.offset, argument.count.value_or(1));
        if (end > buffer->count && buffer->count > 0) {
            m_errors.add(fmt::format("{} reaches element {} of {}, which has {}.", label(), end - 1, buffer->name.text,
                                     counted(buffer->count, "element")),
                         "The kernel would fault, or change another buffer.",
                         operationFix<Kernel>(
                             fmt::format("{} all of {}", verb, buffer->name.text), m_node,
                             [widen, name = buffer->name](Kernel& kernel) { widen(kernel, BufferArgument{{name}}); }));
        }
    }

    void reportMismatch(const std::string& label, const Buffer& buffer, ElementType wanted) {
        const bool onlySign = !isFloating(wanted) && !isFloating(buffer.type) && sizeOf(wanted) == sizeOf(buffer.type);
        m_errors.add(
            fmt::format("{} points to {}, which holds {}.", label, buffer.name.text, spell(buffer.type)),
            fmt::format("The kernel would take those bytes for {}. If that is meant, declare the parameter as void*.",
                        spell(wanted)),
            buffer.saved ? Fix{fmt::format("Read {} as {}", buffer.name.text, spell(wanted)),
                               [wanted, name = buffer.name](Document& document, Graph& /*graph*/) {
                                   reinterpretBuffer(document, name, wanted);
                               }}
                         : bufferFix(fmt::format("Make {} hold {}", buffer.name.text, spell(wanted)), buffer.name,
                                     [wanted](Buffer& edited) { edited.type = wanted; }),
            onlySign ? Severity::Warning : Severity::Error);
    }

    const Subject& m_subject;
    const Node& m_node;
    const Kernel& m_kernel;
    const KernelFacts* m_facts;
    NodeErrors m_errors;
};

} // namespace

void checkArguments(const Subject& subject, FindingSink& report) {
    for (const NodeIndex index : subject.topology().order()) {
        if (invocationOf(subject.node(index).operation) != nullptr) {
            ArgumentCheck(subject, index, report).run();
        }
    }
}

} // namespace heddle
