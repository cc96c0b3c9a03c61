#include "engine/base/Files.h"
#include "engine/base/OutputFile.h"
#include "engine/formats/codegen/CppClass.h"
#include "engine/formats/codegen/CppDeclarations.h"
#include "engine/formats/codegen/CppSetters.h"
#include "engine/formats/codegen/CppTokens.h"
#include "engine/formats/codegen/CppUsersCode.h"

#include <algorithm>

namespace heddle {

namespace exporting {
namespace {

constexpr std::string_view interfaceForm = R"(@variables/// On the current device.
@variables$variables
@variables
/// The graph, instantiated on the current device. Its functions throw std::runtime_error if CUDA fails. Let its
/// launches end before it is destroyed.
class Graph {
public:
    explicit Graph(const Buffers& buffers, const Constants& constants = {});
    Graph(Graph&&) noexcept;
    Graph& operator=(Graph&&) noexcept;
    ~Graph();

@escaping    /// First frees what the previous launch left allocated, so `stream` must come after all uses of that.
    void launch(cudaStream_t stream);

    /// Makes later launches use these, with cudaGraphExecUpdate. False if the graph had to be instantiated again,
    /// which replaces every handle.
    bool update(const Buffers& buffers, const Constants& constants = {});

@setters    /// Each changes one value for later launches. True if node updates sufficed, false if it called `update`.
@setters$setters
    const Buffers& buffers() const;
    const Constants& constants() const;
@allocations    const Allocations& allocations() const;
@events    Events events() const;

    /// This object owns the handles. graph() is the graph that was instantiated, and updates do not change it.
    cudaGraphExec_t handle() const;
    cudaGraph_t graph() const;
    const Nodes& nodes() const;

private:
    class State;
    std::unique_ptr<State> m_state;
};

)";

constexpr std::string_view forwardingForm = R"(Graph::Graph(const Buffers& buffers, const Constants& constants)
    : m_state(std::make_unique<State>(buffers, constants)) {}
Graph::Graph(Graph&&) noexcept = default;
Graph& Graph::operator=(Graph&&) noexcept = default;
Graph::~Graph() = default;

void Graph::launch(cudaStream_t stream) { m_state->launch(stream); }
bool Graph::update(const Buffers& buffers, const Constants& constants) { return m_state->update(buffers, constants); }

const Buffers& Graph::buffers() const { return m_state->buffers(); }
const Constants& Graph::constants() const { return m_state->constants(); }
@allocations$allocations
@events$events
cudaGraphExec_t Graph::handle() const { return m_state->handle(); }
cudaGraph_t Graph::graph() const { return m_state->graph(); }
const Nodes& Graph::nodes() const { return m_state->nodes(); }

)";

std::filesystem::path sourceBeside(std::filesystem::path header) {
    return header.replace_extension(".cu");
}

std::string pairInterface(const Outline& outline, const CppNodes& nodes, const CppSetters& setters) {
    Texts handles;
    for (const CppNode& node : nodes.nodes) {
        handles.push_back(fmt::format("cudaGraphNode_t {} = nullptr;", node.identifier));
    }
    Texts events;
    for (const auto& [event, name] : outline.events()) {
        events.push_back(fmt::format("cudaEvent_t {} = nullptr;", name));
    }
    return (handles.empty() ? "struct Nodes {};\n\n"
                            : cppStruct("The handles that cudaGraphExecNodeSetParams and cudaGraphNodeSetEnabled take.",
                                        "Nodes", handles)) +
           cppStruct("What the graph records and waits for.", "Events", events) +
           fillForm(interfaceForm,
                    {{"variables", std::ranges::any_of(outline.buffers(), &NamedBuffer::isVariable)},
                     {"escaping", !outline.escaping({}).empty()},
                     {"setters", !setters.declarations.empty()},
                     {"allocations", outline.hasAllocations()},
                     {"events", !events.empty()}},
                    {{"setters", setters.declarations}, {"variables", "Variables variables();"}});
}

std::string pairForwarding(const Outline& outline) {
    Texts events;
    for (const auto& [event, name] : outline.events()) {
        events.push_back(fmt::format("m_state->resources().{}.get()", name));
    }
    return fillForm(
        forwardingForm, {{"allocations", outline.hasAllocations()}, {"events", !events.empty()}},
        {{"allocations", "const Allocations& Graph::allocations() const { return m_state->allocations(); }"},
         {"events", fmt::format("Events Graph::events() const {{ return {{{}}}; }}", fmt::join(events, ", "))}});
}

std::string pairHeading(const Outline& outline, bool hasTemplate, bool hasOwnCode) {
    Texts command = nvccCommand(outline);
    if (hasTemplate) {
        command.emplace_back(templateStubFlag);
    }
    command.push_back("-c " + shellWord(sourceBeside(outline.paths().output).filename().string()));
    Texts linked;
    for (const LinkedFile& file : outline.document().linked.files) {
        if (file.role == FileRole::Source) {
            linked.push_back(commentText(outline.pathFromOutput(file.path)));
        }
    }
    const bool hasLinkedSource = !linked.empty();
    std::ranges::copy(libraryOptions(outline), std::back_inserter(linked));
    std::string text = fmt::format("// {}{} It needs C++17 or later. It compiles in this folder with:\n//\n//     {}\n",
                                   outline.origin(), exportMark, fmt::join(command, " "));
    if (!linked.empty()) {
        text += fmt::format("//\n// Link it with {}.\n", fmt::join(linked, ", "));
    }
    if (hasLinkedSource && hasOwnCode) {
        text += "// The document's own source is below. What it uses of those files must be in a header that it "
                "includes.\n";
    }
    return text + '\n';
}

void requireExportedOrAbsent(const std::filesystem::path& source) {
    std::error_code ignored;
    if (!exists(source, ignored)) {
        return;
    }
    const std::string contents = is_regular_file(source, ignored) ? readFile(source) : "";
    if (contents.substr(0, contents.find('\n')).find(exportMark) == std::string::npos) {
        throw OutputError(source, fmt::format("{} is not a file that Heddle wrote, so give the header another name",
                                              source.filename().string()));
    }
}

} // namespace
} // namespace exporting

bool namesCppPair(const std::filesystem::path& output) {
    return output.extension() == ".cuh";
}

CppPair exportCppPair(const Document& document, const Graph& graph, const ExportPaths& paths) {
    using namespace exporting;
    const Outline outline(Language::Cpp, document, graph, paths);
    const CppDeclarations declarations = cppDeclarations(outline);
    const CppNodes nodes = cppNodes(outline, CppForm::Pair);
    const std::set<BufferName> readOnly = readOnlyBuffers(outline);
    const CppSetters setters = cppSetters(outline, nodes, readOnly);
    const std::string space = cppNamespace(outline, CppForm::Pair);
    const auto inNamespace = [&](const std::string& code) {
        return fmt::format("namespace {0} {{\n\n{1}}} // namespace {0}\n", space, code);
    };

    const std::string interface = cppInputs(outline, readOnly) + pairInterface(outline, nodes, setters);
    const std::string variables = cppVariablesBody(outline);
    const std::string visible = (variables.empty() ? "" : "Variables variables() " + variables) +
                                cppClass(outline, nodes, CppForm::Pair) + pairForwarding(outline) + setters.definitions;
    std::string hidden = cppBuild(outline, nodes, CppForm::Pair);
    hidden.insert(0, supportFor(Language::Cpp).graph.neededBy(hidden + visible));
    const std::string code = fmt::format("namespace {{\n\n{}}} // namespace\n\n{}", hidden, visible);

    const std::string own = outline.relocated(*document.source);
    return {fmt::format("// {}{}\n\n#pragma once\n\n{}{}", outline.origin(), exportMark, cppIncludes(interface),
                        inNamespace(interface)),
            fmt::format("{}#include {}\n\n{}{}{}{}{}{}{}",
                        pairHeading(outline, declarations.hasTemplate, !cppTokens(own).empty()),
                        quotedHeader(paths.output.filename().string()),
                        cppIncludes(code + declarations.text, interface), cppPrelude(outline), declarations.text, own,
                        own.empty() ? "" : "\n", cppHostCode(outline, space), inNamespace(code))};
}

void writeCppPair(const Document& document, const Graph& graph, const ExportPaths& paths, const Paths& inputs) {
    OutputTarget headerTarget(paths.output, inputs);
    OutputTarget sourceTarget(exporting::sourceBeside(paths.output), inputs);
    exporting::requireExportedOrAbsent(sourceTarget.name);
    const CppPair pair = exportCppPair(document, graph, paths);
    OutputFile header(std::move(headerTarget));
    OutputFile source(std::move(sourceTarget));
    // Both are written before either replaces a file.
    header.write(pair.header);
    header.flush();
    source.write(pair.source);
    source.finish();
    header.finish();
}

} // namespace heddle
