#include "ui/canvas/RepeatDialog.h"

#include "engine/model/Edits.h"
#include "engine/model/Repeats.h"
#include "ui/canvas/GroupCommands.h"
#include "ui/canvas/Originals.h"
#include "ui/widgets/Boxes.h"
#include "ui/widgets/Icons.h"
#include "ui/widgets/Text.h"
#include "ui/widgets/TextSize.h"
#include "ui/widgets/Widgets.h"

#include <QComboBox>
#include <QDialog>
#include <QFormLayout>
#include <QLineEdit>
#include <QSpinBox>

namespace heddle::ui {

namespace {

/// One edge from an earlier repeat.
class BackEdgeRow : public QWidget {
public:
    BackEdgeRow(const std::vector<const Node*>& nodes, const RepeatEdge& edge) : m_edge(edge) {
        for (QComboBox* box : {m_from, m_to}) {
            for (const Node* node : nodes) {
                box->addItem(kindIcon(node->kind()), oneLine(qt(node->name)), node->id.value);
            }
            box->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
        }
        m_from->setCurrentIndex(m_from->findData(edge.edge.from.value));
        m_to->setCurrentIndex(m_to->findData(edge.edge.to.value));
        m_back->setRange(1, 1'000'000);
        m_back->setValue(static_cast<int>(std::min<std::uint64_t>(edge.back, m_back->maximum())));
        m_back->setFixedWidth(forText(64));
        QPushButton* remove = makeButton(
            {}, "repeat.removeEdge", Role::Flat,
            [this] {
                setEnabled(false);
                hide();
                deleteLater();
            },
            tr("Remove this edge"));
        remove->setAccessibleName(tr("Remove this edge"));
        remove->setIcon(themedIcon("close"));
        remove->setAutoDefault(false);
        const auto word = [](const QString& text) { return makeLabel(text, TextStyle::Body, Role::Dim); };
        rowLayout(this, {}, spacing::normal,
                  {{m_to, 1}, word(tr("waits for")), {m_from, 1}, word(tr("from")), m_back, word(tr("back")), remove});
    }

    /// It keeps its type while it joins the same nodes.
    RepeatEdge edge() const {
        const EdgeEnds ends{NodeId{m_from->currentData().toUInt()}, NodeId{m_to->currentData().toUInt()}};
        return {ends == m_edge.edge.ends() ? m_edge.edge : Edge{ends.from, ends.to},
                static_cast<std::uint64_t>(m_back->value())};
    }

private:
    RepeatEdge m_edge;
    QComboBox* m_from = identify(new QComboBox, "repeat.from", tr("Node of the earlier repeat"));
    QComboBox* m_to = identify(new QComboBox, "repeat.to", tr("Node that waits"));
    QSpinBox* m_back = identify(new QSpinBox, "repeat.back", tr("Repeats back"));
};

class RepeatDialog : public QDialog {
public:
    RepeatDialog(Session& session, const Group& group, QWidget* parent)
        : QDialog(parent), m_session(session), m_nodes(group.nodes.begin(), group.nodes.end()) {
        identify(this, "repeatDialog", tr("Repeat"));
        setWindowTitle(accessibleName());
        setAttribute(Qt::WA_DeleteOnClose);
        for (const NodeIndex index : m_topology->order()) {
            if (m_nodes.contains(m_topology->node(index).id)) {
                m_members.push_back(&m_topology->node(index));
            }
        }
        arrange();
        fill(group.title, group.repeat.value_or(Repeat{.index = freeIndexName()}));
    }

private:
    void arrange() {
        m_order->addItems(
            {tr("Side by side: only edges order the repeats"), tr("Chained: each waits for the one before")});
        m_count->setPlaceholderText(tr("A number, or a formula over the constants"));
        m_problem->setObjectName("repeat.problem");
        m_problem->hide();
        auto* fields = new QFormLayout;
        fields->setHorizontalSpacing(spacing::margin);
        fields->setVerticalSpacing(spacing::normal);
        for (QWidget* field : std::initializer_list<QWidget*>{m_title, m_count, m_index, m_order}) {
            fields->addRow(makeLabel(field->accessibleName(), TextStyle::Body, Role::Dim), field);
        }
        QPushButton* add = makeButton(tr("Add an edge"), "repeat.addEdge", Role::Link,
                                      [this] { addRow({{m_members.back()->id, m_members.front()->id}}); });
        QPushButton* cancel = makeButton(tr("Cancel"), "repeat.cancel", Role::Plain, [this] { reject(); });
        QPushButton* apply = makeButton(tr("Repeat"), "repeat.accept", Role::Primary, [this] { commit(); });
        add->setAutoDefault(false);
        apply->setDefault(true);
        columnLayout(
            this, {20, spacing::margin, 20, spacing::margin}, 12,
            {makeLabel(tr("Repeat %1").arg(qt(counted(m_nodes.size(), "node"))), TextStyle::Title),
             makeWrappedLabel(
                 tr("The index counts from 0. Use it in the nodes' formulas, as in an offset of i * CHUNK.")),
             fields,
             rowLayout(nullptr, {}, spacing::normal, {makeHeading(tr("Edges from earlier repeats")), Spring{1}, add}),
             m_rows, m_problem, Spring{1}, rowLayout(nullptr, {}, spacing::normal, {Spring{1}, cancel, apply})});
        setMinimumWidth(forText(560));
    }

    void fill(const std::string& title, const Repeat& repeat) {
        const auto formula = repeat.formulas.find("count");
        m_title->setText(qt(title));
        m_count->setText(formula != repeat.formulas.end() ? qt(formula->second.text) : QString::number(repeat.count));
        m_index->setText(qt(repeat.index));
        m_order->setCurrentIndex(repeat.isChained ? 1 : 0);
        std::ranges::for_each(repeat.edges, [this](const RepeatEdge& edge) { addRow(edge); });
        m_count->selectAll();
        m_count->setFocus();
    }

    std::string freeIndexName() const {
        const Document& document = m_session.document.get();
        return uniqueName("i", [&](const std::string& name) {
            return document.find(BufferName(name)) != nullptr ||
                   std::ranges::count(document.constants, name, &Constant::name) > 0;
        });
    }

    void addRow(const RepeatEdge& edge) { m_rows->addWidget(new BackEdgeRow(m_members, edge)); }

    Repeat chosenRepeat(const Document& document) const {
        Repeat repeat{.index = utf8(m_index->text().trimmed()), .isChained = m_order->currentIndex() == 1};
        const std::string text = utf8(m_count->text().trimmed());
        const Number count = evaluateFormula(text, evaluateConstants(document.constants));
        repeat.count = encodeElement(count, ElementType::U64).value_or(0);
        if (repeat.count == 0) {
            throw Error(fmt::format("The count comes to {}, and must be a whole number from 1.", toText(count)));
        }
        if (!parseNumber(text)) {
            repeat.formulas["count"] = {text, Number::natural(repeat.count)};
        }
        for (int row = 0; row < m_rows->count(); ++row) {
            if (const auto* shown = static_cast<BackEdgeRow*>(m_rows->itemAt(row)->widget()); shown->isEnabled()) {
                repeat.edges.push_back(shown->edge());
            }
        }
        return repeat;
    }

    /// A refusal shows in the dialog, so that nothing typed is lost.
    void commit() try {
        Document edited = m_session.document.get();
        Graph& graph = edited.graphs[m_session.document.graphIndex()];
        const std::size_t group = gatherIntoGroup(graph, m_nodes);
        if (const QString title = m_title->text().trimmed(); !title.isEmpty()) {
            graph.groups[group].title = utf8(title);
        }
        setRepeat(graph, group, chosenRepeat(edited));
        resolve(edited);
        m_session.document.edit(tr("Repeat"), [&](Document& /*document*/, Graph& shown) { shown = graph; });
        accept();
    } catch (const Error& error) {
        showOrHideText(m_problem, qt(error.what()));
    }

    Session& m_session;
    std::set<NodeId> m_nodes;
    /// It holds the members.
    std::shared_ptr<const Topology> m_topology = m_session.document.sharedTopology();
    std::vector<const Node*> m_members;
    QLineEdit* m_title = identify(new QLineEdit, "repeat.title", tr("Title"));
    QLineEdit* m_count = identify(new QLineEdit, "repeat.count", tr("Count"));
    QLineEdit* m_index = identify(new QLineEdit, "repeat.index", tr("Index"));
    QComboBox* m_order = identify(new QComboBox, "repeat.order", tr("Order"));
    QVBoxLayout* m_rows = columnLayout(nullptr, {}, spacing::normal);
    QLabel* m_problem = makeWrappedLabel({}, TextStyle::Body, Role::Fault);
};

} // namespace

void askRepeat(Session& session, QWidget* parent) try {
    Graph graph = session.document.graph();
    const auto held = isRepeatSelected(session) ? groupAtSelection(session) : std::nullopt;
    const std::size_t group = held ? *held : gatherIntoGroup(graph, selectedOriginals(session));
    (new RepeatDialog(session, graph.groups[group], parent))->open();
} catch (const Error& error) {
    emit session.messages.problem(qt(error.what()));
}

} // namespace heddle::ui
