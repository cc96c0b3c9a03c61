#include "ui/panels/executables/ExecutableDetail.h"

#include "engine/analysis/Compare.h"
#include "ui/inspector/OperationForm.h"
#include "ui/panels/executables/ExecutableNodes.h"
#include "ui/widgets/Boxes.h"
#include "ui/widgets/FlowLayout.h"
#include "ui/widgets/LazyPanel.h"
#include "ui/widgets/Panes.h"
#include "ui/widgets/Text.h"
#include "ui/widgets/TextSize.h"
#include "ui/widgets/Widgets.h"

#include <QCheckBox>
#include <QComboBox>
#include <QScrollArea>
#include <QTreeView>

#include <set>

namespace heddle::ui {
namespace {

constexpr std::size_t reasonsInToolTip = 12;

bool canBeSet(Kind kind) {
    constexpr std::array kinds{Kind::Kernel, Kind::Memcpy,      Kind::Memset,
                               Kind::Host,   Kind::EventRecord, Kind::EventWait};
    return std::ranges::count(kinds, kind) != 0;
}

class ExecutableDetail : public LazyPanel {
public:
    ExecutableDetail(Session& session, Runner& runner) : m_session(session), m_runner(runner) {
        rowLayout(this, {}, 0, {new Panes{{widgetWith(makeNodesColumn()), 300, 1}, {makeOverrideColumn(), 280}}});

        connect(&session.document, &DocumentState::changed, this, &LazyPanel::invalidate);
        connect(&runner.executables(), &ExecutableList::changed, this, &LazyPanel::invalidate);
        connect(m_source, &QComboBox::activated, this, &ExecutableDetail::showPlannedMethod);
        connect(m_form, &OperationForm::edited, this, &ExecutableDetail::overrideNode);
        connect(m_nodes->selectionModel(), &QItemSelectionModel::currentRowChanged, this,
                [this](const QModelIndex& index) {
                    if (index.isValid() && m_model.nodeAt(index.row()).name != m_node) {
                        m_node = m_model.nodeAt(index.row()).name;
                        showNode();
                        const Node* shown = m_session.document.graph().find(m_node);
                        m_session.selection.reveal({shown ? std::set{shown->id} : std::set<NodeId>{}});
                    }
                });
        connect(&session.selection, &SelectionState::changed, this, &ExecutableDetail::followSelection);
    }

private:
    QLayout* makeNodesColumn() {
        m_source->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
        m_source->setMinimumContentsLength(10);
        keepCellsOnOneLine(m_nodes);
        m_nodes->setModel(&m_model);
        m_nodes->setRootIsDecorated(false);
        m_nodes->setUniformRowHeights(true);
        m_nodes->setColumnWidth(ExecutableNodes::NodeColumn, forText(150));

        auto* update = makeButton(tr("Update from"), "executableUpdate", Role::Plain,
                                  [this] { change([&](Executable& each) { each = updated(); }); });
        auto* bar = flowLayout(nullptr, {}, spacing::margin,
                               {m_follows, rowLayout(nullptr, {}, spacing::tight, {update, m_source})});
        return columnLayout(nullptr, {spacing::margin, spacing::normal, spacing::margin, 0}, spacing::tight,
                            {bar, m_method, {m_nodes, 1}});
    }

    QWidget* makeOverrideColumn() {
        identify(m_form, "executableOverride", tr("The node's parameters in this executable graph"));
        m_hint->setAlignment(Qt::AlignTop);
        m_nodeTitle->setMinimumHeight(spacing::rowHeight);
        auto* title = rowLayout(nullptr, {}, defaultGap, {{m_nodeTitle, 1}, m_revert});
        return widgetWith(columnLayout(nullptr, {spacing::margin, spacing::normal, spacing::normal, 0}, defaultGap,
                                       {title, {m_hint, 1}, {m_formArea, 1}}));
    }

    void revertNode() {
        change([&](Executable& executable) {
            executable.overrides.erase(m_node);
            executable.disabled.erase(m_node);
        });
    }

    /// Does nothing without a current executable.
    void change(const std::function<void(Executable&)>& apply) {
        if (auto executable = upcomingExecutable(m_session, m_runner)) {
            apply(*executable);
            m_runner.executables().change(std::move(*executable));
        }
    }

    /// The current executable after taking the graph that is chosen to update from.
    Executable updated() const {
        Executable executable = *m_runner.executables().current();
        const Graph* source = m_session.document.get().find(GraphName(utf8(m_source->currentText())));
        takeGraph(executable, m_session.document.get(), source ? *source : m_session.document.graph());
        // The next Run would otherwise undo this update.
        executable.followsEditor =
            executable.followsEditor && executable.graph().name == m_session.document.graph().name;
        return executable;
    }

    void refresh() override {
        if (const auto executable = upcomingExecutable(m_session, m_runner)) {
            m_follows->setChecked(executable->followsEditor);
            m_model.show(*executable);
            listGraphs();
            showPlannedMethod();
            followSelection();
            showNode();
        }
    }

    void listGraphs() {
        const Executable& executable = *m_runner.executables().current();
        const bool isAnother = std::exchange(m_shown, executable.id) != executable.id;
        const QString chosen = isAnother ? qt(executable.graph().name) : m_source->currentText();
        m_source->clear();
        for (const Graph& graph : m_session.document.get().graphs) {
            m_source->addItem(qt(graph.name));
        }
        m_source->setCurrentIndex(std::max(m_source->findText(chosen), 0));
    }

    void showPlannedMethod() {
        const Executable* current = m_runner.executables().current();
        if (!current) {
            return;
        }
        const Plan plan = planUpdate(*current, updated());
        QStringList reasons{qt(meaningOf(plan.method))};
        for (const Reason& reason : std::span(plan.reasons).first(std::min(plan.reasons.size(), reasonsInToolTip))) {
            reasons << qt(reason.message);
        }
        m_method->setText(
            tr("Update method: %1. %2").arg(qt(methodName(plan.method)), reasons.value(1, reasons.front())));
        m_method->setToolTip(plainToolTip(reasons.join('\n')));
    }

    void followSelection() {
        const auto& selected = m_session.selection.get().nodes;
        const Node* node = selected.size() == 1 ? m_session.document.topology().find(*selected.begin()) : nullptr;
        if (isVisible() && node && node->name != m_node && m_model.rowOf(node->name)) {
            m_node = node->name;
            showNode();
        }
    }

    void showNode() {
        const auto executable = upcomingExecutable(m_session, m_runner);
        const Node* node = executable ? executable->graph().find(m_node) : nullptr;
        const bool settable = node && canBeSet(node->kind());
        m_nodeTitle->setText(node ? tr("%1 in %2 only").arg(oneLine(qt(m_node)), oneLine(qt(executable->name)))
                                  : tr("Override a node"));
        m_revert->setVisible(node && (executable->overrides.contains(m_node) || executable->disabled.contains(m_node)));
        m_hint->setText(node ? tr("The driver has no node update for this kind of node. Edit the graph instead.")
                             : tr("Pick a node to change it in this executable graph only. The graph and the other "
                                  "executable graphs stay as they are."));
        m_hint->setVisible(!settable);
        m_formArea->setVisible(settable);
        if (const auto row = m_model.rowOf(m_node); row && *row != m_nodes->currentIndex().row()) {
            m_nodes->setCurrentIndex(m_model.index(*row, ExecutableNodes::NodeColumn));
        }
        if (settable) {
            const auto overridden = executable->overrides.find(m_node);
            m_form->display(overridden == executable->overrides.end() ? node->operation : overridden->second,
                            executable->version, executable->version.currentFacts(), &executable->graph());
        }
    }

    void overrideNode(const OperationEdit& edit) {
        auto executable = upcomingExecutable(m_session, m_runner);
        if (!executable) {
            return;
        }
        if (const auto refusal = whyNotOverride(*executable, m_node, edit.operation)) {
            emit m_session.messages.problem(qt(*refusal));
        } else {
            executable->overrides[m_node] = edit.operation;
            if (executable->graph().find(m_node)->operation == edit.operation) {
                executable->overrides.erase(m_node);
            }
            m_runner.executables().change(std::move(*executable));
        }
        showNode();
    }

    Session& m_session;
    Runner& m_runner;
    ExecutableNodes m_model{m_session, m_runner};
    ExecutableId m_shown;
    NodeName m_node;
    QCheckBox* m_follows = makeCheckBox(
        tr("Follow the editor"), "executableFollows",
        [this](bool follows) { change([&](Executable& executable) { executable.followsEditor = follows; }); },
        tr("Each Run first updates the executable graph from the graph on show."));
    QComboBox* m_source = identify(new QComboBox, "executableSource", tr("Graph to update from"));
    QLabel* m_method =
        identify(new ElidedLabel(TextStyle::Small, Role::Dim), "executableMethod", tr("Planned update method"));
    QTreeView* m_nodes = identify(new QTreeView, "executableNodes", tr("Nodes of the executable graph"));
    QLabel* m_nodeTitle = new ElidedLabel(TextStyle::Strong);
    QPushButton* m_revert = makeButton(tr("Revert"), "executableRevert", Role::Link, [this] { revertNode(); });
    QLabel* m_hint = makeWrappedLabel();
    OperationForm* m_form = new OperationForm(OperationForm::Reach::OperationOnly);
    QScrollArea* m_formArea = makeScroller(
        widgetWith(columnLayout(nullptr, {0, 0, spacing::tight, spacing::normal}, defaultGap, {m_form, Spring{}})));
};

} // namespace

QWidget* makeExecutableDetail(Session& session, Runner& runner) {
    return new ExecutableDetail(session, runner);
}

} // namespace heddle::ui
