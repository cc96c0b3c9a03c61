#include "engine/rules/Fixes.h"
#include "engine/rules/Rules.h"
#include "engine/rules/Unknown.h"
#include "engine/rules/program/Evidence.h"

#include <fmt/format.h>

namespace heddle {
namespace {

void reportUnknownAccesses(const Node& node, const KernelFacts& facts, FindingSink& report) {
    report.add({.rule = Rule::NotChecked,
                .severity = Severity::Note,
                .nodes = {node.id},
                .message = fmt::format("What {} reads and writes is not checked.", node.name.text),
                .reason = fmt::format("{} {}, so its races and lifetimes are unknown until you declare its accesses.",
                                      facts.name.text, *whyHidden(facts)),
                .fix = operationFix<Kernel>("Declare the buffers that it is passed", node,
                                            [facts](Kernel& kernel) { declareFromArguments(kernel, facts); }),
                .line = facts.line,
                .file = facts.file});
}

std::string whyWaitIsUnknown(const Subject& subject) {
    if (subject.isDesigned() || !subject.evidence().trace().observations) {
        return "Heddle cannot read machine code";
    }
    const auto& problems = subject.evidence().seen().waitProblems;
    return "That takes the kernel's machine code, which the toolkit's cuobjdump reads while recording" +
           (problems.empty() ? "" : ": " + problems.front());
}

void reportUnknownWaits(const Subject& subject, NodeIndex index, FindingSink& report) {
    const Node& consumer = subject.node(index);
    for (const auto& edge : subject.topology().predecessors(index)) {
        const Node& producer = subject.node(edge.node);
        if (isProgrammatic(edge.type) && producer.kind() == Kind::Kernel) {
            report.addOnce(subject.isDesigned() ? "" : "unknown wait",
                           {.rule = Rule::NotChecked,
                            .severity = Severity::Note,
                            .nodes = {consumer.id, producer.id},
                            .message = fmt::format("Whether {} waits for {} is not checked.", subject.name(index),
                                                   subject.name(edge.node)),
                            .reason = whyWaitIsUnknown(subject) + ". The edge orders memory only if the kernel calls "
                                                                  "cudaGridDependencySynchronize().",
                            .fix = operationFix<Kernel>(fmt::format("Declare that {} waits", consumer.name.text),
                                                        consumer, [](Kernel& kernel) { kernel.waits = true; }),
                            .edge = EdgeEnds{producer.id, consumer.id}});
        }
    }
}

} // namespace

void checkUnknowns(const Subject& subject, FindingSink& report) {
    if (subject.isDesigned() && subject.facts() == nullptr &&
        (subject.topology().contains(Kind::Kernel) || subject.topology().contains(Kind::Call)) &&
        !subject.lacksCodeFile()) {
        report.add(notChecked("The kernels' argument types, writes and waits are not checked.",
                              fmt::format("Only the compiler knows them, and {}. That needs the CUDA toolkit but no "
                                          "GPU, and the result is saved with the document.",
                                          subject.document().build.files.empty()
                                              ? "this source has not been compiled"
                                              : "the linked files have not been compiled as they are now")));
    }
    for (const NodeIndex index : subject.topology().order()) {
        const KernelFacts* facts = subject.factsOf(index);
        if ((subject.isDesigned() && facts == nullptr) || report.isFull(Rule::NotChecked, Severity::Note)) {
            continue;
        }
        if (facts != nullptr && subject.isUnknown(index) && !isSaved(facts->name)) {
            reportUnknownAccesses(subject.node(index), *facts, report);
        }
        if (subject.node(index).kind() != Kind::Call && !subject.waits(index).has_value()) {
            reportUnknownWaits(subject, index, report);
        }
    }
}

} // namespace heddle
