#include "ui/inspector/Page.h"

#include "engine/model/Edits.h"
#include "engine/rules/Unknown.h"
#include "ui/canvas/Wording.h"
#include "ui/widgets/Icons.h"
#include "ui/widgets/Text.h"

namespace heddle::ui {
namespace {

std::vector<Choice> edgeFormChoices(Session& session, EdgeEnds ends) {
    std::vector<Choice> choices;
    const Edge* edge = session.document.graph().find(ends);
    for (std::size_t index = 0; edge != nullptr && index < spellings(EdgeType{}).size(); ++index) {
        const auto type = static_cast<EdgeType>(index);
        const auto refusal = whyNotEdgeType(session.document.topology().find(ends.from)->kind(),
                                            session.document.topology().find(ends.to)->kind(), type);
        choices.push_back({edgeFormLabel(type), {}, type == edge->type, refusal ? qt(*refusal) : edgeFormHelp(type)});
        if (!refusal) {
            choices.back().pick = [&session, ends, type] {
                session.document.edit(Form::tr("Change edge type"),
                                      [&](Document& /*document*/, Graph& graph) { setEdgeType(graph, ends, type); });
            };
        }
    }
    return choices;
}

QString edgeAdvice(const Session& session, EdgeEnds ends) {
    const Node& from = *session.document.topology().find(ends.from);
    const Node& to = *session.document.topology().find(ends.to);
    if (const auto refusal = whyNotEdgeType(from.kind(), to.kind(), EdgeType::Programmatic)) {
        return qt(*refusal);
    }
    const SourceFacts* facts = session.document.usableFacts();
    const KernelFacts* producer = facts != nullptr ? facts->find(from.as<Kernel>()->function) : nullptr;
    const KernelFacts* consumer = facts != nullptr ? facts->find(to.as<Kernel>()->function) : nullptr;
    const EdgeType type = session.document.graph().find(ends)->type;
    QStringList sentences;
    if (type == EdgeType::Default && knownWait(*to.as<Kernel>(), consumer).value_or(false)) {
        sentences << Form::tr("%1 has a wait, so a programmatic edge could start it early.").arg(qt(to.name));
    }
    if (type == EdgeType::Programmatic && producer != nullptr && !producer->isMachineCode && !producer->triggers) {
        sentences << Form::tr("%1 never calls the trigger, so %2 starts only as its blocks exit.")
                         .arg(qt(from.name), qt(to.name));
    }
    if (isProgrammatic(type)) {
        sentences << Form::tr("Accesses that %1 places before its wait are not checked.").arg(qt(to.name));
    }
    if (isProgrammatic(type) && session.trace.runIsLive() && session.trace.run() &&
        !session.trace.run()->device.overlapsProgrammaticEdges()) {
        sentences << Form::tr("This GPU is older than Hopper, so the edge runs as a default edge.");
    }
    return sentences.join(' ');
}

} // namespace

void addEdgeRows(Form& form, Session& session, EdgeEnds ends) {
    const bool isEditable = !session.document.isReadOnly();
    const auto type = [&session, ends] { return session.document.graph().find(ends)->type; };
    const auto titleOf = [&session](NodeId id) { return cardTitle(*session.document.topology().find(id), session); };
    addTitle(form, session, themedIcon("dot"), always(Form::tr("edge")),
             [titleOf, ends] { return titleOf(ends.from) + " → " + titleOf(ends.to); });
    if (isEditable) {
        form.addChoice({"edgeType", Form::tr("Type"), Form::tr("When the target may start.")},
                       [&session, ends] { return edgeFormChoices(session, ends); });
        form.addNote("edgeHelp", [type] { return edgeFormHelp(type()); });
        form.addNote("edgeAdvice", [&session, ends] { return edgeAdvice(session, ends); });
    } else if (observedGraphOf(session)->edges == EdgeKnowledge::EndsAndTypes) {
        form.addNote("edgeHelp", [type] { return edgeFormLabel(type()) + ": " + edgeFormHelp(type()); });
    } else {
        form.addNote(
            "edgeHelp",
            always(Form::tr("A dump does not say whether an edge is a default or a programmatic (PDL) edge.")));
    }
    addFindings(form, session, [ends](const Finding& finding) {
        return finding.edge == ends || (!finding.edge && std::ranges::count(finding.nodes, ends.from) > 0 &&
                                        std::ranges::count(finding.nodes, ends.to) > 0);
    });
    addMeasuredEdge(form, session, ends);
    if (isEditable) {
        form.addHeading(Form::tr("Other edge types"));
        for (std::size_t index = 0; index < spellings(EdgeType{}).size(); ++index) {
            form.addNote("otherForm", [type, other = static_cast<EdgeType>(index)] {
                return type() == other ? QString() : edgeFormLabel(other) + ":\n" + edgeFormHelp(other);
            });
        }
    }
}

} // namespace heddle::ui
