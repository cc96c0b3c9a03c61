#pragma once

#include "ui/inspector/Form.h"
#include "ui/model/Runner.h"

namespace heddle::ui {

/// The node that a page shows. Its owner may turn the page to another node of the same kind.
using ShownNode = std::shared_ptr<const NodeId>;

/// Rows that show one selection. `refresh` must be called only while what they show exists.
void addNodeRows(Form& form, Session& session, const Runner* runner, const ShownNode& id);
void addEdgeRows(Form& form, Session& session, EdgeEnds ends);
void addBufferRows(Form& form, Session& session, const BufferName& name);
void addGroupRows(Form& form, Session& session);
void addGraphRows(Form& form, Session& session);

inline TextField::Read always(const QString& text) {
    return [text] { return text; };
}
inline QString yesOrNo(bool answer) {
    return answer ? Form::tr("yes") : Form::tr("no");
}

/// An icon, a name and the sort of thing it is. With `rename` the name can be edited, if the document can; it throws
/// Error to refuse.
void addTitle(Form& form, const Session& session, const QIcon& icon, const TextField::Read& sort,
              const TextField::Read& name, const TextField::Apply& rename = {});

/// As DocumentState::edit, but an Error comes back to the caller, to be shown beside the editor that caused it.
void editOrThrow(Session& session, const QString& label, const DocumentChange& change);

struct Figure {
    QString label;
    QString value;
    QString help;

    bool operator==(const Figure&) const = default;
};
using Figures = std::vector<Figure>;
/// A heading, which may be empty, over a table of labels and values. All is hidden while the table is empty.
void addFigures(Form& form, const QString& objectName, TextField::Read heading, std::function<Figures()> figures);

/// For a node of a program: the fields that its file tells, and what the file says beyond them.
void addKnownFields(Form& form, const Session& session, const ShownNode& id);
void addKnownDetails(Form& form, const Session& session, const ShownNode& id);
/// Its stack and its tensors. Each row selects the nodes that share it.
void addSourceRows(Form& form, Session& session, const ShownNode& id);
/// For a kernel node, on the GPU that ran the program, else on the runner's, the run's or an H100. `runner` may be
/// null.
void addOccupancy(Form& form, const Session& session, const Runner* runner, const ShownNode& id);

/// The times of the run on show. Those of a node and an edge end with an estimate of what a change would save.
void addMeasuredNode(Form& form, Session& session, const ShownNode& id);
void addMeasuredEdge(Form& form, Session& session, EdgeEnds ends);
void addMeasuredGroup(Form& form, Session& session);
void addMeasuredGraph(Form& form, Session& session);

/// A brief card stands apart from its node: it leads there, and leaves the reason to its tooltip.
enum class FindingCard : std::uint8_t { Whole, Brief };
QWidget* makeFindingCard(Session& session, const Finding& finding, FindingCard form = FindingCard::Whole);
/// The findings that `concerns` accepts, each with its fix.
void addFindings(Form& form, Session& session, std::function<bool(const Finding&)> concerns);

} // namespace heddle::ui
