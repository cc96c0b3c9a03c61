#include "engine/base/Hash.h"
#include "engine/formats/codegen/CppNodes.h"
#include "engine/predict/TimedCopies.h"

#include <algorithm>

namespace heddle {
namespace exporting {
namespace {

bool hasResources(const Outline& outline) {
    return !outline.events().empty() || !outline.libraries().empty();
}

/// Its suffix keeps it apart from a kernel or a namespace that has the document's name.
std::string cppNamespace(const Outline& outline) {
    return outline.scope({}).claim(outline.paths().document.stem().string() + "_graph");
}

std::string cppHeading(const Outline& outline) {
    const BuildSettings& build = outline.document().build;
    Texts command{"nvcc", "-std=c++20",
                  shellWord("-arch=" + (build.architecture.empty() ? "sm_90" : build.architecture))};
    for (const std::string& folder : build.includes) {
        command.push_back(shellWord("-I" + outline.pathFromOutput(folder)));
    }
    for (const std::string& define : build.defines) {
        command.push_back(shellWord("-D" + define));
    }
    const std::filesystem::path file = outline.paths().output.filename();
    const std::string program = shellWord(file.stem().string());
    command.push_back(fmt::format("{}{} -o {}", file.extension() == ".cu" ? "" : "-x cu ", shellWord(file.string()),
                                  file.has_extension() ? program : "a.out"));
    return fmt::format(R"(// {}, exported by Heddle. Build it in this folder with:
//
//     {}
//
// The program runs the graph once, reports its buffers and times it. It takes --save-all FOLDER and --launches COUNT.
// For {}::Graph alone, define HEDDLE_NO_MAIN and include this file.

)",
                       outline.origin(), fmt::join(command, " "), cppNamespace(outline));
}

std::string cppKernels(const Outline& outline) {
    std::string text;
    for (const std::string& define : outline.document().build.defines) {
        const std::size_t sign = define.find('=');
        text += fmt::format("#ifndef {}\n#define {} {}\n#endif\n\n", define.substr(0, define.find_first_of("=(")),
                            define.substr(0, sign), sign == std::string::npos ? "1" : define.substr(sign + 1));
    }
    const std::string source = outline.kernelSource();
    return source.empty() ? text : text + source + '\n';
}

/// An #include for each header that `code` needs and `earlier` does not.
std::string cppIncludes(std::string_view code, std::string_view earlier = {}) {
    static const std::vector<std::pair<std::string_view, std::string_view>> headers{
        {"cuda_bf16.h", "__nv_bfloat16"},
        {"cuda_fp16.h", "__half"},
        {"cuda_runtime.h", "cudaError_t"},
        {"algorithm", "min max sort"},
        {"atomic", "atomic"},
        {"chrono", "chrono"},
        {"cmath", "abs ceil floor fmod log2 pow sin sqrt HUGE_VAL"},
        {"cstdint", "int8_t uint8_t int16_t uint16_t int32_t uint32_t int64_t uint64_t INT64_MIN"},
        {"cstdio", "printf fprintf"},
        {"cstdlib", "atoi"},
        {"cstring", "memcpy"},
        {"filesystem", "filesystem"},
        {"fstream", "ifstream ofstream"},
        {"initializer_list", "initializer_list"},
        {"limits", "numeric_limits"},
        {"memory", "unique_ptr"},
        {"numbers", "numbers"},
        {"optional", "optional"},
        {"random", "mt19937_64"},
        {"stdexcept", "runtime_error"},
        {"string", "string"},
        {"thread", "this_thread"},
        {"type_traits", "remove_pointer_t"},
        {"utility", "move"},
        {"vector", "vector"}};
    const Words used = wordsIn(code);
    const Words usedEarlier = wordsIn(earlier);
    std::string text;
    for (const auto& [header, names] : headers) {
        const auto isNeededBy = [needs = wordsIn(names)](const Words& words) {
            return std::ranges::any_of(needs, [&](const std::string& name) { return words.contains(name); });
        };
        text += isNeededBy(used) && !isNeededBy(usedEarlier) ? fmt::format("#include <{}>\n", header) : "";
    }
    return text + '\n';
}

std::string cppStruct(std::string_view comment, std::string_view name, const Texts& members) {
    return members.empty()
               ? fmt::format("struct {} {{}};\n\n", name)
               : fmt::format("/// {}\nstruct {} {{\n    {}\n}};\n\n", comment, name, fmt::join(members, "\n    "));
}

std::string cppInputs(const Outline& outline) {
    Texts constants;
    Texts derived;
    for (const auto& [name, term] : outline.constants()) {
        const bool isHuge = term.value && std::holds_alternative<std::uint64_t>(term.value->value);
        const std::string_view type = term.isReal ? "double" : isHuge ? "std::uint64_t" : "std::int64_t";
        if (term.value) {
            constants.push_back(fmt::format("{} {} = {};", type, name, term.text));
        } else {
            derived.push_back(fmt::format("{} {}() const {{ return {}; }}", type, name, term.text));
        }
    }
    constants.insert(constants.end(), derived.begin(), derived.end());
    Texts buffers;
    Texts allocations;
    for (const NamedBuffer& named : outline.buffers()) {
        (named.isCallers() ? buffers : allocations)
            .push_back(fmt::format("{}* {} = nullptr; ///< {}", cppType(named.buffer->type), named.identifier,
                                   outline.describe(named)));
    }
    Texts resources;
    for (const auto& [event, name] : outline.events()) {
        resources.push_back(fmt::format("Event {} = makeEvent();", name));
    }
    for (const auto& [path, name] : outline.libraries()) {
        resources.push_back(fmt::format("Library {} = loadLibrary(besideThisFile({}));", name,
                                        stringLiteral(outline.pathFromOutput(path))));
    }
    return cppStruct("Sizes and arguments follow from these.", "Constants", constants) +
           cppStruct("The caller's memory, which must outlive every launch that uses it.", "Buffers", buffers) +
           (allocations.empty() ? "" : cppStruct("Memory that the graph allocates.", "Allocations", allocations)) +
           (resources.empty() ? "" : cppStruct("What the nodes use besides memory.", "Resources", resources));
}

std::string cppBuild(const Outline& outline) {
    const std::string nodes = cppNodes(outline);
    const auto parameter = [&](std::string_view type, const std::string& name) {
        return fmt::format("{}& {}", type, nodes.find(name + '.') != std::string::npos ? name : "/*" + name + "*/");
    };
    const Texts parameters = textsWhere({{true, parameter("const Buffers", "buffers")},
                                         {true, parameter("const Constants", "constants")},
                                         {hasResources(outline), "const Resources& resources"},
                                         {outline.hasAllocations(), "Allocations& allocations"}});
    Lines opening(Language::Cpp);
    opening.addCall("inline Definition build", parameters, " {");
    opening.add("    Definition definition = makeDefinition();");
    if (outline.topology().size() > 0) {
        opening.add("    const cudaGraph_t graph = definition.get();");
    }
    return opening.text() + nodes + "    return definition;\n}\n\n";
}

/// The cluster sizes that depend on the constants.
Texts changingClusterSizes(const Outline& outline) {
    Texts sizes;
    for (const auto& node : outline.topology().graph().nodes) {
        if (const auto* kernel = node->as<Kernel>(); kernel != nullptr && kernel->cluster) {
            for (const Term& side : outline.terms(*kernel->cluster)) {
                if (!side.value) {
                    sizes.push_back(side.text);
                }
            }
        }
    }
    return sizes;
}

std::string cppFlags(const InstantiateFlags& flags) {
    const Texts names = textsWhere({{flags.autoFree, "cudaGraphInstantiateFlagAutoFreeOnLaunch"},
                                    {flags.nodePriority, "cudaGraphInstantiateFlagUseNodePriority"},
                                    {flags.deviceLaunch, "cudaGraphInstantiateFlagDeviceLaunch"}});
    return names.empty() ? "0" : fmt::format("{}", fmt::join(names, " | "));
}

std::string cppClass(const Outline& outline) {
    const InstantiateFlags& flags = outline.topology().graph().flags;
    const Texts clusters = changingClusterSizes(outline);
    const Texts escaping = outline.escaping("m_");
    return fillForm(
        R"(/// The graph as an executable on the current device. Its functions throw std::runtime_error if CUDA fails. Let its
/// launches end before it does.
class Graph {
public:
@!resources    explicit Graph(const Buffers& buffers, const Constants& constants = {}) { update(buffers, constants); }
@resources    explicit Graph(const Buffers& buffers, const Constants& constants = {}, Resources resources = {})
@resources        : m_resources(std::move(resources)) {
@resources        update(buffers, constants);
@resources    }

    /// Makes later launches use these buffers and constants. True if the executable was updated in place, false if it
    /// had to be instantiated again.
    bool update(const Buffers& buffers, const Constants& constants = {}) {
@escaping        m_live.waitAndFree();
@allocations        Allocations allocations;
        Definition definition = build(buffers, constants$more);
@clusters        // The driver may accept another cluster size and still launch with the old one.
@clusters        const std::vector<std::int64_t> clusterSizes{$clusters};
@clusters        const bool inPlace = m_executable && clusterSizes == m_clusterSizes && tryUpdate(m_executable, definition);
@!clusters        const bool inPlace = m_executable && tryUpdate(m_executable, definition);
        if (!inPlace) {
            m_executable = instantiate(definition, $flags);
        }
        m_definition = std::move(definition);
@allocations        m_allocations = allocations;
@clusters        m_clusterSizes = clusterSizes;
@upload        throwOnError(cudaGraphUpload(m_executable.get(), cudaStreamPerThread), "cudaGraphUpload");
        return inPlace;
    }

@escaping    /// First frees what the previous launch left allocated, so `stream` must come after all uses of that.
    void launch(cudaStream_t stream) {
@frees        m_live.freeOn(stream);
        throwOnError(cudaGraphLaunch(m_executable.get(), stream), "cudaGraphLaunch");
@escaping        m_live.hold({$escaping});
    }

    cudaGraphExec_t handle() const { return m_executable.get(); }
@allocations    const Allocations& allocations() const { return m_allocations; }
@resources    const Resources& resources() const { return m_resources; }

private:
@resources    Resources m_resources;
    Definition m_definition;
    Executable m_executable;
@allocations    Allocations m_allocations;
@escaping    LiveAllocations m_live;
@clusters    std::vector<std::int64_t> m_clusterSizes;
};

)",
        {{"resources", hasResources(outline)},
         {"allocations", outline.hasAllocations()},
         {"clusters", !clusters.empty()},
         {"escaping", !escaping.empty()},
         {"frees", !escaping.empty() && !flags.autoFree},
         {"upload", flags.upload}},
        {{"more", fmt::format("{}{}", hasResources(outline) ? ", m_resources" : "",
                              outline.hasAllocations() ? ", allocations" : "")},
         {"clusters", fmt::format("{}", fmt::join(clusters, ", "))},
         {"flags", cppFlags(flags)},
         {"escaping", fmt::format("{}", fmt::join(escaping, ", "))}});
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
    lines.add("inline void run(const Options& options) {");
    lines.indent();
    lines.add("const Constants constants;\nMemory memory;\nBuffers buffers;");
    for (const NamedBuffer& named : outline.buffers()) {
        if (named.isCallers()) {
            const bool isPinned = named.buffer->memory == MemoryKind::Pinned;
            lines.addCall(named.pointer() + (isPinned ? " = memory.pinned" : " = memory.onDevice"),
                          {cppStartingElements(outline, *named.buffer)}, ";");
        }
    }
    lines.add("\nconst Stream stream = makeStream();\nGraph graph(buffers, constants);\ngraph.launch(stream.get());\n"
              "throwOnError(cudaStreamSynchronize(stream.get()), \"the launch\");");
    for (const NamedBuffer& named : outline.buffers()) {
        if (named.isCallers() || named.escapes) {
            lines.addCall("report",
                          {"options", named.fileLiteral(),
                           named.isCallers() ? named.pointer() : "graph.allocations()." + named.identifier,
                           outline.term(named.buffer->count).text},
                          ";");
        }
    }
    lines.add(hostNodesPrint ? "\nhostNodesPrint = false;" : "");
    lines.add(isTimedOnCopies(outline.topology())
                  ? "printMedian(timeCopies(buffers, constants, stream.get(), options.launches));"
                  : "printMedian(timeLaunches(graph, stream.get(), options.launches));");
    return lines.text() + "}\n\n";
}

} // namespace
} // namespace exporting

std::string exportCpp(const Document& document, const Graph& graph, const ExportPaths& paths) {
    using namespace exporting;
    const Outline outline(Language::Cpp, document, graph, paths);
    const Support& support = supportFor(Language::Cpp);
    std::string library = cppInputs(outline) + cppBuild(outline) + cppClass(outline);
    std::string program = cppRun(outline, wordsIn(library).contains("printFirst"));
    program.insert(0, support.main.neededBy(program));
    library.insert(0, support.graph.neededBy(library + program));
    return fmt::format(R"({0}{1}{2}namespace {3} {{

{4}}} // namespace {3}

#ifndef HEDDLE_NO_MAIN

{5}namespace {3} {{

{6}}} // namespace {3}

int main(int argc, char** argv) try {{
    {3}::run({3}::parseOptions({{argv + 1, argv + argc}}));
    return 0;
}} catch (const std::exception& error) {{
    std::fprintf(stderr, "%s: %s\n", argv[0], error.what());
    return 1;
}}

#endif // HEDDLE_NO_MAIN
)",
                       cppHeading(outline), cppKernels(outline), cppIncludes(library), cppNamespace(outline), library,
                       cppIncludes(program, library), program);
}

} // namespace heddle
