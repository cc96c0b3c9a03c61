#include "engine/gpu/compile/HostLibrary.h"

#include "engine/base/ChildProcess.h"
#include "engine/base/Descriptor.h"
#include "engine/base/Files.h"
#include "engine/base/OutputFile.h"
#include "engine/gpu/driver/Toolkit.h"

#include <algorithm>
#include <fcntl.h>
#include <fmt/format.h>
#include <fstream>
#include <sstream>
#include <thread>

namespace heddle::cuda {

namespace {

constexpr const char* entrySupport = R"(
#line 1 "heddle"
#include <exception>
#include <string>
#include <utility>

template <class... Parameters, std::size_t... Index>
static void heddleUnpack(void (*function)(cudaStream_t, Parameters...), cudaStream_t stream, void** arguments,
                         std::index_sequence<Index...>) {
    function(stream, *static_cast<Parameters*>(arguments[Index])...);
}

template <std::size_t... Sizes, class... Parameters>
static const char* heddleCall(void (*function)(cudaStream_t, Parameters...), void* stream, void** arguments) {
    static_assert(((sizeof(Parameters) == Sizes) && ...), "a parameter does not have the type that its text spells");
    static std::string thrown;
    try {
        cudaGetLastError();
        heddleUnpack(function, static_cast<cudaStream_t>(stream), arguments, std::index_sequence_for<Parameters...>());
    } catch (const std::exception& error) {
        return (thrown = error.what()).c_str();
    } catch (...) {
        return "it threw something that is no std::exception";
    }
    const cudaError_t last = cudaGetLastError();
    return last == cudaSuccess ? nullptr : cudaGetErrorString(last);
}
)";

std::string hostUnit(const Code& code, std::span<const KernelFacts> functions) {
    std::string unit = fmt::format("#line 1 \"{}\"\n{}\n{}", hostCodeName, code.settings.hostCode(), entrySupport);
    for (const KernelFacts& function : functions) {
        std::vector<std::uint64_t> sizes;
        std::ranges::transform(function.parameters, std::back_inserter(sizes),
                               [](const Parameter& each) { return each.size.value; });
        unit += function.isCall ? fmt::format("extern \"C\" const char* {}(void* stream, void** arguments) {{ return "
                                              "heddleCall<{}>(::{}, stream, arguments); }}\n",
                                              entryOf(function), fmt::join(sizes, ", "), function.symbol)
                                : "";
    }
    return unit;
}

/// The linked files travel with the request, since the GPU may be another machine's. Returns what stands for the
/// document's folder, which lies deep enough for those that start with "..".
std::filesystem::path writeLinkedFiles(const Code& code, std::filesystem::path folder) {
    std::ptrdiff_t depth = 0;
    for (const LinkedFile& file : code.files) {
        depth = std::max(depth, std::ranges::count(std::filesystem::path(file.path), ".."));
    }
    for (; depth >= 0; --depth) {
        folder /= "document";
    }
    create_directories(folder);
    for (const LinkedFile& file : code.files) {
        if (const std::filesystem::path path = shortestPath(file.path);
            path.is_relative() && file.role != FileRole::Binary) {
            create_directories((folder / path).lexically_normal().parent_path());
            std::ofstream(folder / path, std::ios::binary) << *file.contents;
        }
    }
    return folder;
}

std::vector<std::string> nvccOptions(const BuildSettings& settings, int capability, const std::filesystem::path& home) {
    std::vector<std::string> options{
        "-shared",
        "-Xcompiler=-fPIC",
        "-Xlinker=--no-undefined",
        "-std=c++17",
        "-O2",
        "-arch=" + (settings.architecture.empty() ? fmt::format("sm_{}", capability) : settings.architecture)};
    std::ranges::copy_if(settings.flags, std::back_inserter(options),
                         [](const std::string& flag) { return !whyNotFlag(flag); });
    for (const std::string& folder : settings.includes) {
        options.push_back("-I" + (home / folder).string());
    }
    for (const std::string& define : settings.defines) {
        options.push_back("-D" + define);
    }
    for (const char* folder : {"lib64", "lib"}) {
        options.insert(options.end(), {"-L" + (toolkitRoot() / folder).string(),
                                       "-Xlinker=-rpath=" + (toolkitRoot() / folder).string()});
    }
    for (const std::string& library : settings.libraries) {
        options.push_back("-l" + library);
    }
    return options;
}

std::string firstErrorsIn(const std::string& log) {
    constexpr std::size_t maxLines = 4;
    constexpr std::size_t maxLength = 1200;
    std::vector<std::string> errors;
    std::istringstream lines(log);
    for (std::string line; std::getline(lines, line) && errors.size() < maxLines;) {
        if (const std::size_t missing = line.find("cannot find -l"); missing != std::string::npos) {
            const std::string name = line.substr(missing + 14, line.find(':', missing) - missing - 14);
            errors.push_back(fmt::format("the library {} is not on this machine", name));
        } else if (const std::size_t undefined = line.find("undefined reference"); undefined != std::string::npos) {
            errors.push_back(line.substr(undefined) + ", so a library may be missing from the document's list");
        } else if ((line.find("error") != std::string::npos || line.find("fatal") != std::string::npos) &&
                   !line.starts_with("collect2") && line.find("detected in") == std::string::npos) {
            errors.push_back(line);
        }
    }
    return (errors.empty() ? log : fmt::format("{}", fmt::join(errors, "; "))).substr(0, maxLength);
}

} // namespace

std::filesystem::path buildHostLibrary(const Code& code, std::span<const KernelFacts> functions, int capability,
                                       const std::filesystem::path& folder) {
    const std::filesystem::path nvcc = toolkitRoot() / "bin/nvcc";
    if (!exists(nvcc)) {
        throw Unavailable(fmt::format("Host code is built by nvcc, and {} is missing. Install the whole CUDA toolkit.",
                                      nvcc.string()));
    }
    const std::filesystem::path home = writeLinkedFiles(code, folder);
    const std::filesystem::path source = home / "heddle_host.cu";
    std::filesystem::path library = folder / "host.so";
    writeOutput(source, hostUnit(code, functions));
    std::vector<std::string> command{nvcc, source, "-o", library};
    std::ranges::move(nvccOptions(code.settings, capability, home), std::back_inserter(command));
    const Descriptor nothing("/dev/null", O_RDONLY);
    const Descriptor log(folder / "log", O_WRONLY | O_CREAT | O_TRUNC);
    ChildProcess compiler(command, {.streams = {nothing.number(), log.number(), log.number()},
                                    .hasOwnGroup = true,
                                    .variables = {"TMPDIR=" + folder.string(), "LC_ALL=C"}});
    while (!compiler.status()) {
        std::this_thread::sleep_for(std::chrono::milliseconds(20));
    }
    if (compiler.status() != 0) {
        throw Error("the host code does not build: " + firstErrorsIn(readFile(folder / "log")));
    }
    return library;
}

} // namespace heddle::cuda
