#include "engine/formats/heddle/Annotations.h"
#include "engine/formats/heddle/DocumentFile.h"
#include "engine/formats/heddle/Values.h"
#include "engine/model/Repeats.h"
#include "engine/model/Signatures.h"

#include <map>
#include <ranges>
#include <unordered_map>

namespace heddle {
namespace {

void writeOperation(OutJson& object, const NodeName& name, const Operation& operation) {
    object["id"] = name.text;
    object["kind"] = spell(kindOf(operation));
    std::visit([&](const auto& fields) { writeFields(object, fields); }, operation);
    if (const Kernel* kernel = invocationOf(operation); kernel != nullptr && !kernel->guessed.empty()) {
        object["guessed"] = kernel->guessed;
    }
}

class GraphWriter {
public:
    explicit GraphWriter(const Graph& graph) {
        for (const auto& node : graph.nodes) {
            m_byId.emplace(node->id, &*node);
            m_scopes[node->scope].nodes.push_back(&*node);
        }
        for (const Edge& edge : graph.edges) {
            m_scopes[m_byId.at(edge.from)->scope].edges.push_back(edge);
        }
        for (const Group& group : graph.groups) {
            m_scopes[m_byId.at(group.nodes.front())->scope].annotations["groups"].push_back(
                writeGroup(group, m_nameOf));
        }
        for (const Comment& comment : graph.comments) {
            m_scopes[comment.scope].annotations["comments"].push_back(writeComment(comment));
        }
        for (const Dismissal& dismissal : graph.dismissals) {
            m_scopes[{}].annotations["dismissed"].push_back(writeDismissal(dismissal, m_nameOf));
        }
    }

    void writeScope(OutJson& object, Scope scope) {
        OutJson nodes = OutJson::array();
        for (const Node* node : m_scopes[scope].nodes) {
            writeNode(nodes.emplace_back(), *node);
        }
        OutJson edges = OutJson::array();
        for (const Edge& edge : m_scopes[scope].edges) {
            edges.push_back(writeEdge(edge, m_nameOf));
        }
        object["nodes"] = std::move(nodes);
        object["edges"] = std::move(edges);
        object.update(m_scopes[scope].annotations);
    }

private:
    struct Contents {
        std::vector<const Node*> nodes;
        std::vector<Edge> edges;
        OutJson annotations = OutJson::object();
    };

    void writeNode(OutJson& object, const Node& node) {
        writeOperation(object, node.name, node.operation);
        if (node.position) {
            object["at"] = writeValue(*node.position);
        }
        if (node.isDisabled) {
            object["disabled"] = true;
        }
        if (node.saved) {
            object["saved"] = *node.saved;
        }
        for (std::uint32_t body = 0; body < bodyCount(node.operation); ++body) {
            writeScope(object["bodies"].emplace_back(), {node.id, body});
        }
    }

    std::unordered_map<NodeId, const Node*> m_byId;
    std::map<Scope, Contents> m_scopes;
    NameOfNode m_nameOf = [this](NodeId id) { return m_byId.at(id)->name.text; };
};

void writeGraph(OutJson& object, const Graph& graph, bool isFirst) {
    if (!isFirst || graph.name != Graph{}.name) {
        object["name"] = graph.name.text;
    }
    if (graph.flags != InstantiateFlags{}) {
        object["flags"] = writeValue(graph.flags);
    }
    GraphWriter(withoutCopies(graph)).writeScope(object, {});
}

OutJson writeStep(const StreamStep& step) {
    OutJson object{{"stream", step.stream}};
    std::visit(
        Overloaded{[&](const StreamWork& work) {
                       writeOperation(object, work.name, work.operation);
                       if (work.programmatic) {
                           object["programmatic"] = true;
                       }
                   },
                   [&](const StreamRecord& call) { object.update({{"call", "record"}, {"event", call.event.text}}); },
                   [&](const StreamWait& call) { object.update({{"call", "wait"}, {"event", call.event.text}}); },
                   [&](StreamSynchronize) { object["call"] = "synchronize"; },
                   [&](BlockingAllocation) { object["call"] = "blocking_allocation"; }},
        step.call);
    return object;
}

OutJson writeStreamProgram(const StreamProgram& program) {
    OutJson object{{"name", program.name.text}, {"mode", spell(program.mode)}, {"steps", OutJson::array()}};
    for (const StreamStep& step : program.steps) {
        object["steps"].push_back(writeStep(step));
    }
    return object;
}

OutJson writeSource(std::string_view source) {
    OutJson lines = OutJson::array();
    for (const auto line : std::views::split(source, '\n')) {
        lines.push_back(std::string_view(line.begin(), line.end()));
    }
    return lines;
}

OutJson writeFacts(const SourceFacts& facts, const LinkedFiles& linked) {
    std::vector<KernelFacts> kernels;
    std::ranges::remove_copy_if(facts.kernels, std::back_inserter(kernels), isSaved, &KernelFacts::name);
    OutJson object{{"source_hash", fmt::format("{:016x}", facts.sourceHash)}, {"kernels", writeValue(kernels)}};
    if (!facts.lacksUses) {
        object["has_uses"] = true;
    }
    if (!facts.variables.empty()) {
        object["variables"] = writeValue(facts.variables);
    }
    if (!facts.instances.empty()) {
        object["instances"] = writeValue(facts.instances);
    }
    // Most are only places where the compiler looked for a header of the toolkit. One may be why it failed, though.
    for (const std::string& path : facts.requestedFiles) {
        const LinkedFile* file = linked.find(path);
        if (!facts.compiled() || (file != nullptr && file->role == FileRole::Header) ||
            std::ranges::count(linked.problems, path, &LinkProblem::path) > 0) {
            object["requested_files"].push_back(path);
        }
    }
    if (!facts.diagnostics.empty()) {
        object["diagnostics"] = writeValue(facts.diagnostics);
    }
    return object;
}

} // namespace

std::string writeDocument(const Document& document) {
    OutJson root{
        {"heddle", documentFormat},
    };
    writeFields(root, document.build);
    root["source"] = writeSource(*document.source);
    for (const Constant& constant : document.constants) {
        const auto number = parseNumber(constant.formula);
        // An ordered object would search all its keys for each new one, and the names are known to differ.
        root.emplace("constants", OutJson::object())
            .first->get_ref<OutJson::object_t&>()
            .emplace_back(constant.name, number ? writeValue(*number) : OutJson(constant.formula));
    }
    root["buffers"] = OutJson::array();
    for (const Buffer& buffer : document.buffers) {
        OutJson& object = root["buffers"].emplace_back(OutJson{{"id", buffer.name.text}});
        writeFields(object, buffer);
        if (buffer.saved) {
            object["saved"] = writeValue(*buffer.saved);
        }
    }
    writeGraph(root, document.graphs.front(), true);
    for (const Graph& graph : std::span(document.graphs).subspan(1)) {
        writeGraph(root["definitions"].emplace_back(), graph, false);
    }
    for (const StreamProgram& program : document.streamPrograms) {
        root["streams"].push_back(writeStreamProgram(program));
    }
    const SourceFacts* facts = document.currentFacts();
    if (facts != nullptr && (document.hasCode() || !document.snapshot)) {
        root["facts"] = writeFacts(*facts, document.linked);
    }
    if (facts == nullptr || !document.signatures.empty()) {
        for (const auto& [name, parameters] : launchedSignatures(document)) {
            if (facts == nullptr || facts->find(name) == nullptr) {
                root["signatures"].push_back({{"name", name.text}, {"parameters", writeValue(parameters)}});
            }
        }
    }
    if (document.snapshot) {
        root["snapshot"] = writeValue(**document.snapshot);
    }
    return printJson(root);
}

} // namespace heddle
