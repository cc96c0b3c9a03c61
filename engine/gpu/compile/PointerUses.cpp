#include "engine/gpu/compile/PointerUses.h"

#include "engine/gpu/compile/Instructions.h"
#include "engine/model/TensorMap.h"

#include <algorithm>
#include <charconv>
#include <fmt/format.h>
#include <map>
#include <utility>

namespace heddle::cuda {

namespace {

class PointerFollower {
public:
    PointerFollower(KernelFacts& kernel, const KernelBody& body)
        : m_instructions(instructionsIn(body.tokens, body.inCallees.contains("griddepcontrol"))) {
        for (std::size_t index = 0; index < kernel.parameters.size(); ++index) {
            addParameter(fmt::format("{}_param_{}", kernel.symbol, index), kernel.parameters[index]);
        }
        for (Variable& variable : kernel.variables) {
            m_holders[variable.symbol] = {
                add({.uses = &variable.uses, .isLost = body.inCallees.contains(variable.symbol)})};
        }
        const std::size_t shared = add({&kernel.dynamicSharedUses});
        for (const std::string_view name : body.dynamicShared) {
            m_holders[std::string(name)] = {shared};
        }
    }

    void run() {
        for (bool grew = true; grew;) {
            grew = false;
            for (const Instruction& instruction : m_instructions) {
                grew = spread(instruction) || grew;
            }
        }
        std::ranges::for_each(m_instructions, [this](const Instruction& instruction) { note(instruction); });
        for (const Origin& origin : m_origins) {
            *origin.uses = origin.isLost ? 0 : *origin.uses;
        }
    }

private:
    /// Where an address, or a conditional's handle, comes from.
    struct Origin {
        std::uint32_t* uses = nullptr;
        /// In its parameter.
        Bytes offset;
        bool isNumber = false;
        bool isLost = false;
    };
    using Origins = std::set<std::size_t>;

    std::size_t add(Origin origin) {
        m_origins.push_back(origin);
        return m_origins.size() - 1;
    }

    void addParameter(const std::string& symbol, Parameter& parameter) {
        if (isTensorMap(parameter) && !parameter.members.empty()) {
            m_holders[symbol] = {add({&parameter.members.front().uses})};
            return;
        }
        for (Parameter& part : parameter.members.empty() ? std::span(&parameter, 1) : std::span(parameter.members)) {
            if (part.size == Bytes{sizeof(void*)}) {
                m_parameters[symbol].insert(
                    add({&part.uses, part.offset, !std::holds_alternative<PointerParameter>(shapeOf(part))}));
            }
        }
    }

    static bool isAddress(Tokens operand) { return !operand.empty() && operand.front().text == "["; }

    Origins originsIn(Tokens operand) const {
        Origins origins;
        for (const std::string_view name : namesIn(operand)) {
            if (const auto found = m_holders.find(name); found != m_holders.end()) {
                origins.insert(found->second.begin(), found->second.end());
            }
        }
        return origins;
    }

    bool give(std::string_view name, const Origins& origins) {
        if (origins.empty()) {
            return false;
        }
        Origins& held = m_holders[std::string(name)];
        const std::size_t before = held.size();
        held.insert(origins.begin(), origins.end());
        return held.size() > before;
    }

    /// Of "ld.param.v2.u64 {%rd1, %rd2}, [kernel_param_0+16]".
    bool loadParameter(const Instruction& load) {
        const std::vector<std::string_view> address = namesIn(load.operands[1]);
        const auto parameter = address.empty() ? m_parameters.end() : m_parameters.find(address.front());
        if (parameter == m_parameters.end()) {
            return false;
        }
        std::uint64_t offset = 0;
        std::uint64_t bits = 0;
        std::from_chars(address.back().begin(), address.back().end(), offset);
        std::from_chars(load.modifiers.begin() + load.modifiers.find_last_not_of("0123456789") + 1,
                        load.modifiers.end(), bits);
        bool grew = false;
        for (const std::string_view name : namesIn(load.operands[0])) {
            for (const std::size_t origin : parameter->second) {
                grew = (offset - m_origins[origin].offset.value < sizeof(void*) && give(name, {origin})) || grew;
            }
            offset += bits / 8;
        }
        return grew;
    }

    bool spread(const Instruction& instruction) {
        if (instruction.operands.size() < 2 || instruction.opcode == "setp" || instruction.opcode == "call") {
            return false;
        }
        if (std::ranges::any_of(instruction.operands, isAddress)) {
            return instruction.opcode == "ld" && instruction.has(".param") && loadParameter(instruction);
        }
        bool grew = false;
        for (const Tokens source : std::span(instruction.operands).subspan(1)) {
            for (const std::string_view name : namesIn(instruction.operands.front())) {
                grew = give(name, originsIn(source)) || grew;
            }
        }
        return grew;
    }

    void lose(const Origins& origins) {
        for (const std::size_t origin : origins) {
            m_origins[origin].isLost = m_origins[origin].isLost || !m_origins[origin].isNumber;
        }
    }

    /// For its nth address. Zero if Heddle does not know the instruction.
    static std::uint32_t useOf(const Instruction& instruction, int nth) {
        const std::string_view opcode = instruction.opcode;
        if (opcode == "atom" || opcode == "red" || (opcode == "cp" && instruction.has(".reduce") && nth == 0)) {
            return UpdatesAtomically;
        }
        if (opcode == "ld" || opcode == "ldu" || opcode == "ldmatrix" ||
            (opcode == "wmma" && instruction.has(".load")) || (opcode == "cp" && nth == 1)) {
            return Reads;
        }
        return opcode == "st" || opcode == "stmatrix" || opcode == "wmma" || opcode == "cp" || opcode == "mbarrier"
                   ? Writes
                   : 0;
    }

    void noteAccess(const Instruction& instruction, Origins origins, std::uint32_t use) {
        std::erase_if(origins, [this](std::size_t origin) { return m_origins[origin].isNumber; });
        if (use == 0 || origins.size() > 1) {
            lose(origins);
        } else if (!origins.empty()) {
            const std::uint32_t early = use == Reads ? ReadsBeforeWait : WritesBeforeWait;
            *m_origins[*origins.begin()].uses |=
                use | (instruction.isBeforeWait ? early : 0) | (instruction.isCertain ? IsAlwaysUsed : 0);
        }
    }

    void noteCall(const Instruction& call) {
        const bool setsCondition =
            !call.operands.empty() &&
            namesIn(call.operands.front()) == std::vector<std::string_view>{"cudaGraphSetConditional"};
        for (const std::size_t origin : setsCondition && !m_passed.empty() ? m_passed.front() : Origins()) {
            *m_origins[origin].uses |= SetsCondition | (call.isCertain ? IsAlwaysUsed : 0);
        }
        std::ranges::for_each(std::exchange(m_passed, {}), [this](const Origins& origins) { lose(origins); });
    }

    void note(const Instruction& instruction) {
        if (instruction.opcode == "call") {
            return noteCall(instruction);
        }
        if (instruction.opcode == "st" && instruction.has(".param") && instruction.operands.size() > 1) {
            m_passed.push_back(originsIn(instruction.operands[1]));
            return;
        }
        if ((instruction.opcode == "ld" && instruction.has(".param")) || instruction.opcode.starts_with("prefetch") ||
            instruction.has(".prefetch")) {
            return;
        }
        const bool touchesMemory = std::ranges::any_of(instruction.operands, isAddress);
        int addresses = 0;
        for (const Tokens operand : instruction.operands) {
            if (isAddress(operand)) {
                noteAccess(instruction, originsIn(operand), useOf(instruction, addresses++));
            } else if (touchesMemory && addresses > 0) {
                lose(originsIn(operand));
            } else if (instruction.opcode == "setp") {
                std::ranges::for_each(originsIn(operand),
                                      [this](std::size_t origin) { *m_origins[origin].uses |= IsCompared; });
            }
            // The code takes the parameter's own address.
            for (const std::string_view name : namesIn(operand)) {
                if (const auto parameter = m_parameters.find(name); parameter != m_parameters.end()) {
                    lose(parameter->second);
                }
            }
        }
    }

    std::vector<Instruction> m_instructions;
    std::vector<Origin> m_origins;
    std::map<std::string, Origins, std::less<>> m_parameters;
    /// By register or symbol.
    std::map<std::string, Origins, std::less<>> m_holders;
    /// The arguments of the next call.
    std::vector<Origins> m_passed;
};

} // namespace

void followPointers(KernelFacts& kernel, const KernelBody& body) {
    PointerFollower(kernel, body).run();
}

} // namespace heddle::cuda
