#pragma once

#include "engine/model/Includes.h"

#include <algorithm>

namespace heddle {

/// NVRTC accepts the host functions that cuda.h declares only with -default-device. That flag is kept for the code that
/// needs it, since it also lets through code that nvcc refuses.
inline bool includesDriverHeader(const Code& code) {
    const auto includesIt = [](std::string_view text) {
        return std::ranges::count(includesIn(text), "cuda.h", &IncludeDirective::name) > 0;
    };
    return includesIt(code.source) || std::ranges::any_of(code.files, [&](const LinkedFile& file) {
               return file.role != FileRole::Binary && includesIt(*file.contents);
           });
}

} // namespace heddle
