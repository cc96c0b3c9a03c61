#include "ui/panels/executables/ExecutablesPanel.h"

#include "ui/canvas/GraphCommands.h"
#include "ui/panels/executables/ExecutableDetail.h"
#include "ui/widgets/Boxes.h"
#include "ui/widgets/LazyPanel.h"
#include "ui/widgets/Lists.h"
#include "ui/widgets/Panes.h"
#include "ui/widgets/Text.h"

#include <QStackedWidget>

namespace heddle::ui {
namespace {

QWidget* makeListColumn(QTreeWidget* list, BoxItems buttons) {
    auto* heading = rowLayout(nullptr, {spacing::normal, 0, spacing::normal, 0}, spacing::normal + spacing::tight,
                              {{makeHeading(list->accessibleName()), 1}});
    heading->addStrut(spacing::rowHeight);
    fillBox(heading, buttons);
    return widgetWith(
        columnLayout(nullptr, {spacing::normal, spacing::normal, spacing::normal, 0}, spacing::tight, {heading, list}));
}

void fillList(QTreeWidget* list, const std::vector<QStringList>& rows, int current) {
    const QSignalBlocker quiet(list);
    setRowCount(list, rows.size());
    for (int row = 0; row < std::ssize(rows); ++row) {
        QTreeWidgetItem* item = list->topLevelItem(row);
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

class ExecutablesPanel : public LazyPanel {
public:
    ExecutablesPanel(Session& session, Runner& runner) : m_session(session), m_runner(runner) {
        identify(this, "executablesPanel", tr("Executables"));
        auto* clone = makeButton(
            tr("Clone"), "definitionClone", Role::Link, [this] { cloneShownGraph(m_session.document); },
            tr("Make an independent copy of the graph on show."));
        auto* add = makeButton(
            tr("Add"), "executableAdd", Role::Link, [this] { m_list.add(); },
            tr("Add an executable graph for the graph on show. Its first Run instantiates it."));
        m_pages->addWidget(
            new EmptyMessage(tr("No executable graph yet"),
                             tr("An executable graph (cudaGraphExec_t) is a graph (cudaGraph_t) that has been "
                                "instantiated. Run makes the first; add more to keep several versions side by side.")));
        m_pages->addWidget(makeExecutableDetail(session, runner));

        rowLayout(this, {}, 0,
                  {new Panes{{new Panes{{makeListColumn(m_graphs, {clone}), 170, 1},
                                        {makeListColumn(m_executables, {add, m_run, m_destroy}), 300, 1}},
                              330, 1, 2},
                             {m_pages, 560, 3, 3}}});
        setFocusProxy(m_executables);

        connect(m_graphs, &QTreeWidget::currentItemChanged, this, [this](QTreeWidgetItem* item) {
            if (item) {
                m_session.document.showGraph(m_graphs->indexOfTopLevelItem(item));
            }
        });
        connect(m_executables, &QTreeWidget::currentItemChanged, this, [this](QTreeWidgetItem* item) {
            const int row = m_executables->indexOfTopLevelItem(item);
            if (row >= 0 && row < std::ssize(m_list.all())) {
                m_list.setCurrent(m_list.all()[row].id);
            }
        });
        connect(&session.document, &DocumentState::changed, this, &LazyPanel::invalidate);
        connect(&m_list, &ExecutableList::changed, this, &LazyPanel::invalidate);
        connect(&theme(), &Theme::changed, this, &LazyPanel::invalidate);
    }

private:
    void refresh() override {
        listGraphs();
        listExecutables();
        const bool hasCurrent = m_list.current() != nullptr;
        m_run->setEnabled(hasCurrent);
        m_destroy->setEnabled(hasCurrent);
        m_pages->setCurrentIndex(hasCurrent ? 1 : 0);
    }

    void listGraphs() {
        std::vector<QStringList> rows;
        for (const Graph& graph : m_session.document.get().graphs) {
            rows.push_back({qt(graph.name), qt(counted(graph.nodes.size(), "node"))});
        }
        fillList(m_graphs, rows, static_cast<int>(m_session.document.graphIndex()));
    }

    void listExecutables() {
        std::vector<QStringList> rows;
        int current = -1;
        for (const Executable& executable : m_list.all()) {
            current = executable.id == m_list.currentId() ? static_cast<int>(rows.size()) : current;
            rows.push_back({qt(executable.name), executableState(executable)});
        }
        fillList(m_executables, rows, current);
    }

    Session& m_session;
    Runner& m_runner;
    ExecutableList& m_list = m_runner.executables();
    QTreeWidget* m_graphs = makeColumnList("definitionList", tr("Graphs"), 2, 95);
    QTreeWidget* m_executables = makeColumnList("executableList", tr("Executables"), 2, 135);
    QPushButton* m_run = makeButton(tr("Run"), "executableRun", Role::Link, [this] { m_runner.run(); });
    QPushButton* m_destroy =
        makeButton(tr("Destroy"), "executableDestroy", Role::Link, [this] { m_list.remove(m_list.currentId()); });
    QStackedWidget* m_pages = new QStackedWidget;
};

} // namespace

QWidget* makeExecutablesPanel(Session& session, Runner& runner) {
    return new ExecutablesPanel(session, runner);
}

} // namespace heddle::ui
