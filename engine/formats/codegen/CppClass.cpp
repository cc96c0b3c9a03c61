#include "engine/formats/codegen/CppClass.h"

#include "engine/formats/codegen/GraphCalls.h"

#include <algorithm>

namespace heddle::exporting {

namespace {

std::string cppConstants(const Outline& outline) {
    Texts constants;
    Texts derived;
    for (const auto& [name, term, isFixed] : outline.constants()) {
        const std::string_view type = cppConstantType(term);
        if (!term.value) {
            derived.push_back(fmt::format("{} {}() const {{ return {}; }}", type, name, term.text));
        } else if (isFixed) {
            derived.push_back(fmt::format("static constexpr {} {} = {}; ///< The number of nodes depends on it.", type,
                                          name, term.text));
        } else {
            constants.push_back(fmt::format("{} {} = {};", type, name, term.text));
        }
    }
    constants.insert(constants.end(), derived.begin(), derived.end());
    return constants.empty() ? "struct Constants {};\n\n"
                             : cppStruct("Sizes and arguments follow from these.", "Constants", constants);
}

std::string cppResources(const Outline& outline) {
    Texts resources;
    for (const auto& [event, name] : outline.events()) {
        resources.push_back(fmt::format("Event {} = makeEvent();", name));
    }
    for (const auto& [path, name] : outline.libraries()) {
        resources.push_back(fmt::format("Library {} = loadLibrary(besideThisFile({}));", name,
                                        stringLiteral(outline.pathFromOutput(path))));
    }
    return cppStruct("What the nodes use besides memory.", "Resources", resources);
}

std::string cppFixedValues(const Words& fixed) {
    if (fixed.empty()) {
        return {};
    }
    const std::string used = fmt::format("{}", fmt::join(fixed, " "));
    Lines lines(Language::Cpp);
    lines.add("/// The driver may accept an update of these and still launch with the old ones.");
    lines.addCall(
        "inline auto fixedValues",
        {cppParameter("const Buffers&", "buffers", used), cppParameter("const Constants&", "constants", used)}, " {");
    lines.indent();
    lines.addCall("return std::make_tuple", {fixed.begin(), fixed.end()}, ";");
    return lines.text() + "}\n\n";
}

constexpr std::string_view classForm =
    R"(@!pair/// The graph as an executable on the current device. Its functions throw std::runtime_error if CUDA fails. Let its
@!pair/// launches end before it does.
class $name {
public:
@pair    State(const Buffers& buffers, const Constants& constants) { update(buffers, constants); }
@!pair@!resources    explicit Graph(const Buffers& buffers, const Constants& constants = {}) { update(buffers, constants); }
@!pair@resources    explicit Graph(const Buffers& buffers, const Constants& constants = {}, Resources resources = {})
@!pair@resources        : m_resources(std::move(resources)) {
@!pair@resources        update(buffers, constants);
@!pair@resources    }

@!pair    /// Makes later launches use these buffers and constants. True if the executable was updated in place, false if it
@!pair    /// had to be instantiated again.
    bool update(const Buffers& buffers, const Constants& constants = {}) {
@escaping        m_live.waitAndFree();
@allocations        Allocations allocations;
@pair        Nodes nodes;
        Definition definition = build(buffers, constants$more);
@fixed        const auto fixed = fixedValues(buffers, constants);
@fixed        const bool inPlace = m_executable && fixed == m_fixed && tryUpdate(m_executable, definition);
@!fixed        const bool inPlace = m_executable && tryUpdate(m_executable, definition);
        if (!inPlace) {
            m_executable = instantiate(definition, $flags);
@pair            m_nodes = nodes;
        }
@!pair        m_definition = std::move(definition);
@pair        (inPlace ? m_latest : m_definition) = std::move(definition);
@pair        m_buffers = buffers;
@pair        m_constants = constants;
@allocations        m_allocations = allocations;
@fixed        m_fixed = fixed;
@upload        throwOnError(cudaGraphUpload(m_executable.get(), cudaStreamPerThread), "cudaGraphUpload");
        return inPlace;
    }

@pair    /// False if the driver refused one, so that the graph was updated as a whole.
@pair    bool updateNodes(const Buffers& buffers, const Constants& constants, std::initializer_list<NodeUpdate> updates) {
@pair        for (const NodeUpdate apply : updates) {
@pair            if (apply(m_executable.get(), m_nodes, buffers, constants$held) != cudaSuccess) {
@pair                cudaGetLastError(); // Otherwise the caller's next check would find the refusal.
@pair                update(buffers, constants);
@pair                return false;
@pair            }
@pair        }
@pair        m_buffers = buffers;
@pair        m_constants = constants;
@pair@upload        throwOnError(cudaGraphUpload(m_executable.get(), cudaStreamPerThread), "cudaGraphUpload");
@pair        return true;
@pair    }
@pair
@!pair@escaping    /// First frees what the previous launch left allocated, so `stream` must come after all uses of that.
    void launch(cudaStream_t stream) {
@frees        m_live.freeOn(stream);
        throwOnError(cudaGraphLaunch(m_executable.get(), stream), "cudaGraphLaunch");
@escaping        m_live.hold({$escaping});
    }

    cudaGraphExec_t handle() const { return m_executable.get(); }
@pair    cudaGraph_t graph() const { return m_definition.get(); }
@pair    const Nodes& nodes() const { return m_nodes; }
@pair    const Buffers& buffers() const { return m_buffers; }
@pair    const Constants& constants() const { return m_constants; }
@allocations    const Allocations& allocations() const { return m_allocations; }
@resources    const Resources& resources() const { return m_resources; }

private:
@resources    Resources m_resources;
@pair    /// A node update takes the nodes of the graph that was instantiated, also after an update from another graph.
    Definition m_definition;
@pair    Nodes m_nodes;
@pair    Definition m_latest;
    Executable m_executable;
@pair    Buffers m_buffers;
@pair    Constants m_constants;
@allocations    Allocations m_allocations;
@escaping    LiveAllocations m_live;
@fixed    decltype(fixedValues({}, {})) m_fixed;
};

)";

} // namespace

std::string cppNamespace(const Outline& outline, CppForm form) {
    // One project may hold the pairs of several graphs of a document.
    const GraphName& name = outline.topology().graph().name;
    const bool namesGraph = form == CppForm::Pair && name != outline.document().graphs.front().name;
    return outline.scope({}).claim(outline.paths().document.stem().string() + (namesGraph ? '_' + name.text : "") +
                                   "_graph");
}

std::string cppIncludes(std::string_view code, std::string_view earlier) {
    static const std::vector<std::pair<std::string_view, std::string_view>> headers{
        {"cuda.h", "CUtensorMap CUtensorMap_st"},
        {"cuda_bf16.h", "__nv_bfloat16 __nv_bfloat162 nv_bfloat16"},
        {"cuda_fp16.h", "__half __half2 half2"},
        {"cuda_fp8.h", "__nv_fp8_e4m3 __nv_fp8_e5m2"},
        {"cuda_runtime.h", "cudaError_t cudaGraph_t"},
        {"algorithm", "min max sort"},
        {"array", "array"},
        {"atomic", "atomic"},
        {"chrono", "chrono"},
        {"cmath", "abs ceil floor fmod log2 pow sin sqrt HUGE_VAL"},
        {"cstdint", "int8_t uint8_t int16_t uint16_t int64_t uint64_t INT64_MIN"},
        {"cstdio", "printf fprintf"},
        {"cstdlib", "atoi"},
        {"cstring", "memcpy"},
        {"exception", "exception_ptr"},
        {"filesystem", "filesystem"},
        {"fstream", "ifstream ofstream"},
        {"initializer_list", "initializer_list"},
        {"limits", "numeric_limits"},
        {"memory", "unique_ptr"},
        {"optional", "optional"},
        {"random", "mt19937_64"},
        {"stdexcept", "runtime_error"},
        {"string", "string"},
        {"thread", "this_thread"},
        {"tuple", "make_tuple"},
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
               ? ""
               : fmt::format("/// {}\nstruct {} {{\n    {}\n}};\n\n", comment, name, fmt::join(members, "\n    "));
}

std::string_view cppConstantType(const Term& term) {
    const bool isHuge = term.value && std::holds_alternative<std::uint64_t>(term.value->value);
    return term.isReal ? "double" : isHuge ? "std::uint64_t" : "std::int64_t";
}

std::string cppPointerType(const NamedBuffer& named, const std::set<BufferName>& readOnly) {
    return fmt::format("{}{}*", named.isCallers() && readOnly.contains(named.buffer->name) ? "const " : "",
                       cppType(named.buffer->type));
}

std::string cppInputs(const Outline& outline, const std::set<BufferName>& readOnly) {
    Texts buffers;
    Texts allocations;
    Texts variables;
    for (const NamedBuffer& named : outline.buffers()) {
        (named.isCallers()     ? buffers
         : named.isAllocated() ? allocations
                               : variables)
            .push_back(fmt::format("{} {} = nullptr; ///< {}", cppPointerType(named, readOnly), named.identifier,
                                   outline.describe(named)));
    }
    return cppConstants(outline) +
           (buffers.empty()
                ? "struct Buffers {};\n\n"
                : cppStruct("The caller's memory, which must outlive every launch that uses it.", "Buffers", buffers)) +
           cppStruct("Memory that the graph allocates.", "Allocations", allocations) +
           cppStruct("The device addresses of __device__ and __constant__ variables, which the caller fills.",
                     "Variables", variables);
}

std::string cppVariablesBody(const Outline& outline) {
    std::string body;
    for (const NamedBuffer& named : outline.buffers()) {
        if (named.isVariable()) {
            body += fmt::format("    addresses.{} = addressOf<{}>(::{});\n", named.identifier,
                                cppType(named.buffer->type), commentText(spelledInSource(named.buffer->variable)));
        }
    }
    return body.empty() ? "" : fmt::format("{{\n    Variables addresses;\n{}    return addresses;\n}}\n\n", body);
}

std::string cppBuild(const Outline& outline, const CppNodes& nodes, CppForm form) {
    const std::string& used = nodes.statements;
    const Texts parameters = textsWhere({{true, cppParameter("Buffers", "buffers", used)},
                                         {true, cppParameter("const Constants&", "constants", used)},
                                         {hasResources(outline), "const Resources& resources"},
                                         {outline.hasAllocations(), "Allocations& allocations"},
                                         {form == CppForm::Pair, cppParameter("Nodes&", "nodes", used)}});
    Lines opening(Language::Cpp);
    opening.addCall("inline Definition build", parameters, " {");
    opening.add("    Definition definition = makeDefinition();");
    if (outline.topology().size() > 0) {
        opening.add("    const cudaGraph_t graph = definition.get();\n");
    }
    return cppResources(outline) + nodes.functions + opening.text() + nodes.statements +
           "\n    return definition;\n}\n\n" + cppFixedValues(nodes.fixed);
}

std::string cppClass(const Outline& outline, const CppNodes& nodes, CppForm form) {
    const InstantiateFlags& flags = outline.topology().graph().flags;
    const Texts escaping = outline.escaping("m_");
    const bool isPair = form == CppForm::Pair;
    return fillForm(classForm,
                    {{"pair", isPair},
                     {"resources", hasResources(outline)},
                     {"allocations", outline.hasAllocations()},
                     {"fixed", !nodes.fixed.empty()},
                     {"escaping", !escaping.empty()},
                     {"frees", !escaping.empty() && !flags.autoFree},
                     {"upload", flags.upload}},
                    {{"name", isPair ? "Graph::State" : "Graph"},
                     {"more", fmt::format("{}{}{}", hasResources(outline) ? ", m_resources" : "",
                                          outline.hasAllocations() ? ", allocations" : "", isPair ? ", nodes" : "")},
                     {"held", fmt::format("{}{}", hasResources(outline) ? ", m_resources" : "",
                                          outline.hasAllocations() ? ", m_allocations" : "")},
                     {"flags", flagsText(Language::Cpp, flags)},
                     {"escaping", fmt::format("{}", fmt::join(escaping, ", "))}});
}

} // namespace heddle::exporting
