#include "ui/panels/executables/ExecutablesPanel.h"

#include "ui/canvas/GraphCommands.h"
#include "ui/panels/executables/ExecutableDetail.h"
#include "ui/widgets/Boxes.h"
#include "ui/widgets/Text.h"
#include "ui/widgets/Widgets.h"

#include <QHeaderView>
#include <QStackedWidget>
#include <QTreeWidget>

namespace heddle::ui {
namespace {

QWidget* makeListColumn(const QString& title, QTreeWidget* list, const QList<QPushButton*>& buttons, int width) {
    list->setColumnCount(2);
    list->setHeaderHidden(true);
    list->setRootIsDecorated(false);
    list->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    list->header()->setSectionResizeMode(QHeaderView::ResizeToContents);
    list->header()->setMaximumSectionSize(width / 2);
    auto* heading = rowLayout(nullptr, {spacing::normal, 0, spacing::normal, 0}, spacing::normal + spacing::tight);
    heading->addStrut(spacing::rowHeight);
    heading->addWidget(makeHeading(title), 1);
    for (QPushButton* button : buttons) {
        heading->addWidget(button);
    }
    auto* widget = new QWidget;
    widget->setFixedWidth(width);
    columnLayout(widget, {spacing::normal, spacing::normal, spacing::normal, 0}, spacing::tight, {heading, list});
    return widget;
}

/// Items are reused, since a click on one may be what led here.
void fillList(QTreeWidget* list, const std::vector<QStringList>& rows, int current) {
    const QSignalBlocker quiet(list);
    while (list->topLevelItemCount() > std::ssize(rows)) {
        delete list->takeTopLevelItem(list->topLevelItemCount() - 1);
    }
    for (int row = 0; row < std::ssize(rows); ++row) {
        QTreeWidgetItem* item = row < list->topLevelItemCount() ? list->topLevelItem(row) : new QTreeWidgetItem(list);
        for (const int column : {0, 1}) {
            item->setText(column, rows[row][column]);
            item->setToolTip(column, plainToolTip(rows[row].join(": ")));
        }
        item->setForeground(1, colours().dim);
    }
    list->setCurrentItem(list->topLevelItem(current));
}

QString executableState(const Executable& executable) {
    std::set<NodeName> changed = executable.disabled;
    for (const auto& [name, operation] : executable.overrides) {
        changed.insert(name);
    }
    const QString origin = executable.followsEditor ? "follows the editor" : "from " + qt(executable.graph().name);
    return changed.empty() ? origin : origin + " · " + qt(counted(changed.size(), "change"));
}

} // namespace

ExecutablesPanel::ExecutablesPanel(Session& session, Runner& runner, QWidget* parent)
    : LazyPanel(parent),
      m_session(session),
      m_runner(runner),
      m_graphs(new QTreeWidget),
      m_executables(new QTreeWidget),
      m_run(makeButton(tr("Run"), "executableRun", Role::Link)),
      m_destroy(makeButton(tr("Destroy"), "executableDestroy", Role::Link)),
      m_pages(new QStackedWidget),
      m_detail(new ExecutableDetail(session, runner)) {
    identify(this, "executablesPanel", tr("Executables"));
    identify(m_graphs, "definitionList", tr("Graphs"));
    identify(m_executables, "executableList", tr("Executables"));
    keepCellsOnOneLine(m_graphs);
    keepCellsOnOneLine(m_executables);
    auto* clone = makeButton(tr("Clone"), "definitionClone", Role::Link);
    clone->setToolTip(tr("Make an independent copy of the graph on show."));
    auto* add = makeButton(tr("Add"), "executableAdd", Role::Link);
    add->setToolTip(tr("Add an executable graph for the graph on show. Its first Run instantiates it."));
    m_pages->addWidget(
        new EmptyMessage(tr("No executable graph yet"),
                         tr("An executable graph (cudaGraphExec_t) is a graph (cudaGraph_t) that has been "
                            "instantiated. Run makes the first; add more to keep several versions side by side.")));
    m_pages->addWidget(m_detail);

    rowLayout(this, {}, 0,
              {makeListColumn(tr("Graphs"), m_graphs, {clone}, 190),
               makeDivider(Qt::Vertical),
               makeListColumn(tr("Executables"), m_executables, {add, m_run, m_destroy}, 270),
               makeDivider(Qt::Vertical),
               {m_pages, 1}});

    connect(clone, &QPushButton::clicked, this, [this] { cloneShownGraph(m_session.document); });
    connect(add, &QPushButton::clicked, &runner.executables(), &ExecutableList::add);
    connect(m_run, &QPushButton::clicked, &runner, &Runner::run);
    connect(m_destroy, &QPushButton::clicked, this,
            [this] { m_runner.executables().remove(m_runner.executables().currentId()); });
    connect(m_graphs, &QTreeWidget::currentItemChanged, this, [this](QTreeWidgetItem* item) {
        if (item) {
            m_session.document.showGraph(m_graphs->indexOfTopLevelItem(item));
        }
    });
    connect(m_executables, &QTreeWidget::currentItemChanged, this, [this](QTreeWidgetItem* item) {
        const int row = m_executables->indexOfTopLevelItem(item);
        if (row >= 0 && row < std::ssize(m_runner.executables().all())) {
            m_runner.executables().setCurrent(m_runner.executables().all()[row].id);
        }
    });
    connect(&session.document, &DocumentState::changed, this, &LazyPanel::invalidate);
    connect(&runner.executables(), &ExecutableList::changed, this, &LazyPanel::invalidate);
    connect(&theme(), &Theme::changed, this, &LazyPanel::invalidate);
}

void ExecutablesPanel::refresh() {
    listGraphs();
    listExecutables();
    const bool hasCurrent = m_runner.executables().current() != nullptr;
    m_run->setEnabled(hasCurrent);
    m_destroy->setEnabled(hasCurrent);
    m_pages->setCurrentIndex(hasCurrent ? 1 : 0);
    if (hasCurrent) {
        m_detail->refresh();
    }
}

void ExecutablesPanel::listGraphs() {
    std::vector<QStringList> rows;
    for (const Graph& graph : m_session.document.get().graphs) {
        rows.push_back({qt(graph.name), qt(counted(graph.nodes.size(), "node"))});
    }
    fillList(m_graphs, rows, static_cast<int>(m_session.document.graphIndex()));
}

void ExecutablesPanel::listExecutables() {
    std::vector<QStringList> rows;
    int current = -1;
    for (const Executable& executable : m_runner.executables().all()) {
        current = executable.id == m_runner.executables().currentId() ? static_cast<int>(rows.size()) : current;
        rows.push_back({qt(executable.name), executableState(executable)});
    }
    fillList(m_executables, rows, current);
}

} // namespace heddle::ui
