#include "ui/panels/memory/MemoryPanel.h"

#include "ui/model/LatestJob.h"
#include "ui/panels/memory/AllocationList.h"
#include "ui/panels/memory/BenchPanel.h"
#include "ui/panels/memory/CounterChart.h"
#include "ui/panels/memory/MemoryTools.h"
#include "ui/panels/memory/PlanSummary.h"
#include "ui/panels/memory/PoolForm.h"
#include "ui/panels/memory/PoolPage.h"
#include "ui/panels/memory/Prose.h"
#include "ui/widgets/Boxes.h"
#include "ui/widgets/Text.h"

#include <QScrollArea>
#include <QTabBar>

namespace heddle::ui {
namespace {

class MemoryPanel : public BenchPanel {
public:
    MemoryPanel(Session& session, Runner& runner, StepAxis& axis)
        : BenchPanel(session, runner), m_chart(new CounterChart(session, runner, axis)) {
        identify(this, "memoryPanel", tr("Memory"));
        showChart(m_poolPage->plot());
        showChart(m_planChart);
        showChart(m_chart);
        arrange(m_tools, makePages());
        connect(m_chart, &CounterChart::noteChosen, this, &MemoryPanel::chooseNote);
        connect(m_notes, &Prose::anchorClicked, this,
                [this](const QUrl& note) { chooseNote(note.path().toULongLong()); });
        connect(&session.document, &DocumentState::changed, this, [this] { m_planIsOutdated = true; });
        connect(&session.document, &DocumentState::opened, this, [this] {
            m_tabs->setTabVisible(Pool, !m_session.document.isReadOnly());
            m_pageIsChosen = false;
            m_tools->forgetSource();
            m_planned.reset();
            m_planning.cancel();
            m_planIsOutdated = true;
            invalidate();
        });
    }

private:
    enum Page : std::uint8_t { Notes, Allocations, Pool, Plan, Tensors };

    QLayout* makePages() {
        m_tabs->setExpanding(false);
        m_tabs->setFocusPolicy(Qt::TabFocus);
        for (const auto& [title, page] :
             std::initializer_list<std::pair<QString, QWidget*>>{{tr("Notes"), m_notes},
                                                                 {tr("Allocations"), makeAllocationList(m_runner)},
                                                                 {tr("Pool"), makeScroller(m_pool)},
                                                                 {tr("Plan"), makeScroller(m_planSummary)},
                                                                 {tr("Tensors"), m_poolPage}}) {
            m_tabs->addTab(title);
            m_pages->addWidget(page);
        }
        connect(m_tabs, &QTabBar::tabBarClicked, this, [this] { m_pageIsChosen = true; });
        connect(m_tabs, &QTabBar::currentChanged, this, [this] {
            m_pageIsChosen = true;
            invalidate();
        });
        return columnLayout(nullptr, {}, 0, {rowLayout(nullptr, {5, 0, 0, spacing::tight}, 0, {m_tabs}), {m_pages, 1}});
    }

    void chooseNote(std::size_t note) {
        if (note < m_memoryNotes.size()) {
            m_litNote = note;
            m_tabs->setCurrentIndex(Notes);
            m_pages->setCurrentIndex(Notes);
            m_chart->lightNote(note);
            m_chart->revealTime(m_memoryNotes[note].time);
            refreshNotes();
            m_notes->scrollToAnchor(QString::number(note));
            m_tools->chooseSource(m_memoryNotes[note].source);
        }
    }

    void refresh() override {
        refreshFrame();
        if (std::exchange(m_generation, m_workbench.generation()) != m_workbench.generation()) {
            m_litNote.reset();
            if (!m_workbench.isUnderWay()) {
                m_tools->forgetSource();
            }
        }
        m_memoryNotes = memoryNotesOf(m_workbench.history());
        m_chart->refresh(m_memoryNotes);
        const bool hasPool = m_poolPage->refresh();
        if (const bool hasTensors = m_session.trace.tensors() != nullptr; m_tabs->isTabVisible(Tensors) != hasTensors) {
            m_tabs->setTabVisible(Tensors, hasTensors);
        }
        if (!m_pageIsChosen) {
            const bool hasOnlyPlan = !m_chart->hasPlots() && m_session.document.topology().contains(Kind::Alloc);
            m_tabs->setCurrentIndex(hasPool ? Tensors : hasOnlyPlan ? Plan : Notes);
            m_pageIsChosen = false;
        }
        m_pages->setCurrentIndex(m_tabs->currentIndex());
        m_tools->refresh();
        if (m_tabs->currentIndex() == Plan) {
            refreshPlan();
        } else if (m_tabs->currentIndex() == Tensors && hasPool) {
            showChart(m_poolPage->plot());
        } else if (m_tabs->currentIndex() == Tensors) {
            showEmpty(tr("This graph has no private pool"), tr("It uses no tensor that was made during its capture."));
        } else {
            refreshCounters();
        }
    }

    void refreshCounters() {
        if (m_tabs->currentIndex() == Notes) {
            refreshNotes();
        }
        if (m_chart->hasPlots()) {
            showChart(m_chart);
        } else if (m_session.document.isReadOnly()) {
            showEmpty(tr("No memory counters"), tr("This file shows no graph memory or pool in use. Heddle reads the "
                                                   "counters when it records a program."));
        } else if (m_tools->hasGpu()) {
            showEmpty(tr("No memory in use yet"),
                      tr("Launch a graph that has an Allocate node, or choose a pool and press Allocate."));
        } else {
            showEmpty(tr("The counters need a GPU"), tr("The Plan needs none, and the examples Graph memory and Memory "
                                                        "pools come with recordings."));
        }
    }

    void refreshNotes() {
        constexpr std::size_t maxNotes = 100;
        std::size_t first = m_memoryNotes.size() - std::min(m_memoryNotes.size(), maxNotes);
        first = std::min(first, m_litNote.value_or(first));
        QString html;
        for (std::size_t note = first; note < std::min(m_memoryNotes.size(), first + maxNotes); ++note) {
            html += Prose::title(QString("%1. %2").arg(note + 1).arg(qt(m_memoryNotes[note].title)),
                                 QString::number(note), m_litNote == note) +
                    Prose::body(qt(m_memoryNotes[note].explanation));
        }
        if (html.isEmpty()) {
            html = Prose::body(tr("When a counter does something unexpected, a numbered note on the plot says why."));
        }
        if (m_notes->setParagraphs(html) && m_workbench.isUnderWay() && !m_memoryNotes.empty()) {
            m_notes->scrollToAnchor(QString::number(m_memoryNotes.size() - 1));
        }
    }

    void refreshPlan() {
        if (std::exchange(m_planIsOutdated, false)) {
            m_planning.start(
                [document = m_session.document.get(), topology = m_session.document.sharedTopology()] {
                    return std::make_shared<const PlannedGraph>(
                        PlannedGraph{topology, planMemory(document, *topology)});
                },
                [this](std::shared_ptr<const PlannedGraph> planned) {
                    m_planned = std::move(planned);
                    invalidate();
                });
        }
        const auto planned = m_planned ? m_planned : std::make_shared<const PlannedGraph>();
        m_planChart->showPlan(planned);
        m_planSummary->showPlan(planned);
        m_planSummary->setEnabled(!m_planning.isBusy());
        if (!planned->plan.allocations.empty()) {
            showChart(m_planChart);
        } else if (!m_planned) {
            showEmpty(tr("Working out the plan…"), {});
        } else if (m_session.document.topology().hasCycle()) {
            showEmpty(tr("The graph has a cycle"), tr("Break it to see the plan. Findings says where it is."));
        } else {
            showEmpty(tr("This graph allocates nothing"),
                      tr("The plan shows the span of each Allocate node's buffer, the peak, and what would lower it."));
        }
    }

    CounterChart* m_chart;
    PlanChart* m_planChart = new PlanChart(m_session.selection);
    QTabBar* m_tabs = identify(new QTabBar, "memoryPages", tr("Beside the plots"));
    QStackedWidget* m_pages = new QStackedWidget;
    Prose* m_notes = new Prose("memoryNotes", tr("What the driver did, and why"));
    PoolForm* m_pool = new PoolForm(m_runner);
    PoolPage* m_poolPage = new PoolPage(m_session);
    PlanSummary* m_planSummary = new PlanSummary(m_session, m_runner);
    MemoryTools* m_tools = new MemoryTools(m_session, m_runner, m_chart, m_pool);

    std::optional<std::uint64_t> m_generation;
    bool m_pageIsChosen = false;
    std::vector<MemoryNote> m_memoryNotes;
    std::optional<std::size_t> m_litNote;
    std::shared_ptr<const PlannedGraph> m_planned;
    bool m_planIsOutdated = true;
    LatestJob m_planning{this};
};

} // namespace

QWidget* makeMemoryPanel(Session& session, Runner& runner, StepAxis& axis) {
    return new MemoryPanel(session, runner, axis);
}

} // namespace heddle::ui
