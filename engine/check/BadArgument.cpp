#include "engine/check/Arguments.h"
#include "engine/check/Fixes.h"
#include "engine/check/Rules.h"

#include <algorithm>

namespace heddle {
namespace {

/// Checks the arguments of one kernel node. What needs no facts is checked without them.
class ArgumentCheck {
public:
    ArgumentCheck(const Subject& subject, NodeIndex index, FindingSink& report)
        : m_subject(subject),
          m_node(subject.node(index)),
          m_kernel(*m_node.as<Kernel>()),
          m_facts(subject.factsOf(index)),
          m_errors{report, Rule::BadArgument, m_node.id} {}

    void run() {
        if (m_facts != nullptr && m_facts->parameters.size() != m_kernel.arguments.size()) {
            m_errors.add(fmt::format("{} passes {}, but {} takes {}.", m_node.name.text,
                                     counted(m_kernel.arguments.size(), "argument"), m_kernel.function.text,
                                     m_facts->parameters.size()),
                         "The driver does not count arguments: it would read whatever follows them.", refit());
            return;
        }
        for (m_index = 0; m_index < m_kernel.arguments.size(); ++m_index) {
            checkOne(m_kernel.arguments[m_index]);
        }
    }

private:
    const Parameter& parameter() const { return m_facts->parameters[m_index]; }

    std::string label() const {
        return m_facts != nullptr ? fmt::format("{}: {}", m_node.name.text, declarationOf(parameter()))
                                  : fmt::format("{}: argument {}", m_node.name.text, m_index + 1);
    }

    Fix refit() const {
        return {fmt::format("Match the arguments to {}", m_kernel.function.text),
                [id = m_node.id, parameters = m_facts->parameters](Document& document, Graph& graph) {
                    fitArguments(std::get<Kernel>(editOperation(graph, id, Kind::Kernel)), parameters, document);
                }};
    }

    void checkOne(const Argument& argument) {
        if (const auto reason = m_facts != nullptr ? whyNotArgument(argument, parameter()) : std::nullopt) {
            const bool isOpaque = std::holds_alternative<OpaqueParameter>(shapeOf(parameter()));
            m_errors.add(fmt::format("{} {}.", label(), *reason),
                         "The driver copies an argument's bytes without looking at its type, so the kernel would get "
                         "nonsense.",
                         isOpaque ? std::nullopt : std::optional(refit()));
        } else if (const auto* pointer = std::get_if<BufferArgument>(&argument)) {
            checkPointer(*pointer);
        } else if (const auto* condition = std::get_if<ConditionArgument>(&argument)) {
            const auto target = m_subject.topology().indexOf(condition->conditional);
            if (!target || m_subject.node(*target).kind() != Kind::Conditional) {
                m_errors.add(fmt::format("{} is the condition of {}, which is not a conditional node of this graph.",
                                         label(), condition->conditional.text),
                             "A condition handle belongs to one if, while or switch node.");
            }
        }
    }

    void checkPointer(const BufferArgument& argument) {
        const auto pointer = m_facts != nullptr ? std::get<PointerParameter>(shapeOf(parameter())) : PointerParameter{};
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
            reportMismatch(*buffer, *pointer.element);
        }
        const std::uint64_t end = saturatingSum(argument.start.offset, argument.count.value_or(1));
        if (end > buffer->count && buffer->count > 0) {
            m_errors.add(fmt::format("{} reaches element {} of {}, which has {}.", label(), end - 1, buffer->name.text,
                                     counted(buffer->count, "element")),
                         "The kernel would fault, or change another buffer.",
                         operationFix<Kernel>(fmt::format("Pass all of {}", buffer->name.text), m_node,
                                              [index = m_index, name = buffer->name](Kernel& kernel) {
                                                  if (index < kernel.arguments.size()) {
                                                      kernel.arguments[index] = BufferArgument{{name}};
                                                  }
                                              }));
        }
    }

    void reportMismatch(const Buffer& buffer, ElementType wanted) {
        const bool onlySign = !isFloating(wanted) && !isFloating(buffer.type) && sizeOf(wanted) == sizeOf(buffer.type);
        m_errors.report.add(
            {.rule = Rule::BadArgument,
             .severity = onlySign ? Severity::Warning : Severity::Error,
             .nodes = {m_node.id},
             .message = fmt::format("{} points to {}, which holds {}.", label(), buffer.name.text, spell(buffer.type)),
             .reason = fmt::format("The kernel would take those bytes for {}. If that is meant, declare the parameter "
                                   "as void*.",
                                   spell(wanted)),
             .fix = bufferFix(fmt::format("Make {} hold {}", buffer.name.text, spell(wanted)), buffer.name,
                              [wanted](Buffer& edited) { edited.type = wanted; })});
    }

    const Subject& m_subject;
    const Node& m_node;
    const Kernel& m_kernel;
    const KernelFacts* m_facts;
    NodeErrors m_errors;
    std::size_t m_index = 0;
};

} // namespace

void checkArguments(const Subject& subject, FindingSink& report) {
    for (const NodeIndex index : subject.topology().order()) {
        if (subject.node(index).kind() == Kind::Kernel) {
            ArgumentCheck(subject, index, report).run();
        }
    }
}

} // namespace heddle
