#pragma once

#include "ui/inspector/Form.h"
#include "ui/model/Runner.h"

namespace heddle::ui {

template <class T>
struct Binding;

/// The node that a page shows. Its owner may turn the page to another node of the same kind.
using ShownNode = std::shared_ptr<const NodeId>;

/// Rows that show one selection. `refresh` must be called only while what they show exists.
void addNodeRows(Form& form, Session& session, const Runner* runner, const ShownNode& id);
void addEdgeRows(Form& form, Session& session, EdgeEnds ends);
void addBufferRows(Form& form, Session& session, const BufferName& name);
void addGroupRows(Form& form, Session& session);
void addGraphRows(Form& form, Session& session);
/// In a trace, where nothing can be edited.
void addObservedNodeRows(Form& form, Session& session, NodeId id);
void addObservedEdgeRows(Form& form, Session& session, EdgeEnds ends);
/// Opens a body of a child or conditional node.
void addBodyRow(Form& form, Session& session, const ShownNode& id);

/// An icon, a name and the sort of thing it is. With `rename` the name can be edited; it throws Error to refuse.
void addTitle(Form& form, const QIcon& icon, const QString& sort, const TextField::Read& name,
              const TextField::Apply& rename = {});

/// As DocumentState::edit, but an Error comes back to the caller, to be shown beside the editor that caused it.
void editOrThrow(Session& session, const QString& label, const DocumentChange& change);

struct Figure {
    QString label;
    QString value;
    QString help;

    bool operator==(const Figure&) const = default;
};
/// A heading over a table of labels and values, all hidden while the table is empty.
void addFigures(Form& form, const QString& objectName, std::function<QString()> heading,
                std::function<std::vector<Figure>()> figures);

/// A path, typed or browsed for. The file that a buffer starts from also gives it its shape.
void addBufferFileRow(Form& form, const Form::Row& row, const Session& session, const Binding<Buffer>& buffer,
                      std::string Buffer::* member);
/// For a kernel node, on the runner's GPU, else on the run's, else on an H100. `runner` may be null.
void addOccupancy(Form& form, const Session& session, const Runner* runner, const ShownNode& id);

void addMeasuredNode(Form& form, Session& session, const ShownNode& id);
void addMeasuredEdge(Form& form, Session& session, EdgeEnds ends);
void addMeasuredGroup(Form& form, Session& session);
void addMeasuredGraph(Form& form, Session& session);

/// For figures that take a pass over the shown launch and its edges. They are empty where either is missing.
std::function<std::vector<Figure>()> oncePerLaunch(const Session& session,
                                                   std::function<std::vector<Figure>()> figures);
void addWhatIfFaster(Form& form, Session& session, const ShownNode& id);
void addWhatIfGone(Form& form, Session& session, EdgeEnds ends);

/// A brief card stands apart from its node: it leads there, and leaves the reason to its tooltip.
enum class FindingCard : std::uint8_t { Whole, Brief };
QWidget* makeFindingCard(Session& session, const Finding& finding, FindingCard form = FindingCard::Whole);
/// The findings that `concerns` accepts, each with its fix.
void addFindings(Form& form, Session& session, std::function<bool(const Finding&)> concerns);

} // namespace heddle::ui
