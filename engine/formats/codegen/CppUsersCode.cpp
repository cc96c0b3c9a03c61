#include "engine/formats/codegen/CppUsersCode.h"

#include "engine/model/Includes.h"
#include "engine/model/StandIns.h"

#include <algorithm>

namespace heddle::exporting {

namespace {

/// Where the opening directives and comments end, outside any #if. Nothing if an #include comes later.
std::optional<std::size_t> endOfIncludes(std::string_view code) {
    const std::vector<IncludeDirective> includes = includesIn(code);
    const std::size_t last = includes.empty() ? 0 : includes.back().start;
    int depth = 0;
    bool inComment = false;
    bool continues = false;
    std::size_t at = 0;
    while (at < code.size() && (at < last || depth > 0 || inComment || continues)) {
        std::string_view line = code.substr(at, code.find('\n', at) - at);
        at += line.size() + 1;
        line.remove_prefix(std::min(line.find_first_not_of(" \t\r"), line.size()));
        if (inComment || line.starts_with("/*")) {
            inComment = line.find("*/") == std::string_view::npos;
        } else if (line.starts_with('#')) {
            line.remove_prefix(std::min(line.find_first_not_of("# \t"), line.size()));
            depth += line.starts_with("if") ? 1 : line.starts_with("endif") ? -1 : 0;
            inComment = line.find("/*") != std::string_view::npos && line.find("*/") == std::string_view::npos;
        } else if (!continues && !line.empty() && !line.starts_with("//")) {
            return std::nullopt;
        }
        continues = line.ends_with('\\');
    }
    return std::min(at, code.size());
}

} // namespace

Texts nvccCommand(const Outline& outline) {
    const BuildSettings& build = outline.document().build;
    const bool namesStandard = std::ranges::any_of(
        build.flags, [](const std::string& flag) { return flag.starts_with("-std=") || flag.starts_with("--std="); });
    Texts command =
        textsWhere({{true, "nvcc"},
                    {!namesStandard, "-std=c++20"},
                    {true, shellWord("-arch=" + (build.architecture.empty() ? "sm_90" : build.architecture))}});
    for (const std::string& folder : build.includes) {
        command.push_back(shellWord("-I" + outline.pathFromOutput(folder)));
    }
    for (const std::string& define : build.defines) {
        command.push_back(shellWord("-D" + define));
    }
    std::ranges::transform(build.flags, std::back_inserter(command), shellWord);
    return command;
}

Texts libraryOptions(const Outline& outline) {
    Texts options;
    if (outline.topology().contains(Kind::Call)) {
        for (const std::string& library : outline.document().build.libraries) {
            options.push_back(shellWord("-l" + library));
        }
    }
    return options;
}

std::string cppPrelude(const Outline& outline) {
    std::string text;
    for (const std::string& define : outline.document().build.defines) {
        const std::size_t sign = define.find('=');
        text += fmt::format("#ifndef {}\n#define {} {}\n#endif\n\n", define.substr(0, define.find_first_of("=(")),
                            define.substr(0, sign), sign == std::string::npos ? "1" : define.substr(sign + 1));
    }
    // The toolkit declares the functions that those macros replace, so it comes first.
    return outline.document().build.isBeforeHopper()
               ? fmt::format("{}#include <cuda_runtime.h>\n\n{}\n", text, pdlBeforeHopper)
               : text;
}

std::string cppHostCode(const Outline& outline, std::string_view space) {
    if (!outline.topology().contains(Kind::Call)) {
        return {};
    }
    const std::string code = outline.relocated(outline.document().build.hostCode());
    const auto end = endOfIncludes(code);
    if (!end) {
        return code + '\n';
    }
    return fmt::format("{0}\nnamespace {1}::host {{\n{2}\n}} // namespace {1}::host\n\n", code.substr(0, *end), space,
                       code.substr(*end));
}

std::string hostCodeScope(const Outline& outline) {
    return endOfIncludes(outline.document().build.hostCode()) ? "host::" : "::";
}

} // namespace heddle::exporting
