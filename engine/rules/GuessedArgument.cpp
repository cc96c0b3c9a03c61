#include "engine/model/Signatures.h"
#include "engine/rules/Arguments.h"
#include "engine/rules/Fixes.h"
#include "engine/rules/Rules.h"

#include <fmt/format.h>

namespace heddle {
namespace {

/// "omega = 1", "p.out = y" or "argument 2 = null".
std::string guessText(const ArgumentPlace& place, const Kernel& kernel, const KernelFacts* facts) {
    const bool isNamed = facts != nullptr && facts->parameters.size() == kernel.arguments.size() &&
                         !facts->parameters[place.index].name.empty();
    const std::string value =
        std::visit(Overloaded{[](const Number& number) { return toText(number); },
                              [](const BufferArgument& pointer) { return pointer.start.buffer.text; },
                              [](const ConditionArgument& handle) { return handle.conditional.text; },
                              [](const auto& /*none*/) { return std::string("null"); }},
                   *place.in(kernel));
    return fmt::format("{}{}{} = {}",
                       isNamed ? facts->parameters[place.index].name : fmt::format("argument {}", place.index + 1),
                       place.member.empty() ? "" : ".", place.member, value);
}

} // namespace

void checkGuesses(const Subject& subject, FindingSink& report) {
    for (const NodeIndex index : subject.topology().order()) {
        const Node& node = subject.node(index);
        const Kernel* kernel = invocationOf(node.operation);
        if (kernel == nullptr || kernel->guessed.empty()) {
            continue;
        }
        std::vector<std::string> guesses;
        for (const ArgumentPlace& place : placesIn(*kernel)) {
            if (kernel->guessed.contains(place.key()) && !isMissing(*place.in(*kernel))) {
                guesses.push_back(guessText(place, *kernel, subject.factsOf(index)));
            }
        }
        if (!guesses.empty()) {
            NodeErrors(subject, index, Rule::GuessedArgument, report)
                .add(fmt::format("Heddle guessed {} of {}: {}.", counted(guesses.size(), "argument"), node.name.text,
                                 fmt::join(guesses, ", ")),
                     "A guess has the right type, but may not be what the kernel needs. Change or confirm it.",
                     operationFix<Kernel>(guesses.size() == 1 ? "Confirm the guess" : "Confirm the guesses", node,
                                          [](Kernel& edited) { edited.guessed.clear(); }),
                     Severity::Warning);
        }
    }
}

} // namespace heddle
