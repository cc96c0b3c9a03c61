#include "engine/gpu/driver/Toolkit.h"

#include "engine/gpu/toolkit/CudaFolders.h"
#include "engine/gpu/toolkit/CuptiLibrary.h"

#include <dlfcn.h>

namespace heddle::cuda {
namespace {

constexpr std::string_view toolkitAdvice =
    "Install the CUDA 13 toolkit from developer.nvidia.com/cuda-downloads, or set CUDA_HOME to it.";

std::optional<std::filesystem::path> libraryIn(const std::filesystem::path& root, const std::string& file) {
    for (std::error_code unreadable; const char* folder : {"lib64", "lib"}) {
        if (exists(root / folder / file, unreadable)) {
            return root / folder / file;
        }
    }
    return std::nullopt;
}

/// CUDA_HOME often names the toolkit of an earlier CUDA, which is passed over.
std::filesystem::path findToolkit() {
    for (std::error_code unreadable; const std::filesystem::path& root : toolkit::toolkitRoots()) {
        if (exists(root / "include/cuda_device_runtime_api.h", unreadable) &&
            (libraryIn(root, "libnvrtc.so.13") || libraryIn(root, toolkit::cuptiFile))) {
            return root;
        }
    }
    throw Unavailable(fmt::format("No CUDA toolkit of version 13 was found. {}", toolkitAdvice));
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

Library Library::fromUser(const std::filesystem::path& file) {
    void* handle = dlopen(file.c_str(), RTLD_NOW);
    return handle != nullptr ? Library(handle, "the host code")
                             : throw Error(fmt::format("the host code does not load: {}", dlerror()));
}

Library Library::fromToolkit(const std::string& file) {
    const auto path = libraryIn(toolkitRoot(), file);
    void* handle = path ? dlopen(path->c_str(), RTLD_NOW) : nullptr;
    return handle != nullptr ? Library(handle, file) : fromSystem(file, toolkitAdvice);
}

Library Library::cupti() {
    const toolkit::CuptiLibrary found = toolkit::openCupti();
    return found ? Library(found.handle, toolkit::cuptiFile) : fromSystem(toolkit::cuptiFile, toolkitAdvice);
}

void* Library::symbol(const char* name) const {
    void* address = dlsym(m_handle, name);
    if (address == nullptr) {
        throw Unavailable(fmt::format("{} is too old: it lacks {}. Heddle needs CUDA 13.0 or later.", m_file, name));
    }
    return address;
}

} // namespace heddle::cuda
