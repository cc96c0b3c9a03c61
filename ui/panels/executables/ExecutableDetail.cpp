#include "ui/panels/executables/ExecutableDetail.h"

#include "engine/analysis/Compare.h"
#include "ui/inspector/OperationForm.h"
#include "ui/widgets/Boxes.h"
#include "ui/widgets/Text.h"
#include "ui/widgets/Widgets.h"

#include <QCheckBox>
#include <QComboBox>
#include <QHeaderView>
#include <QScrollArea>
#include <QTreeView>

#include <set>

namespace heddle::ui {
namespace {

constexpr int overrideColumnWidth = 320;
constexpr std::size_t reasonsInToolTip = 12;

bool canBeSet(Kind kind) {
    constexpr std::array kinds{Kind::Kernel, Kind::Memcpy,      Kind::Memset,
                               Kind::Host,   Kind::EventRecord, Kind::EventWait};
    return std::ranges::count(kinds, kind) != 0;
}

} // namespace

ExecutableDetail::ExecutableDetail(Session& session, Runner& runner, QWidget* parent)
    : QWidget(parent),
      m_session(session),
      m_runner(runner),
      m_model(session, runner),
      m_follows(new QCheckBox(tr("Follow the editor"))),
      m_source(new QComboBox),
      m_update(makeButton(tr("Update from"), "executableUpdate")),
      m_method(new ElidedLabel(TextStyle::Small, Role::Dim)),
      m_nodes(new QTreeView),
      m_nodeTitle(new ElidedLabel(TextStyle::Strong)),
      m_revert(makeButton(tr("Revert"), "executableRevert", Role::Link)),
      m_hint(makeLabel({}, TextStyle::Small, Role::Dim)),
      m_formArea(new QScrollArea),
      m_form(new OperationForm(OperationForm::Reach::OperationOnly)) {
    rowLayout(this, {}, 0, {{makeNodesColumn(), 1}, makeDivider(Qt::Vertical), makeOverrideColumn()});

    connect(m_follows, &QCheckBox::clicked, this,
            [this](bool follows) { change([&](Executable& executable) { executable.followsEditor = follows; }); });
    connect(m_source, &QComboBox::activated, this, &ExecutableDetail::showPlannedMethod);
    connect(m_update, &QPushButton::clicked, this, [this] { change([&](Executable& each) { each = updated(); }); });
    connect(m_form, &OperationForm::edited, this, &ExecutableDetail::overrideNode);
    connect(m_revert, &QPushButton::clicked, this, [this] {
        change([&](Executable& executable) {
            executable.overrides.erase(m_node);
            executable.disabled.erase(m_node);
        });
    });
    connect(m_nodes->selectionModel(), &QItemSelectionModel::currentRowChanged, this, [this](const QModelIndex& index) {
        if (index.isValid() && m_model.nodeAt(index.row()).name != m_node) {
            m_node = m_model.nodeAt(index.row()).name;
            showNode();
            const Node* shown = m_session.document.graph().find(m_node);
            m_session.selection.reveal({shown ? std::set{shown->id} : std::set<NodeId>{}});
        }
    });
    connect(&session.selection, &SelectionState::changed, this, &ExecutableDetail::followSelection);
}

QLayout* ExecutableDetail::makeNodesColumn() {
    identify(m_follows, "executableFollows", m_follows->text());
    m_follows->setToolTip(tr("Each Run first updates the executable graph from the graph on show."));
    identify(m_source, "executableSource", tr("Graph to update from"));
    m_source->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    m_source->setMinimumContentsLength(10);
    identify(m_method, "executableMethod", tr("Planned update method"));
    identify(m_nodes, "executableNodes", tr("Nodes of the executable graph"));
    keepCellsOnOneLine(m_nodes);
    m_nodes->setModel(&m_model);
    m_nodes->setRootIsDecorated(false);
    m_nodes->setUniformRowHeights(true);
    m_nodes->setColumnWidth(ExecutableNodes::NodeColumn, 180);

    auto* bar = new QHBoxLayout;
    bar->addWidget(m_follows);
    bar->addSpacing(spacing::normal);
    fillBox(bar, {m_update, m_source, Spring{}});
    auto* column = columnLayout(nullptr, {spacing::margin, spacing::normal, spacing::margin, 0}, spacing::tight);
    bar->setSpacing(spacing::normal);
    fillBox(column, {bar, m_method, {m_nodes, 1}});
    return column;
}

QWidget* ExecutableDetail::makeOverrideColumn() {
    identify(m_form, "executableOverride", tr("The node's parameters in this executable graph"));
    m_hint->setWordWrap(true);
    m_hint->setAlignment(Qt::AlignTop);
    auto* formOwner = new QWidget;
    columnLayout(formOwner, {0, 0, spacing::tight, spacing::normal}, defaultGap, {m_form, Spring{}});
    m_formArea->setWidget(formOwner);
    m_formArea->setWidgetResizable(true);
    m_formArea->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);

    auto* title = new QHBoxLayout;
    fillBox(title, {{m_nodeTitle, 1}, m_revert});
    m_nodeTitle->setMinimumHeight(spacing::rowHeight);
    auto* widget = new QWidget;
    widget->setFixedWidth(overrideColumnWidth);
    columnLayout(widget, {spacing::margin, spacing::normal, spacing::normal, 0}, defaultGap,
                 {title, {m_hint, 1}, {m_formArea, 1}});
    return widget;
}

void ExecutableDetail::change(const std::function<void(Executable&)>& apply) {
    if (auto executable = upcomingExecutable(m_session, m_runner)) {
        apply(*executable);
        m_runner.executables().change(std::move(*executable));
    }
}

Executable ExecutableDetail::updated() const {
    Executable executable = *m_runner.executables().current();
    const Graph* source = m_session.document.get().find(GraphName(utf8(m_source->currentText())));
    takeGraph(executable, m_session.document.get(), source ? *source : m_session.document.graph());
    // The next Run would otherwise undo this update.
    executable.followsEditor = executable.followsEditor && executable.graph().name == m_session.document.graph().name;
    return executable;
}

void ExecutableDetail::refresh() {
    const Executable executable = *upcomingExecutable(m_session, m_runner);
    m_follows->setChecked(executable.followsEditor);
    m_model.show(executable);
    listGraphs();
    showPlannedMethod();
    followSelection();
    showNode();
}

void ExecutableDetail::listGraphs() {
    const Executable& executable = *m_runner.executables().current();
    const bool isAnother = std::exchange(m_shown, executable.id) != executable.id;
    const QString chosen = isAnother ? qt(executable.graph().name) : m_source->currentText();
    m_source->clear();
    for (const Graph& graph : m_session.document.get().graphs) {
        m_source->addItem(qt(graph.name));
    }
    m_source->setCurrentIndex(std::max(m_source->findText(chosen), 0));
}

void ExecutableDetail::showPlannedMethod() {
    const Executable* current = m_runner.executables().current();
    if (!current) {
        return;
    }
    const Executable next = updated();
    const Plan plan = planUpdate({current->version, Topology(effectiveGraph(*current))},
                                 {next.version, Topology(effectiveGraph(next))});
    QStringList reasons{qt(meaningOf(plan.method))};
    for (const Reason& reason : std::span(plan.reasons).first(std::min(plan.reasons.size(), reasonsInToolTip))) {
        reasons << qt(reason.message);
    }
    m_method->setText(tr("Update method: %1. %2").arg(qt(methodName(plan.method)), reasons.value(1, reasons.front())));
    m_method->setToolTip(plainToolTip(reasons.join('\n')));
}

void ExecutableDetail::followSelection() {
    const auto& selected = m_session.selection.get().nodes;
    const Node* node = selected.size() == 1 ? m_session.document.topology().find(*selected.begin()) : nullptr;
    if (isVisible() && node && node->name != m_node && m_model.rowOf(node->name)) {
        m_node = node->name;
        showNode();
    }
}

void ExecutableDetail::showNode() {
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

void ExecutableDetail::overrideNode(const OperationEdit& edit) {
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

} // namespace heddle::ui
