#include "engine/gpu/compile/Nvrtc.h"

#include "engine/gpu/compile/CompilerFiles.h"
#include "engine/gpu/driver/Toolkit.h"
#include "engine/model/DriverHeader.h"

#include <nvrtc.h>

#include <algorithm>
#include <charconv>
#include <sstream>

namespace heddle::cuda {
namespace {

constexpr std::size_t maxDiagnostics = 100;

const Library& nvrtcLibrary() {
    static const Library library = [] {
        Library loaded = Library::fromToolkit("libnvrtc.so.13");
        CompilerFiles::confine(loaded.function<void>("nvrtcCompileProgram"));
        return loaded;
    }();
    return library;
}

#define NVRTC(name) HEDDLE_IMPORT(nvrtcLibrary(), name)

void checkNvrtc(nvrtcResult result) {
    if (result != NVRTC_SUCCESS) {
        throw Error(fmt::format("NVRTC failed: {}", NVRTC(nvrtcGetErrorString)(result)));
    }
}

std::string fetchOutput(nvrtcProgram program, decltype(nvrtcGetPTXSize)* getSize, decltype(nvrtcGetPTX)* get) {
    std::size_t size = 0;
    checkNvrtc(getSize(program, &size));
    std::string bytes(size, '\0');
    checkNvrtc(get(program, bytes.data()));
    return bytes;
}

/// Reads "source.cu(3): error: ...", "header.h(9): warning #177-D: ..." and "ptxas error   : ...".
std::optional<Diagnostic> parseLogLine(std::string_view line, const Unit& unit) {
    const std::size_t lineEnd = line.find("): ");
    const std::size_t open = lineEnd == std::string_view::npos ? lineEnd : line.rfind('(', lineEnd);
    const std::string path = open == std::string_view::npos ? "" : shortestPath(std::string(line.substr(0, open)));
    const bool isUsers = unit.files.contains(path) && !path.starts_with(builtInFolder);
    const std::size_t place = isUsers ? lineEnd + 1 : line.starts_with("ptxas") ? 0 : line.find(": ");
    if (line.starts_with(' ') || place == std::string_view::npos) {
        return std::nullopt;
    }
    const std::size_t colon = line.find(": ", place + 2);
    const std::string_view label = line.substr(0, colon).substr(isUsers ? place : 0);
    const bool isError = label.find("error") != std::string_view::npos || label.find("fatal") != std::string_view::npos;
    if (!isError && label.find("warning") == std::string_view::npos) {
        return std::nullopt;
    }
    Diagnostic diagnostic{isError ? Severity::Error : Severity::Warning, 0, std::string(line)};
    if (colon == std::string_view::npos) {
        return diagnostic;
    }
    if (isUsers) {
        std::from_chars(line.data() + open + 1, line.data() + lineEnd, diagnostic.line);
        diagnostic.file = path == ownSourceName ? "" : path;
        diagnostic.message = line.substr(colon + 2);
    } else if (path == "__nv_name_map") {
        diagnostic.message =
            fmt::format("a node names a template instance that cannot be made: {}", line.substr(colon + 2));
    }
    return diagnostic;
}

std::vector<Diagnostic> parseLog(const std::string& log, const Unit& unit, bool succeeded) {
    std::vector<Diagnostic> diagnostics;
    std::istringstream lines(log);
    for (std::string line; std::getline(lines, line) && diagnostics.size() < maxDiagnostics;) {
        auto diagnostic = parseLogLine(line, unit);
        if (diagnostic && (!succeeded || diagnostic->severity != Severity::Error)) {
            diagnostics.push_back(std::move(*diagnostic));
        }
    }
    if (!succeeded && std::ranges::count(diagnostics, Severity::Error, &Diagnostic::severity) == 0) {
        diagnostics.push_back({Severity::Error, 0, "The source does not compile. " + log.substr(0, 500)});
    }
    return diagnostics;
}

/// The others mean something to nvcc alone.
bool isForNvrtc(const std::string& flag) {
    return !flag.starts_with("-O") && !flag.ends_with("-expt-relaxed-constexpr") && !flag.ends_with("-extended-lambda");
}

nvrtcResult runCompiler(nvrtcProgram program, const CompileJob& job, const std::string& toolkitHeaders) {
    const std::string& architecture = job.code.settings.architecture;
    std::vector<std::string> options{
        architecture.empty() ? fmt::format("-arch=sm_{}", job.capability) : "-arch=" + architecture,
        "-frandom-seed=heddle", "--pre-include=" + toolkitHeaders + "cuda_device_runtime_api.h",
        std::string("--pre-include=") + preludePath, "-diag-suppress=1105"};
    for (const std::string& folder : job.code.settings.includes) {
        options.push_back("-I" + (folder.empty() ? "." : folder));
    }
    for (const std::string& folder : {std::string(builtInFolder), toolkitHeaders, toolkitHeaders + "cccl"}) {
        options.push_back("-I" + folder);
    }
    for (const std::string& define : job.code.settings.defines) {
        options.push_back("-D" + define);
    }
    const std::vector<std::string>& flags = job.code.settings.flags;
    if (std::ranges::none_of(flags, [](const std::string& flag) { return flag.find("-std=") < 2; })) {
        options.emplace_back("-std=c++20");
    }
    if (includesDriverHeader(job.code)) {
        options.emplace_back("-default-device");
    }
    std::ranges::copy_if(flags, std::back_inserter(options), isForNvrtc);
    if (job.debug && std::ranges::count(flags, "-G") == 0) {
        options.emplace_back("-G");
    }
    std::vector<const char*> pointers(options.size());
    std::ranges::transform(options, pointers.begin(), &std::string::c_str);
    return NVRTC(nvrtcCompileProgram)(program, static_cast<int>(pointers.size()), pointers.data());
}

} // namespace

CompileOutput compileWithNvrtc(const CompileJob& job) {
    for (const std::string& flag : job.code.settings.flags) {
        if (const auto refusal = whyNotFlag(flag)) {
            return {.diagnostics = {{Severity::Error, 0, *refusal}}};
        }
    }
    const Unit unit = assembleUnit(job.code, job.prelude);
    const std::string toolkitHeaders = shortestPath(absolute(toolkitRoot() / "include/"));
    const CompilerFiles files(unit, toolkitHeaders);
    std::vector<std::string> expressions;
    std::ranges::transform(job.code.instances, std::back_inserter(expressions), &FunctionName::text);
    expressions.insert(expressions.end(), job.nameExpressions.begin(), job.nameExpressions.end());

    nvrtcProgram program = nullptr;
    checkNvrtc(NVRTC(nvrtcCreateProgram)(&program, unit.main.c_str(), "heddle.cu", 0, nullptr, nullptr));
    const std::unique_ptr<nvrtcProgram, decltype(&nvrtcDestroyProgram)> owner(&program, NVRTC(nvrtcDestroyProgram));
    for (const std::string& expression : expressions) {
        checkNvrtc(NVRTC(nvrtcAddNameExpression)(program, expression.c_str()));
    }

    CompileOutput output{.succeeded = runCompiler(program, job, toolkitHeaders) == NVRTC_SUCCESS};
    output.requestedFiles = files.requested();
    std::string log = fetchOutput(program, NVRTC(nvrtcGetProgramLogSize), NVRTC(nvrtcGetProgramLog));
    std::erase(log, '\0');
    output.diagnostics = parseLog(log, unit, output.succeeded);
    if (output.succeeded) {
        output.ptx = fetchOutput(program, NVRTC(nvrtcGetPTXSize), NVRTC(nvrtcGetPTX));
        output.cubin = fetchOutput(program, NVRTC(nvrtcGetCUBINSize), NVRTC(nvrtcGetCUBIN));
        for (const std::string& expression : expressions) {
            const char* lowered = nullptr;
            checkNvrtc(NVRTC(nvrtcGetLoweredName)(program, expression.c_str(), &lowered));
            output.loweredNames.emplace_back(lowered);
        }
    }
    return output;
}

} // namespace heddle::cuda
