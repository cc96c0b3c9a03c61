#include "engine/cuda/Nvrtc.h"

#include "engine/cuda/Toolkit.h"
#include "engine/cuda/Unit.h"

#include <nvrtc.h>

#include <algorithm>
#include <charconv>
#include <sstream>

namespace heddle::cuda {
namespace {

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
std::optional<Diagnostic> parseLogLine(std::string_view line, const Unit& unit) {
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
    const std::string_view where = line.substr(0, line.find('('));
    const auto file = std::ranges::find(unit.files, where, &Unit::File::name);
    if (colon == std::string_view::npos || where.size() >= place) {
        return diagnostic;
    }
    if (file != unit.files.end() && (file->name == ownSourceName || !file->path.empty())) {
        std::from_chars(line.data() + where.size() + 1, line.data() + place, diagnostic.line);
        diagnostic.file = file->path;
        diagnostic.message = line.substr(colon + 2);
    } else if (where == "__nv_name_map") {
        diagnostic.message =
            fmt::format("a node names a template instance that cannot be made: {}", line.substr(colon + 2));
    }
    return diagnostic;
}

std::vector<Diagnostic> parseLog(const std::string& log, const Unit& unit, bool succeeded) {
    std::vector<Diagnostic> diagnostics;
    std::istringstream lines(log);
    for (std::string line; std::getline(lines, line) && diagnostics.size() < mostDiagnostics;) {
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

nvrtcResult runCompiler(nvrtcProgram program, const CompileJob& job) {
    const std::string include = (toolkitRoot() / "include").string();
    const std::string& architecture = job.code.settings.architecture;
    std::vector<std::string> options{architecture.empty() ? fmt::format("-arch=sm_{}", job.capability)
                                                          : "-arch=" + architecture,

                                     "-frandom-seed=heddle",
                                     "-std=c++20",
                                     "-I" + include,
                                     "-I" + include + "/cccl",
                                     "--pre-include=cuda_device_runtime_api.h",
                                     "--pre-include=heddle_prelude.h",
                                     "-diag-suppress=1105"};
    for (const std::string& define : job.code.settings.defines) {
        options.push_back("-D" + define);
    }
    if (job.debug) {
        options.emplace_back("-G");
    }
    std::vector<const char*> pointers(options.size());
    std::ranges::transform(options, pointers.begin(), &std::string::c_str);
    return NVRTC(nvrtcCompileProgram)(program, static_cast<int>(pointers.size()), pointers.data());
}

} // namespace

CompileOutput compileWithNvrtc(const CompileJob& job) {
    const Unit unit = assembleUnit(job.code);
    std::vector<const char*> names{"heddle_prelude.h"};
    std::vector<const char*> texts{job.prelude.c_str()};
    for (const Unit::File& file : unit.files) {
        names.push_back(file.name.c_str());
        texts.push_back(file.text.c_str());
    }
    std::vector<std::string> expressions;
    std::ranges::transform(job.code.instances, std::back_inserter(expressions), &FunctionName::text);
    expressions.insert(expressions.end(), job.nameExpressions.begin(), job.nameExpressions.end());

    nvrtcProgram program = nullptr;
    checkNvrtc(NVRTC(nvrtcCreateProgram)(&program, unit.main.c_str(), "heddle.cu", static_cast<int>(names.size()),
                                         texts.data(), names.data()));
    const std::unique_ptr<std::remove_pointer_t<nvrtcProgram>, DestroyProgram> owner(program);
    for (const std::string& expression : expressions) {
        checkNvrtc(NVRTC(nvrtcAddNameExpression)(program, expression.c_str()));
    }

    CompileOutput output{.succeeded = runCompiler(program, job) == NVRTC_SUCCESS};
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
