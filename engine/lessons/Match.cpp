#include "engine/lessons/Match.h"

#include "engine/analysis/Compare.h"
#include "engine/model/Formulas.h"
#include "engine/predict/Capture.h"

#include <algorithm>
#include <cmath>

namespace heddle {
namespace {

Topology withPlainNumbers(Graph graph) {
    for (auto& node : graph.nodes) {
        for (const NumberSlot& slot : numberSlots(node.edit().operation)) {
            Number* const* number = std::get_if<Number*>(&slot.place);
            const double* real = number != nullptr ? std::get_if<double>(&(*number)->value) : nullptr;
            if (real != nullptr && std::abs(*real) < 1e15 && *real == std::trunc(*real)) {
                **number = Number::integer(std::llround(*real));
            }
        }
    }
    return Topology(std::move(graph));
}

std::map<NodeName, std::uint32_t> streamsOfWork(const StreamProgram& program) {
    std::map<NodeName, std::uint32_t> streams;
    for (const StreamStep& step : program.steps) {
        if (const auto* work = std::get_if<StreamWork>(&step.call)) {
            streams[work->name] = step.stream;
        }
    }
    return streams;
}

void addStreamDepartures(const StreamProgram& script, const StreamProgram& own, std::vector<std::string>& phrases) {
    const auto wanted = streamsOfWork(script);
    for (const auto& [name, stream] : streamsOfWork(own)) {
        if (wanted.contains(name) && wanted.at(name) != stream) {
            phrases.push_back(fmt::format("moved {} to stream {}", name.text, stream));
        }
    }
    if (phrases.empty() && !std::ranges::equal(predictCapture(script).problems, predictCapture(own).problems, {},
                                               &CaptureProblem::message, &CaptureProblem::message)) {
        phrases.emplace_back("changed the calls between the work");
    }
}

bool areAlike(const GraphView& other, const Document& document, const Graph& graph) {
    const Topology topology(graph);
    return sameBuffers(other.document, document) &&
           planUpdate(other, {document, topology}).method == UpdateMethod::None;
}

} // namespace

Graph graphInQuestion(const Document& document, const Graph& shown) {
    return document.streamPrograms.empty() ? shown : predictCapture(document.streamPrograms.front()).graph;
}

std::vector<std::string> departures(const Document& script, const Document& document, const Graph& shown) {
    if (script.streamPrograms.empty() != document.streamPrograms.empty()) {
        return {script.streamPrograms.empty() ? "added a stream program" : "removed the stream program"};
    }
    const Topology wanted = withPlainNumbers(graphInQuestion(script, script.graphs.front()));
    const Topology own = withPlainNumbers(graphInQuestion(document, shown));
    std::vector<std::string> phrases;
    for (const Difference& difference : compareGraphs({script, wanted}, {document, own}).differences) {
        if (difference.aspect != Aspect::Order && difference.aspect != Aspect::Constant) {
            phrases.push_back(fmt::format("{} {}{}", spell(difference.mark), difference.title,
                                          difference.fields.empty() ? "" : " (" + describe(difference.fields) + ')'));
        }
    }
    if (!script.streamPrograms.empty()) {
        addStreamDepartures(script.streamPrograms.front(), document.streamPrograms.front(), phrases);
    }
    return phrases;
}

void conform(Document& document, Graph& shown, const Document& script) {
    Graph made = script.graphs.front();
    made.name = shown.name;
    NodeId last;
    for (const auto& node : shown.nodes) {
        last = std::max(last, node->id);
    }
    std::map<NodeId, NodeId> ids{{NodeId{}, NodeId{}}};
    for (auto& shared : made.nodes) {
        Node& node = shared.edit();
        const Node* own = shown.find(node.name);
        node.id = ids[node.id] = own != nullptr ? own->id : NodeId{++last.value};
        node.scope.parent = ids.at(node.scope.parent);
        node.position = own != nullptr && own->position ? own->position : node.position;
    }
    for (Edge& edge : made.edges) {
        edge = {ids.at(edge.from), ids.at(edge.to), edge.type};
    }
    shown = std::move(made);
    document.source = script.source;
    document.facts = script.facts;
    document.signatures = script.signatures;
    document.build = script.build;
    document.buffers = script.buffers;
    document.constants = script.constants;
    document.streamPrograms = script.streamPrograms;
}

bool isExactly(const Document& script, const Document& document, const Graph& shown) {
    const Topology wanted(script.graphs.front());
    return script.streamPrograms == document.streamPrograms && areAlike({script, wanted}, document, shown);
}

bool isRunOf(const Run& run, const Document& document, const Graph& graph) {
    return run.started.disabled.empty() && areAlike({run.document, run.topology}, document, graph);
}

} // namespace heddle
