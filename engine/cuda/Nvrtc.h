#pragma once

#include "engine/graph/KernelFacts.h"

namespace heddle::cuda {

struct CompileJob {
    std::string source;
    /// Compiled ahead of the source, without moving its line numbers.
    std::string prelude;
    int capability = 90;
    std::vector<std::string> nameExpressions;
};

struct CompileOutput {
    bool succeeded = false;
    std::vector<Diagnostic> diagnostics;
    std::string ptx;
    std::string cubin;
    /// The mangled form of each name expression.
    std::vector<std::string> loweredNames;
};

/// Needs the toolkit, but neither driver nor GPU. Throws Unavailable.
CompileOutput compileWithNvrtc(const CompileJob& job);

} // namespace heddle::cuda
