#include "engine/cuda/Toolkit.h"

#include <CudaRoot.h>
#include <dlfcn.h>

#include <cstdlib>

namespace heddle::cuda {
namespace {

constexpr std::string_view toolkitAdvice =
    "Install the CUDA 13 toolkit from developer.nvidia.com/cuda-downloads, or set CUDA_HOME to it.";

std::filesystem::path findToolkit() {
    for (const char* root : std::initializer_list<const char*>{std::getenv("CUDA_HOME"), std::getenv("CUDA_PATH"),
                                                               HEDDLE_CUDA_ROOT, "/usr/local/cuda", "/opt/cuda"}) {
        std::error_code unreadable;
        if (root != nullptr && exists(std::filesystem::path(root) / "include/cuda_device_runtime_api.h", unreadable)) {
            return root;
        }
    }
    throw Unavailable(fmt::format("No CUDA toolkit was found. {}", toolkitAdvice));
}

} // namespace

const std::filesystem::path& toolkitRoot() {
    static const std::filesystem::path root = findToolkit();
    return root;
}

Library Library::fromSystem(const std::string& file, std::string_view advice) {
    void* handle = dlopen(file.c_str(), RTLD_NOW);
    if (handle == nullptr) {
        throw Unavailable(fmt::format("{} could not be loaded. {}", file, advice));
    }
    return {handle, file};
}

Library Library::fromToolkit(const std::string& file) {
    for (const char* folder : {"lib64", "lib", "extras/CUPTI/lib64"}) {
        if (void* handle = dlopen((toolkitRoot() / folder / file).c_str(), RTLD_NOW)) {
            return {handle, file};
        }
    }
    return fromSystem(file, toolkitAdvice);
}

void* Library::symbol(const char* name) const {
    void* address = dlsym(m_handle, name);
    if (address == nullptr) {
        throw Unavailable(fmt::format("{} is too old: it lacks {}. Heddle needs CUDA 13.0 or later.", m_file, name));
    }
    return address;
}

} // namespace heddle::cuda
