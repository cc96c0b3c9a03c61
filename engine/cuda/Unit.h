#pragma once

#include "engine/graph/Code.h"
#include "engine/graph/KernelFacts.h"

namespace heddle::cuda {

/// Code as one translation unit whose every file is in memory. Each include of a linked file is rewritten to that
/// file's name here, so NVRTC searches nothing but the toolkit.
struct Unit {
    struct File {
        std::string name;
        /// As the user knows it. Empty for the document's own source and for Heddle's stand-ins.
        std::string path;
        std::string text;
    };

    /// Includes the linked sources, then the document's own.
    std::string main;
    std::vector<File> files;
    /// Includes that might read a file which was not linked. The unit must not be compiled if there are any.
    std::vector<Diagnostic> refusals;
};

inline constexpr std::string_view ownSourceName = "heddle_source.cu";

Unit assembleUnit(const Code& code);

} // namespace heddle::cuda
