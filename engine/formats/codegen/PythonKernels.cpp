#include "engine/formats/codegen/PythonKernels.h"

#include "engine/model/DriverHeader.h"
#include "engine/model/Includes.h"
#include "engine/model/StandIns.h"

#include <algorithm>

namespace heddle::exporting {

namespace {

bool needsStandIns(const Outline& outline) {
    return !includesIn(outline.kernelSource()).empty();
}

/// The fields of ProgramOptions for the document's settings. Flags that only nvcc has are left out.
Texts programOptions(const BuildSettings& build) {
    static const std::map<std::string_view, std::string_view> switches{
        {"w", "disable_warnings"},
        {"G", "debug"},
        {"use_fast_math", "use_fast_math"},
        {"lineinfo", "lineinfo"},
        {"generate-line-info", "lineinfo"},
        {"extra-device-vectorization", "extra_device_vectorization"},
        {"restrict", "restrict"},
        {"ftz", "ftz"},
        {"prec-div", "prec_div"},
        {"prec-sqrt", "prec_sqrt"},
        {"fmad", "fma"}};
    std::map<std::string_view, std::string> values{{"std", R"("c++20")"}};
    std::map<std::string, Texts> lists{{"diag_suppress", {"1105"}}};
    for (const std::string& define : build.defines) {
        lists["define_macro"].push_back(stringLiteral(define));
    }
    for (const std::string& flag : build.flags) {
        const std::string text = flag.substr(std::min(flag.find_first_not_of('-'), flag.size()));
        const std::string name = text.substr(0, text.find('='));
        const std::string value = text.substr(std::min(name.size() + 1, text.size()));
        if (text.starts_with('D') || text.starts_with('U')) {
            lists[text.starts_with('D') ? "define_macro" : "undefine_macro"].push_back(stringLiteral(text.substr(1)));
        } else if (switches.contains(name)) {
            values[switches.at(name)] = value == "false" ? "False" : "True";
        } else if (name == "std") {
            values["std"] = stringLiteral(value);
        } else if (name == "maxrregcount") {
            values["max_register_count"] = fmt::format("int({})", stringLiteral(value));
        } else if (name == "Xptxas" || name == "ptxas-options") {
            lists["ptxas_options"].push_back(stringLiteral(value));
        } else if (name == "diag-suppress" || name == "diag-error" || name == "diag-warn") {
            for (const std::string& number : wordsIn(value)) {
                lists["diag_" + name.substr(name.find('-') + 1)].push_back(
                    fmt::format("int({})", stringLiteral(number)));
            }
        }
    }
    Texts options;
    for (const auto& [name, value] : values) {
        options.push_back(fmt::format("{}={}", name, value));
    }
    for (const auto& [name, items] : lists) {
        options.push_back(items.size() == 1 ? name + '=' + items.front()
                                            : fmt::format("{}=[{}]", name, fmt::join(items, ", ")));
    }
    return options;
}

std::string pythonCompilation(const Outline& outline, const Texts& names) {
    const BuildSettings& build = outline.document().build;
    Texts folders{"HERE"};
    for (const std::string& folder : build.includes) {
        folders.push_back(pythonPath(outline, folder));
    }
    Lines lines(Language::Python);
    lines.add("@cache\ndef compile_source(arch: str) -> ObjectCode:");
    lines.indent();
    lines.add(fmt::format("names = [{}]", fmt::join(names, ", ")));
    if (needsStandIns(outline)) {
        folders.emplace_back("stand_ins");
        lines.add("with tempfile.TemporaryDirectory() as stand_ins:");
        lines.indent();
        lines.add("for name, text in STAND_INS.items():\n    Path(stand_ins, name).parent.mkdir(parents=True, "
                  "exist_ok=True)\n    Path(stand_ins, name).write_text(text)");
    }
    Texts options{
        "arch=arch",
        fmt::format("include_path=[str(folder) for folder in ({}, *toolkit_includes())]", fmt::join(folders, ", ")),
        R"(pre_include="cuda_device_runtime_api.h")"};
    if (includesDriverHeader(outline.document().code())) {
        options.emplace_back("device_as_default_execution_space=True");
    }
    std::ranges::copy(programOptions(build), std::back_inserter(options));
    lines.addCall("options = ProgramOptions", options);
    lines.add(R"(return Program(SOURCE, code_type="c++", options=options).compile("cubin", name_expressions=names))");
    return lines.text() + "\n\n";
}

std::string_view formatOfLibrary(const LinkedFile& file) {
    return file.contents->starts_with("\177ELF")            ? "cubin"
           : file.contents->starts_with("\x50\xed\x55\xba") ? "fatbin"
                                                            : "ptx";
}

} // namespace

std::string pythonPath(const Outline& outline, const std::string& path) {
    return "HERE / " + stringLiteral(outline.pathFromOutput(path));
}

std::string pythonSource(const Outline& outline) {
    const std::string source =
        (outline.document().build.isBeforeHopper() ? pdlBeforeHopper : "") + outline.kernelSource();
    std::string escaped;
    for (std::size_t at = 0; at < source.size(); ++at) {
        const bool needsEscape = source[at] == '\\' || source.compare(at, 2, R"("")") == 0;
        escaped += needsEscape ? std::string{'\\', source[at]} : std::string{source[at]};
    }
    std::string text = fmt::format("SOURCE = \"\"\"\\\n{}\"\"\"\n", escaped);
    if (needsStandIns(outline)) {
        text += "\n# NVRTC has no host headers. These lead to libcu++, or to what is built in.\nSTAND_INS = {\n";
        for (const auto& [name, contents] : standInHeaders()) {
            text += fmt::format("    {}: {},\n", stringLiteral(name), stringLiteral(contents));
        }
        text += "}\n";
    }
    return text;
}

std::string pythonKernels(const Outline& outline) {
    Texts names;
    Texts lookups;
    bool compiles = false;
    for (const auto& [name, facts] : outline.kernels()) {
        // No name expression picks one overload by its name alone.
        const bool bySymbol = facts->isPrecompiled || name.text.ends_with(')');
        const std::string key = stringLiteral(bySymbol ? facts->symbol : spelledInSource(name.text));
        if (!bySymbol) {
            names.push_back(key);
        }
        compiles = compiles || !facts->isPrecompiled;
        lookups.push_back(fmt::format("self.{} = {}.get_kernel({})", outline.identifier(name),
                                      facts->isPrecompiled ? "from_" + outline.libraries().at(facts->file) : "compiled",
                                      key));
    }
    Lines lines(Language::Python);
    lines.add("class Kernels:\n    \"\"\"Loads the kernels.\"\"\"\n\n    def __init__(self, device: "
              "Device) -> None:");
    lines.indent();
    lines.indent();
    if (compiles) {
        const std::string& architecture = outline.document().build.architecture;
        lines.add(fmt::format("compiled = compile_source({})",
                              architecture.empty() ? R"(f"sm_{device.arch}")" : stringLiteral(architecture)));
    }
    for (const auto& [path, name] : outline.libraries()) {
        lines.add(fmt::format("from_{} = ObjectCode.from_{}(str({}))", name,
                              formatOfLibrary(*outline.document().linked.find(path)), pythonPath(outline, path)));
    }
    std::ranges::for_each(lookups, [&](const std::string& line) { lines.add(line); });
    return lookups.empty() ? "" : (compiles ? pythonCompilation(outline, names) : "") + lines.text() + "\n\n";
}

} // namespace heddle::exporting
