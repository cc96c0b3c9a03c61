#include "engine/cuda/Nvrtc.h"

#include "engine/cuda/Toolkit.h"

#include <nvrtc.h>

#include <charconv>
#include <sstream>

namespace heddle::cuda {
namespace {

constexpr std::string_view sourceFileName = "source.cu";
constexpr std::size_t mostDiagnostics = 100;

const Library& nvrtcLibrary() {
    static const Library library = Library::fromToolkit("libnvrtc.so.13");
    return library;
}

#define NVRTC(name) HEDDLE_IMPORT(nvrtcLibrary(), name)

void checkNvrtc(nvrtcResult result) {
    if (result != NVRTC_SUCCESS) {
        throw Error(fmt::format("NVRTC failed: {}", NVRTC(nvrtcGetErrorString)(result)));
    }
}

struct DestroyProgram {
    void operator()(nvrtcProgram program) const { NVRTC(nvrtcDestroyProgram)(&program); }
};

std::string fetchOutput(nvrtcProgram program, decltype(nvrtcGetPTXSize)* getSize, decltype(nvrtcGetPTX)* get) {
    std::size_t size = 0;
    checkNvrtc(getSize(program, &size));
    std::string bytes(size, '\0');
    checkNvrtc(get(program, bytes.data()));
    return bytes;
}

/// Reads "source.cu(3): error: ...", "header.h(9): warning #177-D: ..." and "ptxas error   : ...".
std::optional<Diagnostic> parseLogLine(std::string_view line) {
    const std::size_t place = line.starts_with("ptxas") ? 0 : line.find(": ");
    if (line.starts_with(' ') || place == std::string_view::npos) {
        return std::nullopt;
    }
    const std::size_t colon = line.find(": ", place + 2);
    const std::string_view label = line.substr(0, colon);
    const bool isError = label.find("error") != std::string_view::npos || label.find("fatal") != std::string_view::npos;
    if (!isError && label.find("warning") == std::string_view::npos) {
        return std::nullopt;
    }
    Diagnostic diagnostic{isError ? Severity::Error : Severity::Warning, 0, std::string(line)};
    if (line.starts_with(sourceFileName) && colon != std::string_view::npos) {
        std::from_chars(line.data() + sourceFileName.size() + 1, line.data() + place, diagnostic.line);
        diagnostic.message = line.substr(colon + 2);
    }
    return diagnostic;
}

std::vector<Diagnostic> parseLog(const std::string& log, bool succeeded) {
    std::vector<Diagnostic> diagnostics;
    std::istringstream lines(log);
    for (std::string line; std::getline(lines, line) && diagnostics.size() < mostDiagnostics;) {
        auto diagnostic = parseLogLine(line);
        if (diagnostic && !(succeeded && diagnostic->severity == Severity::Error)) {
            diagnostics.push_back(std::move(*diagnostic));
        }
    }
    if (!succeeded && std::ranges::count(diagnostics, Severity::Error, &Diagnostic::severity) == 0) {
        diagnostics.push_back({Severity::Error, 0, "The source does not compile. " + log.substr(0, 500)});
    }
    return diagnostics;
}

nvrtcResult runCompiler(nvrtcProgram program, int capability) {
    const std::string include = (toolkitRoot() / "include").string();
    const std::vector<std::string> options{fmt::format("-arch=sm_{}", capability),
                                           "-std=c++20",
                                           "-I" + include,
                                           "-I" + include + "/cccl",
                                           "--pre-include=cuda_device_runtime_api.h",
                                           "--pre-include=heddle_prelude.h",
                                           "-diag-suppress=1105"};
    std::vector<const char*> pointers(options.size());
    std::ranges::transform(options, pointers.begin(), &std::string::c_str);
    return NVRTC(nvrtcCompileProgram)(program, static_cast<int>(pointers.size()), pointers.data());
}

} // namespace

CompileOutput compileWithNvrtc(const CompileJob& job) {
    nvrtcProgram program = nullptr;
    const char* prelude = job.prelude.c_str();
    const char* preludeName = "heddle_prelude.h";
    checkNvrtc(NVRTC(nvrtcCreateProgram)(&program, job.source.c_str(), std::string(sourceFileName).c_str(), 1, &prelude,
                                         &preludeName));
    const std::unique_ptr<std::remove_pointer_t<nvrtcProgram>, DestroyProgram> owner(program);
    for (const std::string& expression : job.nameExpressions) {
        checkNvrtc(NVRTC(nvrtcAddNameExpression)(program, expression.c_str()));
    }

    CompileOutput output{.succeeded = runCompiler(program, job.capability) == NVRTC_SUCCESS};
    std::string log = fetchOutput(program, NVRTC(nvrtcGetProgramLogSize), NVRTC(nvrtcGetProgramLog));
    std::erase(log, '\0');
    output.diagnostics = parseLog(log, output.succeeded);
    if (output.succeeded) {
        output.ptx = fetchOutput(program, NVRTC(nvrtcGetPTXSize), NVRTC(nvrtcGetPTX));
        output.cubin = fetchOutput(program, NVRTC(nvrtcGetCUBINSize), NVRTC(nvrtcGetCUBIN));
        for (const std::string& expression : job.nameExpressions) {
            const char* lowered = nullptr;
            checkNvrtc(NVRTC(nvrtcGetLoweredName)(program, expression.c_str(), &lowered));
            output.loweredNames.emplace_back(lowered);
        }
    }
    return output;
}

} // namespace heddle::cuda
