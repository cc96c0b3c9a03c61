#include "engine/cuda/Unit.h"

#include "engine/files/Includes.h"

#include <fmt/format.h>

#include <algorithm>

namespace heddle::cuda {
namespace {

/// NVRTC has no host headers, yet most kernel files include a few. These lead to libcu++ or to what is built in.
void addStandIns(Unit& unit) {
    const auto add = [&](std::initializer_list<const char*> names, const std::string& text) {
        for (const char* name : names) {
            unit.files.push_back({name, {}, "#pragma once\n" + text + '\n'});
        }
    };
    const std::string intoStd = "namespace cuda::std {}\nnamespace std { using namespace ::cuda::std; }";
    add({"cstdint", "stdint.h"}, "#include <cuda/std/cstdint>\n" + intoStd);
    add({"cstddef", "stddef.h"}, "#include <cuda/std/cstddef>\n" + intoStd);
    add({"cfloat", "float.h"}, "#include <cuda/std/cfloat>");
    add({"climits", "limits.h"}, "#include <cuda/std/climits>");
    add({"cmath", "math.h"}, "#include <cuda/std/cmath>\n" + intoStd);
    add({"cstdio", "stdio.h", "cassert", "assert.h", "cstdlib", "stdlib.h"}, "");
    for (const char* name : {"array", "limits", "type_traits", "utility"}) {
        add({name}, fmt::format("#include <cuda/std/{}>\n{}", name, intoStd));
    }
}

std::string nameInUnit(const Code& code, const std::string& path) {
    return fmt::format("heddle_file_{}.h", std::ranges::find(code.files, path, &LinkedFile::path) - code.files.begin());
}

std::string refusalOf(const IncludeDirective& directive) {
    std::string name = directive.name;
    std::erase_if(
        name, [](char character) { return std::string_view("\\\"*\r\n").find(character) != std::string_view::npos; });
    return name.empty() ? "#error Heddle cannot follow this include. Spell out the name of the file."
                        : fmt::format("#error \"{}\" was not found, or may not be read.", name);
}

void addRewritten(Unit& unit, const Code& code, std::string name, const std::string& path, std::string text) {
    const auto isLinked = [&](const std::string& candidate) {
        return std::ranges::count(code.files, candidate, &LinkedFile::path) > 0;
    };
    const std::vector<IncludeDirective> directives = includesIn(text);
    for (auto directive = directives.rbegin(); directive != directives.rend(); ++directive) {
        if (const auto target = resolveInclude(*directive, path, code.settings, isLinked)) {
            text.replace(directive->start, directive->length, '"' + nameInUnit(code, *target) + '"');
        } else if (!staysInToolkit(*directive)) {
            // As an #error it still does no harm where an #if skips it.
            const auto lines =
                std::ranges::count(text.substr(directive->directiveStart, directive->directiveLength), '\n');
            text.replace(directive->directiveStart, directive->directiveLength,
                         refusalOf(*directive) + std::string(lines, '\n'));
        } else {
            // In quotes, it would also be looked for in the working directory.
            text.replace(directive->start, directive->length, '<' + directive->name + '>');
        }
    }
    unit.files.push_back({std::move(name), path, text.starts_with("\xef\xbb\xbf") ? text.substr(3) : std::move(text)});
}

} // namespace

Unit assembleUnit(const Code& code) {
    Unit unit;
    for (const LinkedFile& file : code.files) {
        if (file.role != FileRole::Binary) {
            addRewritten(unit, code, nameInUnit(code, file.path), file.path, *file.contents);
        }
        if (file.role == FileRole::Source) {
            unit.main += fmt::format("#include \"{}\"\n", nameInUnit(code, file.path));
        }
    }
    addRewritten(unit, code, std::string(ownSourceName), {}, code.source);
    unit.main += fmt::format("#include \"{}\"\n", ownSourceName);
    addStandIns(unit);
    return unit;
}

} // namespace heddle::cuda
