#include "ui/inspector/Page.h"

#include "engine/base/Error.h"
#include "ui/inspector/FieldEditors.h"
#include "ui/widgets/Icons.h"

namespace heddle::ui {
namespace {

void renameGraph(Document& document, Graph& graph, const GraphName& name) {
    if (name.text.empty()) {
        throw Error("A graph needs a name.");
    }
    if (name != graph.name && document.find(name) != nullptr) {
        throw Error(fmt::format("Another graph is already called {}.", name.text));
    }
    graph.name = name;
}

} // namespace

void addGraphRows(Form& form, Session& session) {
    addTitle(
        form, session, themedIcon("child"), always(Form::tr("graph")),
        [&session] { return qt(session.document.graph().name); },
        [&session](const QString& name) {
            editOrThrow(session, Form::tr("Rename graph"),
                        [&](Document& document, Graph& graph) { renameGraph(document, graph, GraphName(utf8(name))); });
        });
    form.addNote("hint", always(Form::tr("Select a node, an edge or a buffer to edit it here.")));
    form.addHeading(Form::tr("Instantiate with"));
    const auto setFlags = [&session](InstantiateFlags flags, const QString& label) {
        session.document.edit(Form::tr("Change %1").arg(label.toLower()),
                              [&](Document& /*document*/, Graph& graph) { graph.flags = flags; });
    };
    addFields(Binding<InstantiateFlags>{[&session] { return session.document.graph().flags; }, setFlags},
              [&](const Form::Row& row, const Binding<bool>& flag) { addEditor(form, row, flag); });
    addFindings(form, session, [](const Finding& finding) {
        return finding.nodes.empty() && !finding.buffer && finding.severity != Severity::Note;
    });
    addMeasuredGraph(form, session);
}

} // namespace heddle::ui
