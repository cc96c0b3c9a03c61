#include "ui/inspector/Page.h"

#include "engine/model/Edits.h"
#include "engine/rules/Fixes.h"
#include "ui/canvas/Wording.h"
#include "ui/inspector/OperationForm.h"
#include "ui/model/Observed.h"
#include "ui/widgets/Help.h"
#include "ui/widgets/Icons.h"
#include "ui/widgets/Text.h"
#include "ui/widgets/Widgets.h"

#include <algorithm>

namespace heddle::ui {
namespace {

void applyOperationEdit(Session& session, NodeId id, const OperationEdit& edit) {
    std::size_t lost = 0;
    session.document.edit(edit.label, [&](Document& document, Graph& graph) {
        const std::size_t before = graph.nodes.size();
        const Node* old = graph.find(id);
        const bool becomesLoop = old != nullptr && !isLoop(old->operation) && isLoop(edit.operation);
        edit.extend(document);
        setOperation(graph, id, edit.operation);
        lost = before - graph.nodes.size();
        if (becomesLoop) {
            makeLoopRunAndEnd(document, graph, id);
        }
    });
    if (lost > 0) {
        emit session.messages.problem(
            Form::tr("That removed a body with %1. Undo brings it back.").arg(qt(counted(lost, "node"))));
    }
}

void addBodyRow(Form& form, Session& session, const ShownNode& id) {
    const auto hasBodies = [&session, id] { return bodyCount(session.document.topology().find(*id)->operation) > 0; };
    form.addChoice({"openBody", Form::tr("Open"), Form::tr("Shows a body on the canvas."), {}, hasBodies},
                   [&session, id] {
                       std::vector<Choice> choices{{Form::tr("choose a body…"), {}, true}};
                       const Node* node = session.document.topology().find(*id);
                       for (std::uint32_t body = 0; node != nullptr && body < bodyCount(node->operation); ++body) {
                           const std::size_t members = session.document.topology().members({*id, body}).size();
                           choices.push_back({bodyLabel(node->operation, body) + " · " + qt(counted(members, "node")),
                                              [&session, id, body] { session.selection.showScope({*id, body}); }});
                       }
                       return choices;
                   });
}

void addOperationForm(Form& form, Session& session, const ShownNode& id) {
    auto* fields = new OperationForm(OperationForm::Reach::Document);
    QObject::connect(fields, &OperationForm::edited, &session,
                     [&session, id](const OperationEdit& edit) { applyOperationEdit(session, *id, edit); });
    form.addWidget(fields, [fields, &document = session.document, id] {
        fields->display(document.topology().find(*id)->operation, document.get(), document.usableFacts(),
                        document.topology().contains(Kind::Conditional) ? &document.graph() : nullptr);
    });
}

} // namespace

void addNodeRows(Form& form, Session& session, const Runner* runner, const ShownNode& id) {
    const auto node = [&session, id] { return session.document.topology().find(*id); };
    const Kind kind = node()->kind();
    const bool isReadOnly = session.document.isReadOnly();
    addTitle(
        form, session, kindIcon(kind), [=] { return isReadOnly ? qt(node()->name) : kindLabel(kind).toLower(); },
        [&session, node] {
            return node() == nullptr               ? QString()
                   : session.document.isReadOnly() ? cardTitle(*node(), session)
                                                   : qt(node()->name);
        },
        [&session, id](const QString& name) {
            editOrThrow(session, Form::tr("Rename node"),
                        [&](Document& /*document*/, Graph& graph) { renameNode(graph, *id, NodeName(utf8(name))); });
        });
    if (isReadOnly) {
        addKnownFields(form, session, id);
    } else {
        if (session.document.get().snapshot) {
            addSourceRows(form, session, id);
            form.addHeading(kindLabel(kind));
        }
        addOperationForm(form, session, id);
    }
    if (kind == Kind::Child || kind == Kind::Conditional) {
        addBodyRow(form, session, id);
    }
    form.addNote("kindNote", [&session, kind] {
        const ObservedGraph* graph = describedGraphOf(session).graph;
        return graph != nullptr && graph->hasSource() ? QString() : kindHelp(kind);
    });
    addFindings(form, session, [id](const Finding& finding) { return std::ranges::count(finding.nodes, *id) > 0; });
    if (isReadOnly) {
        addSourceRows(form, session, id);
    }
    addMeasuredNode(form, session, id);
    if (kind == Kind::Kernel) {
        addOccupancy(form, session, runner, id);
    }
    if (isReadOnly) {
        addKnownDetails(form, session, id);
    }
}

void addGroupRows(Form& form, Session& session) {
    addTitle(form, session, themedIcon("child"), always(Form::tr("selection")),
             [&session] { return countOf(session.selection.get().nodes.size(), "node"); });
    addFigures(form, "kinds", always(Form::tr("Kinds")), [&session] {
        std::map<Kind, std::size_t> counts;
        for (const NodeId id : session.selection.get().nodes) {
            ++counts[session.document.topology().find(id)->kind()];
        }
        Figures figures;
        figures.reserve(counts.size());
        for (const auto& [kind, count] : counts) {
            figures.push_back({kindLabel(kind), grouped(count)});
        }
        return figures;
    });
    addMeasuredGroup(form, session);
    addFindings(form, session, [&session](const Finding& finding) {
        return std::ranges::any_of(finding.nodes,
                                   [&](NodeId id) { return session.selection.get().nodes.contains(id); });
    });
}

} // namespace heddle::ui
