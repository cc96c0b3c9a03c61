#include "ui/shell/docks/Layouts.h"

#include "ui/widgets/TextSize.h"

#include <QActionGroup>
#include <QLayout>
#include <QMenu>
#include <QSettings>

namespace heddle::ui {
namespace {

/// Panels that share a place, as tabs.
struct TabGroup {
    Qt::DockWidgetArea side;
    /// Empty for all that no other group names.
    QStringList panels;
    /// Its width is this share of the window's, but no less than `minWidth` at the usual text size.
    double share = 0;
    int minWidth = 0;
};

struct DefaultLayout {
    const char* key;
    const char* title;
    std::vector<TabGroup> groups;
    /// The share of the height that the bottom groups have.
    double bottom = 0;
    QStringList closed;
};

const DefaultLayout& defaultOf(Task task) {
    constexpr auto left = Qt::LeftDockWidgetArea;
    constexpr auto right = Qt::RightDockWidgetArea;
    constexpr auto bottom = Qt::BottomDockWidgetArea;
    // A lesson opens these when it needs them.
    static const QStringList beyondLessons{"program", "analysis",    "nodes",   "constants", "log",
                                           "streams", "executables", "compare", "memory",    "lifetimes"};
    static const std::array<DefaultLayout, 5> layouts{
        {{"designing",
          QT_TR_NOOP("Designing"),
          {{left, {"palette", "graphs", "lesson"}, 0, 220},
           {right, {"inspector"}, 0.19, 310},
           {bottom, {}},
           {bottom, {"calls", "source", "code", "log"}, 0.34, 440}},
          0.42},
         {"diagnosing",
          QT_TR_NOOP("Diagnosing"),
          {{left, {"graphs", "palette", "lesson"}, 0, 220}, {right, {"inspector", "calls"}, 0.2, 320}, {bottom, {}}},
          0.44},
         {"learning",
          QT_TR_NOOP("Learning"),
          {{left, {"lesson"}, 0.24, 350},
           {right, {"inspector", "palette", "graphs"}, 0.18, 300},
           {bottom, {}},
           {bottom, {"calls", "source"}, 0.28, 380}},
          0.45,
          beyondLessons},
         {"streams",
          QT_TR_NOOP("Diagnosing"),
          {{left, {"graphs", "palette", "lesson"}, 0, 220}, {right, {"inspector", "calls"}, 0.2, 320}, {bottom, {}}},
          0.62},
         {"learning-wide",
          QT_TR_NOOP("Learning"),
          {{left, {"lesson"}, 0.24, 350}, {right, {"inspector", "calls", "palette", "graphs"}, 0.2, 340}, {bottom, {}}},
          0.5,
          beyondLessons}}};
    return layouts.at(static_cast<std::size_t>(task));
}

QString settingsGroupOf(Task task) {
    return QString("layouts/") + defaultOf(task).key;
}

QList<Dock*> docksOf(const TabGroup& group, const DefaultLayout& layout, const DockArea& area) {
    QList<Dock*> docks;
    for (const QString& name : group.panels) {
        docks << area.find(name);
    }
    if (docks.isEmpty()) {
        std::ranges::copy_if(area.docks(), std::back_inserter(docks), [&](const Dock* dock) {
            return std::ranges::none_of(layout.groups,
                                        [&](const TabGroup& other) { return other.panels.contains(dock->name()); });
        });
    }
    return docks;
}

} // namespace

Layouts::Layouts(DockArea& area) : QObject(&area), m_area(area), m_choices(new QActionGroup(this)) {
    for (const Task task : {Task::Designing, Task::Diagnosing, Task::Learning}) {
        QAction* choice = m_choices->addAction(tr(defaultOf(task).title));
        choice->setCheckable(true);
        connect(choice, &QAction::triggered, this, [this, task] { use(task); });
    }
}

void Layouts::fillMenu(QMenu& menu) {
    QMenu* choices = menu.addMenu(tr("Layout"));
    choices->addActions(m_choices->actions());
    QAction* reset = menu.addAction(tr("Reset the layout"), this, &Layouts::reset);
    const auto enable = [this, reset] {
        m_choices->setEnabled(m_area.isVisible());
        reset->setEnabled(m_area.isVisible());
    };
    connect(&m_area, &DockArea::changed, reset, enable);
    enable();
}

void Layouts::use(Task task) {
    if (m_task == task) {
        return;
    }
    remember();
    m_task = task;
    for (QAction* choice : m_choices->actions()) {
        choice->setChecked(choice->text() == tr(defaultOf(task).title));
    }
    QSettings settings;
    settings.beginGroup(settingsGroupOf(task));
    if (!m_area.arrange({settings.value("state").toByteArray(), settings.value("closed").toStringList()})) {
        arrangeByDefault();
    }
    m_area.revealFirstTabs();
    m_remembered = m_area.arrangement();
}

void Layouts::remember() {
    if (const Arrangement now = m_area.arrangement(); m_task && std::exchange(m_remembered, now) != now) {
        QSettings settings;
        settings.beginGroup(settingsGroupOf(*m_task));
        settings.setValue("state", now.state);
        settings.setValue("closed", now.closed);
    }
}

void Layouts::reset() {
    if (m_task) {
        QSettings().remove(settingsGroupOf(*m_task));
        arrangeByDefault();
        m_remembered = m_area.arrangement();
    }
}

void Layouts::arrangeByDefault() {
    const DefaultLayout& layout = defaultOf(*m_task);
    m_area.restore();
    for (Dock* dock : m_area.docks()) {
        dock->setFloating(false);
        m_area.removeDockWidget(dock);
    }
    // A lesson's column has the whole height.
    m_area.setCorner(Qt::BottomLeftCorner, layout.groups.front().panels == QStringList{"lesson"}
                                               ? Qt::LeftDockWidgetArea
                                               : Qt::BottomDockWidgetArea);
    QList<QDockWidget*> firsts;
    QList<int> widths;
    int rest = m_area.width();
    for (const TabGroup& group : layout.groups) {
        const QList<Dock*> docks = docksOf(group, layout, m_area);
        for (Dock* dock : docks) {
            m_area.addDockWidget(group.side, dock, Qt::Horizontal);
            if (dock != docks.front()) {
                m_area.tabifyDockWidget(docks.front(), dock);
            }
        }
        firsts << docks.front();
        widths << std::max(qRound(group.share * m_area.width()), forText(group.minWidth));
        const bool isBeside =
            group.side == Qt::BottomDockWidgetArea || group.side == m_area.corner(Qt::BottomLeftCorner);
        rest -= isBeside ? widths.back() : 0;
    }
    m_area.setClosed(layout.closed);
    const qsizetype main = widths.indexOf(0);
    widths[main] = std::max(rest, 1);
    m_area.resizeDocks(firsts, widths, Qt::Horizontal);
    m_area.resizeDocks({firsts[main]}, {qRound(layout.bottom * m_area.height())}, Qt::Vertical);
    m_area.revealFirstTabs();
}

} // namespace heddle::ui
