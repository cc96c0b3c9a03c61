#include "engine/formats/codegen/Exportable.h"

#include "engine/base/Error.h"
#include "engine/model/Repeats.h"
#include "engine/rules/Check.h"

#include <algorithm>

namespace heddle::exporting {
namespace {

void addMacroNames(Words& words, std::string_view code) {
    constexpr std::string_view directive = "define ";
    for (std::size_t at = 0; (at = code.find(directive, at)) != std::string_view::npos;) {
        at += directive.size();
        words.merge(wordsIn(code.substr(at, code.find_first_of(" \t\r\n(", at) - at)));
    }
}

} // namespace

void requireRunnable(Document document, const Topology& topology) {
    if (document.snapshot) {
        throw Error("A snapshot holds machine code and memory, and no source that a program could be written from.");
    }
    // An export runs nothing, so it needs no consent.
    document.linked.allowsHostCode = true;
    if ((topology.contains(Kind::Kernel) || topology.contains(Kind::Call)) && document.currentFacts() == nullptr) {
        throw Error("The kernels are not compiled yet, and a program needs the types of their parameters.");
    }
    Texts causes;
    for (const Finding& finding : check(document, topology)) {
        if (preventsRun(finding)) {
            causes.push_back(finding.message);
        }
    }
    for (const auto& node : topology.graph().nodes) {
        if (node->kind() == Kind::Other) {
            causes.push_back(fmt::format("Heddle shows {}, but cannot build that kind of node.", node->name.text));
        }
    }
    if (!causes.empty()) {
        throw Error(fmt::format("The graph cannot run, so it makes no program.\n{}", fmt::join(causes, "\n")));
    }
}

Words wordsToAvoid(const Document& document) {
    Words words;
    addMacroNames(words, *document.source);
    addMacroNames(words, document.build.hostCode());
    for (const LinkedFile& file : document.linked.files) {
        if (file.role == FileRole::Source || file.role == FileRole::Header) {
            addMacroNames(words, *file.contents);
        }
    }
    for (const std::string& define : document.build.defines) {
        words.insert(define.substr(0, define.find_first_of("=(")));
    }
    for (const FunctionName& instance : document.instances) {
        words.merge(wordsIn(instance.text.substr(std::min(instance.text.find('<'), instance.text.size()))));
    }
    return words;
}

Graph asExported(const Graph& drawn, const BuildSettings& build) {
    Graph graph = unrolled(drawn);
    const std::set<NodeName> disabled = disabledIn(graph);
    std::set<NodeId> emptied;
    for (Shared<Node>& node : graph.nodes) {
        if (disabled.contains(node->name)) {
            node.edit().operation = Empty{};
            emptied.insert(node->id);
        }
    }
    for (Edge& edge : graph.edges) {
        if (emptied.contains(edge.from) || emptied.contains(edge.to) ||
            (isProgrammatic(edge.type) && build.isBeforeHopper())) {
            edge.type = EdgeType::Default;
        }
    }
    return graph;
}

Words constantsBehindRepeats(const Document& document, const Graph& graph) {
    Texts formulas;
    for (const Group& group : graph.groups) {
        for (const auto& [key, formula] : group.repeat ? group.repeat->formulas : Formulas()) {
            formulas.push_back(formula.text);
        }
    }
    Words names;
    for (std::size_t next = 0; next < formulas.size(); ++next) {
        const Words used = wordsIn(formulas[next]);
        for (const Constant& constant : document.constants) {
            if (used.contains(constant.name) && names.insert(constant.name).second) {
                formulas.push_back(constant.formula);
            }
        }
    }
    return names;
}

} // namespace heddle::exporting
