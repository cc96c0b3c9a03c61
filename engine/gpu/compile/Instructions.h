#pragma once

#include "engine/gpu/compile/Tokens.h"

#include <vector>

namespace heddle::cuda {

/// One statement of a PTX function.
struct Instruction {
    /// "ld", and ".global.nc.f32".
    std::string_view opcode;
    std::string_view modifiers;
    bool isPredicated = false;
    std::vector<Tokens> operands;
    /// It runs in every launch, since no branch comes before it.
    bool isCertain = false;
    /// A PDL wait can follow it, and none can come before it.
    bool isBeforeWait = false;

    bool has(std::string_view modifier) const { return modifiers.find(modifier) != std::string_view::npos; }
};

/// With `callsMayWait`, each call counts as a wait that may come before.
std::vector<Instruction> instructionsIn(Tokens body, bool callsMayWait);

/// The registers, with their %, and the symbols in an operand.
std::vector<std::string_view> namesIn(Tokens operand);

} // namespace heddle::cuda
