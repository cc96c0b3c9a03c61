#pragma once

#include <map>
#include <string>

namespace heddle {

/// NVRTC has no host headers, yet most kernel files include a few. By header name, text that leads to libcu++ or to
/// what is built in. Heddle's compiler and exported Python both use it.
const std::map<std::string, std::string>& standInHeaders();

/// To compile ahead of the source. Before Hopper, it makes the PDL functions do nothing.
inline constexpr const char* pdlBeforeHopper = "#if __CUDA_ARCH__ < 900\n"
                                               "#define cudaGridDependencySynchronize() ((void)0)\n"
                                               "#define cudaTriggerProgrammaticLaunchCompletion() ((void)0)\n"
                                               "#endif\n";

} // namespace heddle
