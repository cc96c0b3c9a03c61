#include "engine/gpu/compile/Instructions.h"

#include <algorithm>
#include <array>
#include <map>

namespace heddle::cuda {

namespace {

using Labels = std::map<std::string_view, std::size_t>;
using Links = std::vector<std::vector<std::size_t>>;

Instruction instructionOf(Tokens statement) {
    Instruction instruction{.isPredicated = statement.front().text == "@"};
    // No space lies inside a predicate, or between an opcode and its modifiers.
    const auto takeRun = [&] {
        std::size_t end = 1;
        while (end < statement.size() && statement[end].text.data() == statement[end - 1].text.end() &&
               statement[end].text != "[" && statement[end].text != "{") {
            ++end;
        }
        const Tokens run = statement.first(end);
        statement = statement.subspan(end);
        return run;
    };
    if (instruction.isPredicated) {
        takeRun();
    }
    if (!statement.empty()) {
        const Tokens name = takeRun();
        instruction.opcode = name.front().text;
        instruction.modifiers = {name.front().text.end(), name.back().text.end()};
        instruction.operands = splitAtCommas(statement);
    }
    return instruction;
}

bool leaves(const Instruction& instruction) {
    return std::ranges::count(std::array<std::string_view, 5>{"bra", "brx", "ret", "exit", "trap"},
                              instruction.opcode) > 0;
}

std::vector<bool> reachedFrom(std::vector<std::size_t> pending, const Links& links) {
    std::vector<bool> reached(links.size());
    while (!pending.empty()) {
        const std::size_t at = pending.back();
        pending.pop_back();
        for (const std::size_t next : links[at]) {
            if (!reached[next]) {
                reached[next] = true;
                pending.push_back(next);
            }
        }
    }
    return reached;
}

void markBeforeWait(std::vector<Instruction>& instructions, const Labels& labels, bool callsMayWait) {
    Links forward(instructions.size() + 1);
    Links backward(forward.size());
    std::vector<std::size_t> waits;
    std::vector<std::size_t> possibleWaits;
    for (std::size_t at = 0; at < instructions.size(); ++at) {
        const Instruction& instruction = instructions[at];
        if (instruction.isPredicated || !leaves(instruction)) {
            forward[at].push_back(at + 1);
        }
        if (instruction.opcode == "brx") {
            std::ranges::transform(labels, std::back_inserter(forward[at]), &Labels::value_type::second);
        } else if (instruction.opcode == "bra" && !instruction.operands.empty() && !instruction.operands[0].empty() &&
                   labels.contains(instruction.operands[0].front().text)) {
            forward[at].push_back(labels.at(instruction.operands[0].front().text));
        }
        std::ranges::for_each(forward[at], [&](std::size_t next) { backward[next].push_back(at); });
        const bool isWait = instruction.opcode == "griddepcontrol" && instruction.has(".wait");
        if (isWait) {
            waits.push_back(at);
        }
        if (isWait || (callsMayWait && instruction.opcode == "call")) {
            possibleWaits.push_back(at);
        }
    }
    const std::vector<bool> leadsToWait = reachedFrom(waits, backward);
    const std::vector<bool> followsWait = reachedFrom(possibleWaits, forward);
    for (std::size_t at = 0; at < instructions.size(); ++at) {
        instructions[at].isBeforeWait = leadsToWait[at] && !followsWait[at];
    }
}

} // namespace

std::vector<Instruction> instructionsIn(Tokens body, bool callsMayWait) {
    std::vector<Instruction> instructions;
    Labels labels;
    bool hasBranched = false;
    while (body.size() > 1) {
        const Token& first = body.front();
        // Of all statements, only .loc ends with its line.
        const auto isEnd = [&](const Token& token) {
            return first.text == ".loc" ? token.line != first.line : token.text == ";";
        };
        std::size_t length = 1;
        if (body[1].text == ":") {
            labels[first.text] = instructions.size();
            length = 2;
        } else if (first.text != "{" && first.text != "}" && first.text != ";") {
            length = std::ranges::find_if(body, isEnd) - body.begin();
            if (!first.text.starts_with('.')) {
                Instruction& added = instructions.emplace_back(instructionOf(body.first(length)));
                added.isCertain = !hasBranched && !added.isPredicated;
                hasBranched = hasBranched || leaves(added);
            }
        }
        body = body.subspan(length);
    }
    markBeforeWait(instructions, labels, callsMayWait);
    return instructions;
}

std::vector<std::string_view> namesIn(Tokens operand) {
    std::vector<std::string_view> names;
    for (std::size_t at = 0; at < operand.size(); ++at) {
        if (operand[at].isWord()) {
            const bool isRegister = at > 0 && operand[at - 1].text == "%";
            names.emplace_back(operand[isRegister ? at - 1 : at].text.begin(), operand[at].text.end());
        }
    }
    return names;
}

} // namespace heddle::cuda
