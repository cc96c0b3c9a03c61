#include "ui/inspector/Page.h"

#include "engine/model/Edits.h"
#include "engine/model/Repeats.h"
#include "engine/rules/Fixes.h"
#include "ui/canvas/Wording.h"
#include "ui/inspector/OperationForm.h"
#include "ui/model/Observed.h"
#include "ui/widgets/Boxes.h"
#include "ui/widgets/Help.h"
#include "ui/widgets/Icons.h"
#include "ui/widgets/Text.h"
#include "ui/widgets/Widgets.h"

#include <algorithm>

namespace heddle::ui {
namespace {

/// Each row reads every node at each refresh.
constexpr std::size_t maxEditedTogether = 256;

void applyOperationEdits(Session& session, std::span<const NodeId> ids, std::span<const OperationEdit> edits) {
    std::size_t lost = 0;
    session.document.editOwnCode(edits.front().label, [&](Document& document, Graph& graph) {
        for (const OperationEdit& edit : edits) {
            const NodeId id = ids[edit.peer];
            const std::size_t before = graph.nodes.size();
            const Node* old = graph.find(id);
            const bool becomesLoop = old != nullptr && !isLoop(old->operation) && isLoop(edit.operation);
            edit.extend(document);
            setOperation(graph, id, edit.operation);
            lost += before - graph.nodes.size();
            if (becomesLoop) {
                makeLoopRunAndEnd(document, graph, id);
            }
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

const Node& drawnNode(const DocumentState& document, NodeId id) {
    return *document.topology().find(originalOf(*document.topology().find(id)));
}

const Graph* graphIfConditional(const DocumentState& document) {
    return document.topology().contains(Kind::Conditional) ? &document.graph() : nullptr;
}

QString repeatNote(const DocumentState& document, NodeId id) {
    const std::optional<CopyOf>& copy = document.topology().find(id)->copyOf;
    if (!copy) {
        return {};
    }
    const Group* group = groupOf(document.graph(), id);
    const QString whole =
        group != nullptr && !group->title.empty() ? qt(group->title) : qt(drawnNode(document, id).name);
    const QString index =
        group != nullptr && group->repeat ? QString(" (%1 = %2)").arg(qt(group->repeat->index)).arg(copy->repeat) : "";
    return Form::tr("Repeat %1 of %2%3. Edits apply to every repeat. A formula shows its result for the first.")
        .arg(QString::number(copy->repeat + 1), whole, index);
}

void addOperationForm(Form& form, Session& session, const ShownNode& id) {
    form.addNote("repeatNote", [&session, id] { return repeatNote(session.document, *id); })
        ->setContentsMargins(0, 0, 0, spacing::tight);
    auto* fields = new OperationForm(OperationForm::Reach::Document);
    QObject::connect(fields, &OperationForm::edited, &session, [&session, id](const OperationEdit& edit) {
        applyOperationEdits(session, std::array{drawnNode(session.document, *id).id}, {&edit, 1});
    });
    form.addWidget(fields, [fields, &document = session.document, id] {
        fields->display(drawnNode(document, *id).operation, document.get(), document.usableFacts(),
                        graphIfConditional(document));
    });
}

/// The selected nodes, with originals in the place of later repeats. Empty unless they are of one kind.
std::vector<NodeId> selectedOfOneKind(const Session& session) {
    std::set<NodeId> drawn;
    std::set<Kind> kinds;
    for (const NodeId id : session.selection.get().nodes) {
        const Node& node = drawnNode(session.document, id);
        drawn.insert(node.id);
        kinds.insert(node.kind());
    }
    return kinds.size() == 1 ? std::vector(drawn.begin(), drawn.end()) : std::vector<NodeId>();
}

void addSharedFields(Form& form, Session& session) {
    form.addNote("sharedNote", [&session] {
        return selectedOfOneKind(session).size() > maxEditedTogether
                   ? Form::tr("Select up to %1 nodes to edit them together.").arg(maxEditedTogether)
                   : QString();
    });
    auto* fields = new OperationForm(OperationForm::Reach::Document);
    const auto shown = std::make_shared<std::vector<NodeId>>();
    QObject::connect(fields, &OperationForm::editedTogether, &session,
                     [&session, shown](const std::vector<OperationEdit>& edits) {
                         applyOperationEdits(session, std::vector(*shown), edits);
                     });
    auto* holder = widgetWith(columnLayout(nullptr, {}, 0, {fields}));
    form.addWidget(holder, [fields, shown, &session] {
        if (const std::vector<NodeId> ids = selectedOfOneKind(session); std::exchange(*shown, ids) != ids) {
            abandonTyping(*fields);
        }
        const bool isEditable = !shown->empty() && shown->size() <= maxEditedTogether;
        if (isEditable) {
            const DocumentState& document = session.document;
            std::vector<Operation> operations;
            std::ranges::transform(*shown, std::back_inserter(operations),
                                   [&](NodeId id) { return document.topology().find(id)->operation; });
            fields->displayTogether(std::move(operations), document.get(), document.usableFacts(),
                                    graphIfConditional(document));
        }
        fields->setVisible(isEditable);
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
    if (!session.document.isReadOnly()) {
        addSharedFields(form, session);
    }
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
