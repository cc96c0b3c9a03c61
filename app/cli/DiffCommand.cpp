#include "app/cli/GpuClient.h"
#include "app/cli/Input.h"
#include "app/cli/Json.h"
#include "app/cli/Terminal.h"
#include "engine/analysis/Compare.h"
#include "engine/model/Signatures.h"

#include <fmt/format.h>

namespace heddle::cli {
namespace {

std::string diffText(const Comparison& comparison) {
    const Plan& plan = comparison.plan;
    Table differences("lll");
    for (const Difference& difference : comparison.differences) {
        differences.add({std::string(signOf(difference.mark)), difference.title, describe(difference.fields)});
    }
    Table reasons("ll");
    for (const Reason& reason : plan.reasons) {
        reasons.add({std::string(methodName(reason.method)), reason.message});
    }
    std::string text = fmt::format("{}\n{}\nUpdate method: {}. {}\n{}", summarise(comparison), differences.text(),
                                   methodName(plan.method), meaningOf(plan.method), reasons.text());
    if (comparison.sameShapeInAnotherOrder()) {
        text += fmt::format("\n{}", dependencyOrderExplanation);
    }
    if (!comparison.unknown.empty()) {
        text += "\nA costlier update method may be needed, because the files lack some details:";
    }
    for (const std::string& sentence : comparison.unknown) {
        text += "\n  " + oneLine(sentence);
    }
    return text;
}

void printDiff(const ComparedGraph& before, const ComparedGraph& after, Format format) {
    const Comparison comparison = compareGraphs(before, after);
    printResult(format == Format::Json ? jsonOf(comparison.plan, comparison, comparison.unknown)
                                       : diffText(comparison));
}

const ObservedGraph& graphToDiff(const FileContents& contents, const std::optional<std::string>& name,
                                 const std::string& file) {
    const auto* trace = std::get_if<TracePointer>(&contents);
    if (hasCode(contents)) {
        throw FileError(file, "holds a designed graph, whose buffers and code have no counterpart in another program's "
                              "graph; compare two documents, or two dumps or recordings of programs");
    }
    const ObservedGraph& graph = (*trace)->graphs[pickTracedGraph(**trace, name, file)];
    if (graph.edges == EdgeKnowledge::None) {
        throw FileError(file, "is a trace, which has no edges to compare; use a dump or a recording of the program");
    }
    return graph;
}

void diffObserved(const FileContents& oldContents, const FileContents& newContents, const DiffOptions& options,
                  Format format) {
    const ObservedGraph& before = graphToDiff(oldContents, options.oldGraph, options.oldFile);
    const ObservedGraph& after = graphToDiff(newContents, options.newGraph, options.newInput.file);
    if (!options.newInput.settings.empty()) {
        throw FileError(options.newInput.file, "has no constants for --set to change");
    }
    if (documentOf(oldContents).graphs.size() > 1 || documentOf(newContents).graphs.size() > 1) {
        printMessage(
            fmt::format(R"(heddle: comparing "{}" with "{}"; --old-definition and --new-definition pick others.)",
                        before.topology.graph().name.text, after.topology.graph().name.text));
    }
    printDiff({documentOf(oldContents), before.topology, &before}, {documentOf(newContents), after.topology, &after},
              format);
}

void diffDesigned(Document before, Document after, const DiffOptions& options, Format format) {
    const Input& input = options.newInput;
    refreshFacts(after, input);
    if (before.codeHash() == after.codeHash() && before.instances == after.instances &&
        after.currentFacts() != nullptr) {
        takeFacts(before, *after.facts);
    }
    if (after.currentFacts() != nullptr || before.codeHash() != after.codeHash()) {
        refreshFacts(before, {.file = options.oldFile, .allowOutside = input.allowOutside, .machine = input.machine});
    }
    const Topology oldTopology(pickGraph(before, options.oldGraph, options.oldFile));
    const Topology newTopology(pickGraph(after, options.newGraph, input.file));
    for (const auto& [document, file] : {std::pair{&before, options.oldFile}, {&after, options.newInput.file}}) {
        if (const SourceFacts* facts = document->currentFacts(); facts != nullptr && !facts->compiled()) {
            printMessage(fmt::format(
                "heddle: {} does not compile, so it has no executable graph; heddle check says why.", file));
        }
    }
    printDiff({before, oldTopology}, {after, newTopology}, format);
}

} // namespace

Exit diffCommand(const DiffOptions& options, Format format) {
    const FileContents before = openWithWarning({.file = options.oldFile});
    const FileContents after = openWithWarning(options.newInput);
    if (!hasCode(before) || !hasCode(after)) {
        diffObserved(before, after, options, format);
    } else {
        const Input oldInput{.file = options.oldFile, .allowOutside = options.newInput.allowOutside};
        diffDesigned(preparedDocument(before, oldInput), preparedDocument(after, options.newInput), options, format);
    }
    return Exit::Fine;
}

} // namespace heddle::cli
