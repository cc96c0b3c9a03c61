#include "ui/panels/memory/AllocationList.h"

#include "ui/model/Workbench.h"
#include "ui/widgets/Boxes.h"
#include "ui/widgets/LazyPanel.h"
#include "ui/widgets/Lists.h"
#include "ui/widgets/Text.h"

#include <ranges>

namespace heddle::ui {
namespace {

constexpr std::size_t maxListed = 200;

QString originText(const History& history, const Allocated& made) {
    if (made.origin == AllocationOrigin::Escaped) {
        return QObject::tr("launch %1").arg(made.launch);
    }
    return qt(history.sources().at(made.source).described.name);
}

QString readText(const BufferContents& contents) {
    constexpr std::uint64_t shown = 3;
    const std::uint64_t size = sizeOf(contents.type).value;
    QStringList values;
    for (std::uint64_t index = 0; index < std::min<std::uint64_t>(shown, contents.bytes.size() / size); ++index) {
        values << QString::number(toDouble(decodeElement(&contents.bytes[index * size], contents.type)));
    }
    return QObject::tr("%1: %2%3 From %4 to %5, mean %6.")
        .arg(qt(counted(contents.count, "element")), values.join(", "), contents.count > shown ? "…" : ".",
             QString::number(contents.range.lowest), QString::number(contents.range.highest),
             QString::number(contents.mean));
}

class AllocationList : public LazyPanel {
public:
    explicit AllocationList(Runner& runner) : m_runner(runner) {
        m_list->setFont(fontOf(TextStyle::Small));
        m_list->setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Ignored);
        m_freeByGraph->setToolTip(tr("Launch another graph, whose one node frees it."));
        auto* buttons = rowLayout(nullptr, {6, 0, 0, 0}, spacing::margin, {m_read, m_free, m_freeByGraph, Spring{}});
        columnLayout(this, {10, 0, spacing::normal, spacing::tight}, spacing::tight,
                     {m_hint, {m_list, 1}, m_contents, buttons});
        m_hint->setContentsMargins(6, 0, 0, 0);
        m_contents->setContentsMargins(6, 0, 0, 0);
        m_contents->hide();

        connect(&m_workbench, &Workbench::changed, this, &LazyPanel::invalidate);
        connect(&runner, &Runner::stateChanged, this, &LazyPanel::invalidate);
        connect(&theme(), &Theme::changed, this, &LazyPanel::invalidate);
        connect(m_list, &QTreeWidget::currentItemChanged, this, [this] {
            m_contents->hide();
            refreshButtons();
        });
        connect(&m_workbench, &Workbench::allocationRead, this,
                [this](const BufferContents& contents) { showOrHideText(m_contents, readText(contents)); });
    }

private:
    QPushButton* offer(const QString& text, const QString& name, step::Any (*stepFor)(AllocationId)) {
        return makeButton(text, name, Role::Link, [this, stepFor] {
            if (const History::Allocation* allocation = current()) {
                m_runner.take(stepFor(allocation->made.id));
            }
        });
    }

    /// Null if there is none.
    const History::Allocation* current() const {
        const int row = m_list->indexOfTopLevelItem(m_list->currentItem());
        return row < 0 || m_generation != m_workbench.generation()
                   ? nullptr
                   : &m_workbench.history().allocations().at(m_listed[row]);
    }

    void refresh() override {
        const History& history = m_workbench.history();
        const History::Allocation* before = current();
        const AllocationId kept = before != nullptr && !before->end ? before->made.id : AllocationId{};
        const std::vector<AllocationId> previous = std::exchange(m_listed, {});
        for (const bool isLive : {true, false}) {
            for (const auto& [id, allocation] : std::views::reverse(history.allocations())) {
                if (!allocation.end == isLive && m_listed.size() < maxListed) {
                    m_listed.push_back(id);
                }
            }
        }
        const QSignalBlocker quiet(m_list);
        setRowCount(m_list, m_listed.size());
        for (int row = 0; row < std::ssize(m_listed); ++row) {
            const History::Allocation& allocation = history.allocations().at(m_listed[row]);
            const QStringList cells{allocationTitle(allocation.made), qt(allocation.made.size),
                                    originText(history, allocation.made) +
                                        (allocation.end ? " · " + freedText(allocation.freedBy) : QString())};
            QTreeWidgetItem* item = m_list->topLevelItem(row);
            for (int column = 0; column < cells.size(); ++column) {
                item->setText(column, cells[column]);
                item->setForeground(column, allocation.end ? colours().dim : colours().text);
                item->setToolTip(column,
                                 plainToolTip(cells.join(", ") + tr("\nat 0x%1").arg(allocation.made.address, 0, 16)));
            }
        }
        // A new allocation takes the selection, since it is the one that the user has just made.
        const bool hasNew = !m_listed.empty() && std::ranges::count(previous, m_listed.front()) == 0;
        const auto place = std::ranges::find(m_listed, hasNew ? AllocationId{} : kept);
        m_list->setCurrentItem(
            m_list->topLevelItem(place == m_listed.end() ? 0 : static_cast<int>(place - m_listed.begin())));
        m_contents->setVisible(!m_contents->isHidden() && place != m_listed.end());
        m_generation = m_workbench.generation();
        m_hint->setVisible(m_listed.empty());
        refreshButtons();
    }

    void refreshButtons() {
        const History::Allocation* allocation = current();
        const bool isLive = allocation != nullptr && !allocation->end && m_workbench.isUnderWay();
        m_read->setEnabled(isLive);
        m_free->setEnabled(isLive && allocation->made.origin != AllocationOrigin::PoolBuffer);
        m_freeByGraph->setEnabled(isLive && allocation->made.origin == AllocationOrigin::Escaped);
    }

    Runner& m_runner;
    Workbench& m_workbench = m_runner.workbench();
    QTreeWidget* m_list = makeColumnList("allocationList", tr("Allocations and where they came from"), 3, 170);
    QLabel* m_hint = makeWrappedLabel(
        tr("Nothing has been allocated. Press Allocate, or launch a graph that has an Allocate node with no Free."));
    QLabel* m_contents =
        identify(makeWrappedLabel({}, TextStyle::Small, Role::Plain), "allocationContents", tr("What was read"));
    QPushButton* m_read = offer(tr("Read"), "readAllocation", [](auto id) -> step::Any { return step::Read{id}; });
    QPushButton* m_free = offer(tr("Free"), "freeAllocation", [](auto id) -> step::Any { return step::Free{id}; });
    QPushButton* m_freeByGraph =
        offer(tr("Free by a graph"), "freeByGraph", [](auto id) -> step::Any { return step::Free{id, true}; });
    std::vector<AllocationId> m_listed;
    std::uint64_t m_generation = 0;
};

} // namespace

QString allocationTitle(const Allocated& allocation) {
    return allocation.buffer.text.empty() ? QObject::tr("block %1").arg(allocation.id.value) : qt(allocation.buffer);
}

QString freedText(FreedBy by) {
    switch (by) {
    case FreedBy::Hand:
        return QObject::tr("freed by hand");
    case FreedBy::AnotherGraph:
        return QObject::tr("freed by a graph");
    case FreedBy::AutoFree:
        return QObject::tr("auto-freed");
    case FreedBy::Run:
        return QObject::tr("freed by Run");
    case FreedBy::Release:
        break;
    }
    return QObject::tr("released");
}

QWidget* makeAllocationList(Runner& runner) {
    return new AllocationList(runner);
}

} // namespace heddle::ui
