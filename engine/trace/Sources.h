#pragma once

#include "engine/model/SourceLine.h"
#include "engine/trace/Ref.h"

#include <vector>

namespace heddle {

struct Frame : SourceLine {
    /// It belongs to a framework, a compiler or CUDA, and says nothing of what the program is doing.
    bool isPlumbing = false;
};

/// What one return address or Python frame stands for, outermost first. Empty until heddle-gpu has looked it up.
struct CodePlace {
    std::vector<Ref<Frame>> frames;
};

/// A place, inside those of an earlier stack.
struct Stack {
    Ref<Stack> caller;
    Ref<CodePlace> place;
};

/// Where in its code a recorded program did things. Equal frames are shared.
struct Sources {
    std::vector<Frame> frames;
    std::vector<CodePlace> places;
    std::vector<Stack> stacks;

    const Frame& operator[](Ref<Frame> ref) const { return frames[ref.index]; }

    /// Outermost first.
    std::vector<Ref<Frame>> framesOf(Ref<Stack> stack) const;
    /// Those that are not plumbing. The host function that nvcc writes for `kernel`, a demangled name, is left out too.
    std::vector<Ref<Frame>> ownFramesOf(Ref<Stack> stack, std::string_view kernel = {}) const;
    /// The innermost of those that is code, and not a range.
    Ref<Frame> lineOf(Ref<Stack> stack, std::string_view kernel = {}) const;
    /// The framework's operator that this line called: "aten::add". Empty if there is none.
    std::string operatorOf(Ref<Stack> stack) const;
};

/// Decides whether it is plumbing, and calls an autograd function by its short name.
Frame frameOf(SourceLine line);

/// "modeling_llama.py:65", or the function where the line is not known.
std::string placeName(const SourceLine& line);
/// What a card calls it: "LlamaRMSNorm" for "LlamaRMSNorm.forward", and "step" for "main.<locals>.step".
std::string codeName(const SourceLine& line);

} // namespace heddle
