#include "ui/memory/MemoryPanel.h"

#include "ui/memory/AllocationList.h"
#include "ui/memory/CounterChart.h"
#include "ui/memory/PlanSummary.h"
#include "ui/memory/PoolForm.h"
#include "ui/memory/Prose.h"
#include "ui/memory/SizeText.h"
#include "ui/session/LatestJob.h"
#include "ui/theme/Text.h"
#include "ui/theme/Widgets.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QComboBox>
#include <QLineEdit>
#include <QStackedWidget>
#include <QTabBar>

#include <ranges>

namespace heddle::ui {
namespace {

/// Every workspace has these, so they can be used before it has described them.
std::map<SourceId, SourceDescribed> standingSources() {
    return {{graphMemory, {graphMemory, SourceKind::GraphAllocator, "graph memory"}},
            {defaultPool, {defaultPool, SourceKind::PoolView, "default pool"}},
            {bufferPool, {bufferPool, SourceKind::OwnedPool, "buffer pool"}}};
}

} // namespace

MemoryPanel::MemoryPanel(Session& session, Runner& runner, StepAxis& axis)
    : BenchPanel(session, runner),
      m_chart(new CounterChart(session, runner, axis)),
      m_planChart(new PlanChart(session)),
      m_tabs(new QTabBar),
      m_pages(new QStackedWidget),
      m_notes(new Prose("memoryNotes", tr("What the driver did, and why"))),
      m_allocations(new AllocationList(runner)),
      m_pool(new PoolForm(runner)),
      m_planSummary(new PlanSummary(session, runner)),
      m_autoFree(new QCheckBox(tr("Auto-free"))),
      m_sources(new QComboBox),
      m_size(new QLineEdit("48 MiB")),
      m_planning(new LatestJob(this)) {
    identify(this, "memoryPanel", tr("Memory"));
    showChart(m_planChart);
    showChart(m_chart);
    addTools();
    addPages();
    connect(m_chart, &CounterChart::sourceChosen, this, &MemoryPanel::chooseSource);
    connect(m_chart, &CounterChart::noteChosen, this, &MemoryPanel::chooseNote);
    connect(m_notes, &Prose::anchorClicked, this, [this](const QUrl& note) { chooseNote(note.path().toULongLong()); });
    connect(m_pool, &PoolForm::poolRequested, this, [this] {
        const Workbench& workbench = this->runner().workbench();
        const auto& sources = workbench.history().sources();
        m_poolBeforeNew =
            workbench.isUnderWay() && !sources.empty() ? std::max(sources.rbegin()->first, bufferPool) : bufferPool;
        this->runner().take(step::MakePool{});
    });
    connect(&session, &Session::documentChanged, this, [this] { m_planIsOutdated = true; });
    connect(&session, &Session::opened, this, [this] {
        m_pageIsChosen = false;
        m_source = {};
        m_planned.reset();
        m_planning->cancel();
        m_planIsOutdated = true;
        invalidate();
    });
}

void MemoryPanel::addTools() {
    m_needGpu.push_back(addTool(tr("Launch"), "memoryLaunch",
                                tr("Launch the graph once. Unlike Run, this frees nothing that the last launch left."),
                                [this] { runner().take(step::Launch{}); }));
    identify(m_autoFree, "autoFree", m_autoFree->text());
    m_autoFree->setToolTip(tr("Instantiate so that each launch first frees what the last one left."));
    connect(m_autoFree, &QCheckBox::clicked, this, [this](bool on) {
        session().edit(tr("Set auto-free"), [on](Document& /*document*/, Graph& graph) { graph.flags.autoFree = on; });
    });
    tools().addWidget(m_autoFree);
    tools().addSpacing(spacing::margin);
    identify(m_sources, "memorySource", tr("Source of memory"));
    m_sources->setFixedWidth(136);
    connect(m_sources, &QComboBox::activated, this,
            [this] { chooseSource(SourceId{m_sources->currentData().toUInt()}); });
    tools().addWidget(m_sources);
    m_needSource.push_back(addTool(tr("Trim"), "trim", tr("Give back to the system all that is not in use."),
                                   [this] { runner().take(step::Trim{m_source}); }));
    m_needSource.push_back(addTool(tr("Reset high"), "resetHigh", tr("Reset both high marks."),
                                   [this] { runner().take(step::ResetHigh{m_source}); }));
    tools().addSpacing(spacing::margin);
    identify(m_size, "allocationSize", tr("Size to allocate"));
    m_size->setFixedWidth(80);
    tools().addWidget(m_size);
    m_allocate =
        addTool(tr("Allocate"), "allocate",
                tr("Allocate from the chosen pool. Only a graph can allocate graph memory."), [this] { allocate(); });
    connect(m_size, &QLineEdit::returnPressed, this, &MemoryPanel::allocate);
    m_needGpu.push_back(addTool(tr("Synchronise"), "synchronize",
                                tr("Wait for the stream, which is when a pool gives back what is over its threshold."),
                                [this] { runner().take(step::Synchronize{}); }));
    tools().addStretch();
}

void MemoryPanel::addPages() {
    identify(m_tabs, "memoryPages", tr("Beside the plots"));
    m_tabs->setExpanding(false);
    m_tabs->setUsesScrollButtons(false);
    m_tabs->setFocusPolicy(Qt::TabFocus);
    for (const auto& [title, page] :
         std::initializer_list<std::pair<QString, QWidget*>>{{tr("Notes"), m_notes},
                                                             {tr("Allocations"), m_allocations},
                                                             {tr("Pool"), m_pool},
                                                             {tr("Plan"), m_planSummary}}) {
        m_tabs->addTab(title);
        m_pages->addWidget(page);
    }
    auto* header = new QHBoxLayout;
    header->setContentsMargins(5, 0, 0, spacing::tight);
    header->addWidget(m_tabs);
    side().addLayout(header);
    side().addWidget(m_pages, 1);
    connect(m_tabs, &QTabBar::tabBarClicked, this, [this] { m_pageIsChosen = true; });
    connect(m_tabs, &QTabBar::currentChanged, this, [this] {
        m_pageIsChosen = true;
        invalidate();
    });
}

bool MemoryPanel::hasGpu() const {
    return runner().unavailableReason().isEmpty() && !session().isReadOnly();
}

void MemoryPanel::allocate() {
    if (const auto size = parseSize(m_size->text())) {
        runner().take(step::Allocate{m_source, *size});
    } else {
        runner().workbench().setRefusal(badSizeMessage(m_size->text()));
    }
}

void MemoryPanel::chooseSource(SourceId source) {
    m_source = source;
    m_poolBeforeNew.reset();
    invalidate();
}

void MemoryPanel::chooseNote(std::size_t note) {
    if (note < m_surprises.size()) {
        m_litNote = note;
        m_tabs->setCurrentIndex(Notes);
        m_pages->setCurrentIndex(Notes);
        m_chart->lightNote(note);
        m_chart->revealTime(m_surprises[note].time);
        refreshNotes();
        m_notes->scrollToAnchor(QString::number(note));
        chooseSource(m_surprises[note].source);
    }
}

void MemoryPanel::refresh() {
    const Workbench& workbench = runner().workbench();
    refreshFrame();
    if (std::exchange(m_generation, workbench.generation()) != workbench.generation()) {
        m_litNote.reset();
    }
    m_surprises = surprisesOf(workbench.history());
    m_chart->refresh(m_surprises);
    if (!m_pageIsChosen) {
        const bool hasOnlyPlan = !m_chart->hasPlots() && session().topology().contains(Kind::Alloc);
        m_tabs->setCurrentIndex(hasOnlyPlan ? Plan : Notes);
        m_pageIsChosen = false;
    }
    m_pages->setCurrentIndex(m_tabs->currentIndex());
    m_autoFree->setChecked(session().graph().flags.autoFree);
    refreshSources();
    if (m_tabs->currentIndex() == Plan) {
        refreshPlan();
    } else {
        refreshCounters();
    }
}

void MemoryPanel::refreshSources() {
    const Workbench& workbench = runner().workbench();
    std::map<SourceId, SourceDescribed> sources = session().isReadOnly() ? decltype(sources)() : standingSources();
    for (const auto& [id, source] : workbench.history().sources()) {
        sources[id] = source.described;
    }
    std::erase_if(sources, [](const auto& entry) { return entry.second.destroyed; });
    if (m_poolBeforeNew && workbench.isUnderWay() && sources.upper_bound(*m_poolBeforeNew) != sources.end()) {
        m_source = sources.upper_bound(*std::exchange(m_poolBeforeNew, std::nullopt))->first;
    }
    if (!sources.contains(m_source)) {
        // The one that was last worked on, or else the first that has a plot.
        std::vector<SourceId> plotted = m_chart->sources();
        const auto steps = std::views::reverse(workbench.history().steps());
        const auto last =
            std::ranges::find_if(steps, [](const auto& step) { return static_cast<bool>(step.taken.source); });
        plotted.insert(plotted.begin(), last == steps.end() ? SourceId{} : last->taken.source);
        const auto first = std::ranges::find_if(plotted, [&](SourceId id) { return sources.contains(id); });
        m_source = first == plotted.end() ? graphMemory : *first;
    }
    // Its list may be open, so entries are reused.
    int index = 0;
    for (const auto& [id, source] : sources) {
        if (index == m_sources->count()) {
            m_sources->addItem({});
        }
        m_sources->setItemText(index, sourceTitle(source));
        m_sources->setItemData(index++, id.value);
    }
    while (m_sources->count() > index) {
        m_sources->removeItem(index);
    }
    m_sources->setCurrentIndex(m_sources->findData(m_source.value));
    m_chart->showSource(m_source);

    const bool isChangeable = hasGpu() && (workbench.isUnderWay() || m_source <= bufferPool);
    for (QWidget* tool : m_needGpu) {
        tool->setEnabled(hasGpu());
    }
    for (QWidget* tool : m_needSource) {
        tool->setEnabled(isChangeable);
    }
    m_allocate->setEnabled(isChangeable && m_source != graphMemory);
    m_size->setEnabled(m_allocate->isEnabled());
    m_pool->refresh(sources[m_source], hasGpu(), isChangeable);
}

void MemoryPanel::refreshCounters() {
    if (m_tabs->currentIndex() == Notes) {
        refreshNotes();
    } else if (m_tabs->currentIndex() == Allocations) {
        m_allocations->refresh();
    }
    if (m_chart->hasPlots()) {
        showChart(m_chart);
    } else if (session().isReadOnly()) {
        showEmpty(tr("No memory counters"), tr("This file shows no graph memory or pool in use. Heddle reads the "
                                               "counters when it records a program."));
    } else if (hasGpu()) {
        showEmpty(tr("No memory in use yet"), tr("Launch a graph that has an Allocate node, or choose a pool and press "
                                                 "Allocate."));
    } else {
        showEmpty(tr("The counters need a GPU"), tr("The Plan needs none, and the examples Graph memory and Memory "
                                                    "pools come with recordings."));
    }
}

void MemoryPanel::refreshNotes() {
    constexpr std::size_t mostNotes = 100;
    std::size_t first = m_surprises.size() - std::min(m_surprises.size(), mostNotes);
    first = std::min(first, m_litNote.value_or(first));
    QString html;
    for (std::size_t note = first; note < std::min(m_surprises.size(), first + mostNotes); ++note) {
        html += Prose::title(QString("%1. %2").arg(note + 1).arg(qt(m_surprises[note].title)), QString::number(note),
                             m_litNote == note) +
                Prose::body(qt(m_surprises[note].explanation));
    }
    if (html.isEmpty()) {
        html = Prose::body(tr("When a counter does something unexpected, a numbered note on the plot says why."));
    }
    if (m_notes->setParagraphs(html) && runner().workbench().isUnderWay() && !m_surprises.empty()) {
        m_notes->scrollToAnchor(QString::number(m_surprises.size() - 1));
    }
}

void MemoryPanel::refreshPlan() {
    if (std::exchange(m_planIsOutdated, false)) {
        m_planning->start(
            [document = session().document(), topology = session().sharedTopology()] {
                return std::make_shared<const PlannedGraph>(PlannedGraph{topology, planMemory(document, *topology)});
            },
            [this](std::shared_ptr<const PlannedGraph> planned) {
                m_planned = std::move(planned);
                invalidate();
            });
    }
    const auto planned = m_planned ? m_planned : std::make_shared<const PlannedGraph>();
    m_planChart->showPlan(planned);
    m_planSummary->showPlan(planned);
    m_planSummary->setEnabled(!m_planning->isBusy());
    if (!planned->plan.allocations.empty()) {
        showChart(m_planChart);
    } else if (!m_planned) {
        showEmpty(tr("Working out the plan…"), {});
    } else if (session().topology().hasCycle()) {
        showEmpty(tr("The graph has a cycle"), tr("Break it to see the plan. Findings says where it is."));
    } else {
        showEmpty(tr("This graph allocates nothing"),
                  tr("The plan shows the span of each Allocate node's buffer, the peak, and what would lower it."));
    }
}

} // namespace heddle::ui
