#include "engine/lessons/Match.h"

#include "engine/analysis/Compare.h"
#include "engine/layout/Cards.h"
#include "engine/model/Formulas.h"
#include "engine/predict/Capture.h"

#include <algorithm>
#include <cctype>
#include <cmath>
#include <set>

namespace heddle {
namespace {

constexpr std::string_view sourceDeparture = "changed the kernel source in a way that the task does not ask for";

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

/// Each record and wait by its place among the work of its stream. The names of the events do not count.
std::multiset<std::string> eventCalls(const StreamProgram& program) {
    std::multiset<std::string> calls;
    std::map<std::uint32_t, NodeName> lastWork;
    std::map<EventName, std::string> recordPlaces;
    for (const StreamStep& step : program.steps) {
        const std::string place = lastWork.contains(step.stream)
                                      ? fmt::format("after {} on stream {}", lastWork.at(step.stream).text, step.stream)
                                      : fmt::format("at the start of stream {}", step.stream);
        if (const auto* work = std::get_if<StreamWork>(&step.call)) {
            lastWork[step.stream] = work->name;
        } else if (const auto* record = std::get_if<StreamRecord>(&step.call)) {
            recordPlaces[record->event] = place;
            calls.insert("a record " + place);
        } else if (const auto* wait = std::get_if<StreamWait>(&step.call)) {
            const auto seen = recordPlaces.find(wait->event);
            calls.insert(fmt::format("a wait {}, for {}", place,
                                     seen != recordPlaces.end() ? "the record " + seen->second : "no record"));
        }
    }
    return calls;
}

void addStreamDepartures(const StreamProgram& script, const StreamProgram& own, std::vector<std::string>& phrases) {
    const auto wanted = streamsOfWork(script);
    for (const auto& [name, stream] : streamsOfWork(own)) {
        if (wanted.contains(name) && wanted.at(name) != stream) {
            phrases.push_back(fmt::format("moved {} to stream {}", name.text, stream));
        }
    }
    const auto addThoseOnlyIn = [&phrases](const auto& calls, const auto& others, std::string_view verb) {
        std::vector<std::string> only;
        std::ranges::set_difference(calls, others, std::back_inserter(only));
        std::ranges::transform(only, std::back_inserter(phrases),
                               [verb](const std::string& call) { return fmt::format("{} {}", verb, call); });
    };
    addThoseOnlyIn(eventCalls(own), eventCalls(script), "added");
    addThoseOnlyIn(eventCalls(script), eventCalls(own), "removed");
    if (phrases.empty() && predictCapture(script).problems.size() != predictCapture(own).problems.size()) {
        phrases.emplace_back("changed the calls between the work");
    }
}

/// Without white space and line comments.
std::string squeezed(std::string_view source) {
    std::string code;
    for (std::size_t at = 0; at < source.size(); ++at) {
        if (source.substr(at).starts_with("//")) {
            at = std::min(source.find('\n', at), source.size());
        } else if (std::isspace(static_cast<unsigned char>(source[at])) == 0) {
            code += source[at];
        }
    }
    return code;
}

/// Whether `own` has grown from `before`, and lacks only one stretch of `wanted`.
bool isPartlyTyped(const std::string& before, const std::string& own, const std::string& wanted) {
    const auto front = std::ranges::mismatch(own, wanted).in1 - own.begin();
    const auto back = std::mismatch(own.rbegin(), own.rend(), wanted.rbegin(), wanted.rend()).first - own.rbegin();
    return before.size() < own.size() && own.size() <= wanted.size() && front + back >= std::ssize(own);
}

bool areAlike(const GraphView& other, const Document& document, const Graph& graph) {
    const Topology topology(graph);
    return sameBuffers(other.document, document) &&
           planUpdate(other, {document, topology}).method == UpdateMethod::None;
}

/// The learner may have put a card where the script puts another, which then moves down.
void keepCardsApart(Graph& made, const Graph& own) {
    const auto isPlacedByLearner = [&](const Node& node) {
        const Node* found = own.find(node.name);
        return found != nullptr && found->position;
    };
    std::map<Scope, std::vector<CardBox>> taken;
    for (const bool stays : {true, false}) {
        for (auto& node : made.nodes) {
            if (node->position && isPlacedByLearner(*node) == stays) {
                CardBox box{*node->position, cardSize(node->operation)};
                box.corner = stays ? box.corner : freeSpot(taken[node->scope], box);
                node.edit().position = box.corner;
                taken[node->scope].push_back(box);
            }
        }
    }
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
        if (difference.aspect == Aspect::Source) {
            if (squeezed(*script.source) != squeezed(*document.source)) {
                phrases.emplace_back(sourceDeparture);
            }
        } else if (difference.aspect != Aspect::Order && difference.aspect != Aspect::Constant) {
            phrases.push_back(fmt::format("{} {}{}", spell(difference.mark), difference.title,
                                          difference.fields.empty() ? "" : " (" + describe(difference.fields) + ')'));
        }
    }
    if (!script.streamPrograms.empty()) {
        addStreamDepartures(script.streamPrograms.front(), document.streamPrograms.front(), phrases);
    }
    return phrases;
}

std::vector<std::string> unaskedDepartures(const Document& script, std::span<const LessonTask> ahead,
                                           const Document& document, const Graph& shown) {
    std::vector<std::string> phrases = departures(script, document, shown);
    for (const LessonTask& task : ahead) {
        const bool typesAsAsked =
            isPartlyTyped(squeezed(*script.source), squeezed(*document.source), squeezed(*task.document.source));
        for (const std::string& asked : departures(script, task.document, task.document.graphs.front())) {
            if (asked != sourceDeparture || typesAsAsked) {
                std::erase(phrases, asked);
            }
        }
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
    keepCardsApart(made, shown);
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
