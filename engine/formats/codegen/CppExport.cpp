#include "engine/base/Hash.h"
#include "engine/formats/codegen/CppClass.h"
#include "engine/formats/codegen/CppUsersCode.h"
#include "engine/predict/TimedCopies.h"

#include <algorithm>
#include <utility>

namespace heddle {
namespace exporting {
namespace {

std::string cppHeading(const Outline& outline) {
    Texts command = nvccCommand(outline);
    const std::filesystem::path file = outline.paths().output.filename();
    const std::string program = shellWord(file.stem().string());
    command.push_back(fmt::format("{}{} -o {}", file.extension() == ".cu" ? "" : "-x cu ", shellWord(file.string()),
                                  file.has_extension() ? program : "a.out"));
    std::ranges::copy(libraryOptions(outline), std::back_inserter(command));
    return fmt::format(R"(// {}{} Build it in this folder with:
//
//     {}
//
// The program runs the graph once, reports its buffers, checks those that have a reference, and times it. It takes
// --save-all FOLDER and --launches COUNT. For {}::Graph alone,
// define HEDDLE_NO_MAIN and include this file.

)",
                       outline.origin(), exportMark, fmt::join(command, " "), cppNamespace(outline, CppForm::Program));
}

std::string cppStartingElements(const Outline& outline, const Buffer& buffer) {
    const std::string_view type = cppType(buffer.type);
    const std::string count = outline.term(buffer.count).text;
    if (!buffer.file.empty()) {
        return fmt::format("fileElements<{}>({}, besideThisFile({}))", type, count,
                           stringLiteral(outline.pathFromOutput(buffer.file)));
    }
    if (buffer.pattern == Pattern::Zeros) {
        return fmt::format("std::vector<{}>({})", type, count);
    }
    return fmt::format("{}Elements<{}>({}, {}{})", spell(buffer.pattern), type, count, outline.term(buffer.value).text,
                       buffer.pattern == Pattern::Random ? fmt::format(", {:#x}", stableHash(buffer.name.text)) : "");
}

std::string cppRun(const Outline& outline, bool hostNodesPrint) {
    Lines lines(Language::Cpp);
    lines.add("/// False if a buffer differs from its reference.\ninline bool run(const Options& options) {");
    lines.indent();
    lines.add("const Constants constants{};\nMemory memory;\nBuffers buffers;");
    for (const NamedBuffer& named : outline.buffers()) {
        if (named.isCallers()) {
            const bool isPinned = named.buffer->memory == MemoryKind::Pinned;
            lines.addCall(named.pointer() + (isPinned ? " = memory.pinned" : " = memory.onDevice"),
                          {cppStartingElements(outline, *named.buffer)}, ";");
        } else if (named.isVariable()) {
            lines.addCall("copyTo", {named.pointer(), cppStartingElements(outline, *named.buffer)}, ";");
        }
    }
    lines.add("\nconst Stream stream = makeStream();\nGraph graph(buffers, constants);\ngraph.launch(stream.get());\n"
              "throwOnError(cudaStreamSynchronize(stream.get()), \"the launch\");");
    bool checks = false;
    for (const NamedBuffer& named : outline.buffers()) {
        if (named.isAllocated() && !named.escapes) {
            continue;
        }
        const Buffer& buffer = *named.buffer;
        const std::string pointer = named.isAllocated() ? "graph.allocations()." + named.identifier : named.pointer();
        const std::string count = outline.term(buffer.count).text;
        lines.addCall("report", {"options", named.fileLiteral(), pointer, count}, ";");
        if (!buffer.reference.empty()) {
            lines.addCall(std::exchange(checks, true) ? "matches &= matchesReference"
                                                      : "bool matches = matchesReference",
                          {named.fileLiteral(), pointer, count,
                           fmt::format("besideThisFile({})", stringLiteral(outline.pathFromOutput(buffer.reference))),
                           outline.term(buffer.tolerance).text},
                          ";");
        }
    }
    lines.add(hostNodesPrint ? "\nhostNodesPrint = false;" : "");
    lines.add(isTimedOnCopies(outline.topology())
                  ? "printMedian(timeCopies(buffers, constants, stream.get(), options.launches));"
                  : "printMedian(timeLaunches(graph, stream.get(), options.launches));");
    lines.add(checks ? "return matches;" : "return true;");
    return lines.text() + "}\n\n";
}

} // namespace
} // namespace exporting

std::string exportCpp(const Document& document, const Graph& graph, const ExportPaths& paths) {
    using namespace exporting;
    const Outline outline(Language::Cpp, document, graph, paths);
    const Support& support = supportFor(Language::Cpp);
    const CppNodes nodes = cppNodes(outline, CppForm::Program);
    const std::string space = cppNamespace(outline, CppForm::Program);
    const std::string kernels = outline.kernelSource();
    const std::string variables = cppVariablesBody(outline);
    std::string library = cppInputs(outline) + (variables.empty() ? "" : "inline Variables variables() " + variables) +
                          cppBuild(outline, nodes, CppForm::Program) + cppClass(outline, nodes, CppForm::Program);
    std::string program = cppRun(outline, wordsIn(library).contains("printFirst"));
    program.insert(0, support.main.neededBy(program));
    library.insert(0, support.graph.neededBy(library + program));
    return fmt::format(R"({0}{1}{2}namespace {3} {{

{4}}} // namespace {3}

#ifndef HEDDLE_NO_MAIN

{5}namespace {3} {{

{6}}} // namespace {3}

int main(int argc, char** argv) try {{
    return {3}::run({3}::parseOptions({{argv + 1, argv + argc}})) ? 0 : 1;
}} catch (const std::exception& error) {{
    std::fprintf(stderr, "%s: %s\n", argv[0], error.what());
    return 1;
}}

#endif // HEDDLE_NO_MAIN
)",
                       cppHeading(outline),
                       cppPrelude(outline) + kernels + (kernels.empty() ? "" : "\n") + cppHostCode(outline, space),
                       cppIncludes(library), space, library, cppIncludes(program, library), program);
}

} // namespace heddle
