#include "ui/panels/memory/MemoryTools.h"

#include "ui/panels/memory/SizeText.h"
#include "ui/widgets/Boxes.h"
#include "ui/widgets/FlowLayout.h"
#include "ui/widgets/TextSize.h"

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

MemoryTools::MemoryTools(Session& session, Runner& runner, CounterChart* chart, PoolForm* pool)
    : m_session(session),
      m_runner(runner),
      m_chart(chart),
      m_pool(pool),
      m_sources(identify(new QComboBox, "memorySource", tr("Source of memory"))),
      m_size(identify(new QLineEdit("48 MiB"), "allocationSize", tr("Size to allocate"))),
      m_allocate(makeButton(
          tr("Allocate"), "allocate", Role::Plain, [this] { allocate(); },
          tr("Allocate from the chosen pool. Only a graph can allocate graph memory."))),
      m_noGpu(makeLabel(tr("Steps need a GPU"), TextStyle::Small, Role::Dim)) {
    const auto setAutoFree = [this](bool on) {
        m_session.document.edit(tr("Set auto-free"), [on](Document&, Graph& graph) { graph.flags.autoFree = on; });
    };
    m_autoFree = makeCheckBox(tr("Auto-free"), "autoFree", setAutoFree,
                              tr("Instantiate so that each launch first frees what the last one left."));
    auto* launch = makeButton(
        tr("Launch"), "memoryLaunch", Role::Plain, [this] { m_runner.take(step::Launch{}); },
        tr("Launch the graph once. Unlike Run, this frees nothing that the last launch left."));
    auto* trim = makeButton(
        tr("Trim"), "trim", Role::Plain, [this] { m_runner.take(step::Trim{m_source}); },
        tr("Return unused memory to the system, with cudaDeviceGraphMemTrim or cudaMemPoolTrimTo."));
    auto* reset = makeButton(
        tr("Reset high"), "resetHigh", Role::Plain, [this] { m_runner.take(step::ResetHigh{m_source}); },
        tr("Reset both high marks."));
    auto* synchronize = makeButton(
        tr("Synchronise"), "synchronize", Role::Plain, [this] { m_runner.take(step::Synchronize{}); },
        tr("Wait for the stream, which is when a pool gives back what is over its threshold."));
    m_needGpu = {launch, synchronize};
    m_needSource = {trim, reset};
    setTextWidth(m_sources, 146);
    setTextWidth(m_size, 80);
    flowLayout(this, {}, defaultGap,
               {launch, m_autoFree, Gap{spacing::normal}, m_sources, trim, reset, Gap{spacing::normal}, m_size,
                m_allocate, synchronize, Gap{spacing::tight}, m_noGpu});

    connect(m_sources, &QComboBox::activated, this,
            [this] { chooseSource(SourceId{m_sources->currentData().toUInt()}); });
    connect(m_size, &QLineEdit::returnPressed, this, &MemoryTools::allocate);
    connect(m_chart, &CounterChart::sourceChosen, this, &MemoryTools::chooseSource);
    connect(m_pool, &PoolForm::poolRequested, this, [this] {
        const auto& sources = m_workbench.history().sources();
        m_poolBeforeNew =
            m_workbench.isUnderWay() && !sources.empty() ? std::max(sources.rbegin()->first, bufferPool) : bufferPool;
        m_runner.take(step::MakePool{});
    });
}

bool MemoryTools::hasGpu() const {
    return m_runner.gpu().unavailableReason().isEmpty() && !m_session.document.isReadOnly();
}

void MemoryTools::allocate() {
    if (const auto size = parseSize(m_size->text())) {
        m_runner.take(step::Allocate{m_source, *size});
    } else {
        m_workbench.setRefusal(badSizeMessage(m_size->text()));
    }
}

void MemoryTools::chooseSource(SourceId source) {
    m_source = source;
    m_poolBeforeNew.reset();
    refresh();
}

void MemoryTools::refresh() {
    m_autoFree->setChecked(m_session.document.graph().flags.autoFree);
    std::map<SourceId, SourceDescribed> sources =
        m_session.document.isReadOnly() ? decltype(sources)() : standingSources();
    for (const auto& [id, source] : m_workbench.history().sources()) {
        sources[id] = source.described;
    }
    std::erase_if(sources, [](const auto& entry) { return entry.second.destroyed; });
    if (m_poolBeforeNew && m_workbench.isUnderWay() && sources.upper_bound(*m_poolBeforeNew) != sources.end()) {
        m_source = sources.upper_bound(*std::exchange(m_poolBeforeNew, std::nullopt))->first;
    }
    if (!sources.contains(m_source)) {
        // The one that was last worked on, or else the first that has a plot.
        std::vector<SourceId> plotted = m_chart->sources();
        const auto steps = std::views::reverse(m_workbench.history().steps());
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

    const bool isChangeable = hasGpu() && (m_workbench.isUnderWay() || m_source <= bufferPool);
    for (QWidget* tool : m_needGpu) {
        tool->setEnabled(hasGpu());
    }
    for (QWidget* tool : m_needSource) {
        tool->setEnabled(isChangeable);
    }
    m_noGpu->setVisible(!hasGpu());
    m_allocate->setEnabled(isChangeable && m_source != graphMemory);
    m_size->setEnabled(m_allocate->isEnabled());
    m_pool->refresh(sources[m_source], hasGpu(), isChangeable);
}

} // namespace heddle::ui
