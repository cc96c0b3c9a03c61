#pragma once

#include "engine/graph/Code.h"
#include "engine/graph/KernelFacts.h"

namespace heddle::cuda {

/// Code as one translation unit whose every file is in memory. Each include of a linked file is rewritten to that
/// file's name here, and one that might lead to any other file becomes an #error, so NVRTC reads only the toolkit.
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
};

inline constexpr std::string_view ownSourceName = "heddle_source.cu";

Unit assembleUnit(const Code& code);

} // namespace heddle::cuda
