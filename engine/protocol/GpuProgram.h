#pragma once

#include <filesystem>

namespace heddle {

/// heddle-gpu, beside this program or library. Empty in a build without a CUDA toolkit, which has none.
std::filesystem::path findGpuProgram();

} // namespace heddle
