#include "ui/panels/profile/GraphList.h"

#include "engine/analysis/Spread.h"
#include "engine/analysis/report/TraceTables.h"
#include "ui/canvas/Drawing.h"
#include "ui/model/Observed.h"
#include "ui/widgets/Boxes.h"
#include "ui/widgets/Icons.h"
#include "ui/widgets/Text.h"
#include "ui/widgets/TextSize.h"
#include "ui/widgets/Widgets.h"

#include <QAction>
#include <QScrollBar>
#include <QStyledItemDelegate>

#include <map>

namespace heddle::ui {
namespace {

/// The dim lines under a row's title, and what tells a group from all others.
constexpr int linesRole = Qt::UserRole;
constexpr int groupKeyRole = Qt::UserRole + 1;

class GraphRows : public QStyledItemDelegate {
public:
    GraphRows(FileState& files, QObject* parent) : QStyledItemDelegate(parent), m_files(files) {}

    /// The row changes once the file has been read again.
    void setModelData(QWidget* editor, QAbstractItemModel* /*model*/, const QModelIndex& index) const override {
        if (const QString name = editor->property("text").toString().simplified(); name != index.data().toString()) {
            m_files.nameGraph(GraphName(utf8(index.data().toString())), GraphName(utf8(name)));
        }
    }

    void updateEditorGeometry(QWidget* editor, const QStyleOptionViewItem& option,
                              const QModelIndex& /*index*/) const override {
        editor->setGeometry(QRect(option.rect.topLeft(), QSize(option.rect.width(), forText(24))));
    }

    QSize sizeHint(const QStyleOptionViewItem& /*option*/, const QModelIndex& index) const override {
        return {1,
                12 + forText(18) + forText(lineHeight) * static_cast<int>(index.data(linesRole).toStringList().size())};
    }

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override {
        const bool isGroup = index.data(groupKeyRole).isValid();
        const bool isSelected = option.state.testFlag(QStyle::State_Selected);
        const bool isMember = !isGroup && index.parent().data(linesRole).isValid();
        painter->save();
        painter->fillRect(option.rect, colours().panel);
        painter->setRenderHint(QPainter::Antialiasing);
        const QRect plate = option.rect.adjusted(isMember ? 14 : 0, 1, 0, -1);
        if (isMember) {
            painter->fillRect(QRect(option.rect.left() + 9, option.rect.top(), 1, option.rect.height()),
                              colours().line);
        }
        if (isSelected || option.state.testFlag(QStyle::State_MouseOver)) {
            drawPlate(*painter, plate, spacing::radius, isSelected ? colours().selection : colours().card);
        }
        QRect line(plate.left() + spacing::normal, plate.top() + 5, plate.width() - 12, forText(18));
        if (isGroup) {
            paintIcon(*painter, QRect(line.right() - 14, line.top() + 2, 14, 14),
                      option.state.testFlag(QStyle::State_Open) ? "up" : "down", colours().dim);
        }
        const TextStyle style = isGroup ? TextStyle::SmallStrong : isSelected ? TextStyle::Strong : TextStyle::Body;
        drawCaption(*painter, line.adjusted(0, 0, isGroup ? -18 : 0, 0), index.data().toString(), fontOf(style),
                    colours().text);
        for (QString text : index.data(linesRole).toStringList()) {
            if (QFontMetrics(fontOf(TextStyle::Small)).horizontalAdvance(text) >= line.width()) {
                text.remove("median ");
            }
            line.translate(0, forText(lineHeight));
            drawCaption(*painter, line, text, fontOf(TextStyle::Small),
                        mix(colours().dim, colours().text, isSelected ? 0.5 : 0));
        }
        painter->restore();
    }

private:
    static constexpr int lineHeight = 17;
    FileState& m_files;
};

QString timesLine(const std::optional<LaunchTimes>& times) {
    return times ? "median " +
                       qt(formatSpread({.low = times->spread.median, .high = times->p99})).replace(" to ", " · p99 ")
                 : QString();
}

QString countsLine(const Trace& trace, std::optional<NodeIndex> nodes, std::size_t launches) {
    QStringList parts;
    if (nodes) {
        parts << countOf(*nodes, "node");
    }
    if (!hasOnlyGraphs(trace)) {
        parts << (launches == 0 ? GraphList::tr("never launched") : countOf(launches, "launch"));
    }
    return parts.join(" · ");
}

QTreeWidgetItem* addGraphRow(QTreeWidgetItem& parent, const QString& title, QStringList lines) {
    lines.removeAll(QString());
    auto* item = new QTreeWidgetItem(&parent, {title});
    item->setData(0, linesRole, lines);
    item->setData(0, Qt::AccessibleDescriptionRole, lines.join(", "));
    item->setToolTip(0, plainToolTip(title + '\n' + lines.join('\n')));
    return item;
}

} // namespace

GraphList::GraphList(Session& session, const Digest& digest, QWidget* parent)
    : QTreeWidget(parent), m_session(session), m_digest(digest) {
    identify(this, "graphList", tr("Graphs"));
    setHeaderHidden(true);
    setIndentation(0);
    setMouseTracking(true);
    setExpandsOnDoubleClick(false);
    setVerticalScrollMode(ScrollPerPixel);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setItemDelegate(new GraphRows(session.files, this));
    auto* rename = new QAction(tr("Rename graph"), this);
    addAction(rename);
    setContextMenuPolicy(Qt::ActionsContextMenu);

    connect(rename, &QAction::triggered, this, [this] { editItem(currentItem()); });
    connect(&theme(), &Theme::changed, this, &GraphList::doItemsLayout);
    connect(&digest, &Digest::changed, this, &GraphList::fill);
    connect(&session.selection, &SelectionState::scopeChanged, this, &GraphList::followSession);
    connect(&session.document, &DocumentState::opened, this, [this] { m_collapsed.clear(); });
    connect(this, &QTreeWidget::currentItemChanged, this, &GraphList::choose);
    connect(this, &QTreeWidget::itemClicked, this,
            [](QTreeWidgetItem* item) { item->setExpanded(!item->isExpanded()); });
    connect(this, &QTreeWidget::itemCollapsed, this,
            [this](const QTreeWidgetItem* item) { m_collapsed.insert(item->data(0, groupKeyRole).toString()); });
    connect(this, &QTreeWidget::itemExpanded, this,
            [this](const QTreeWidgetItem* item) { m_collapsed.remove(item->data(0, groupKeyRole).toString()); });
}

void GraphList::fill() {
    const Digest::Whole& whole = m_digest.whole();
    const bool isFirst = !m_filledFrom;
    if (std::exchange(m_filledFrom, whole.trace) == whole.trace) {
        return;
    }
    const QSignalBlocker quiet(this);
    const int scrolled = verticalScrollBar()->value();
    m_graphs.clear();
    clear();
    std::map<Ref<ObservedProcess>, std::map<const ShapeGroup*, std::vector<const GraphSummary*>>> processes;
    for (const ShapeGroup& group : whole.groups) {
        for (const GraphSummary& graph : group.graphs) {
            processes[(*whole.trace)[graph.graph].process][&group].push_back(&graph);
        }
    }
    for (const auto& [process, groups] : processes) {
        QTreeWidgetItem* parent = invisibleRootItem();
        if (processes.size() > 1) {
            const QString title = qt(processName(*whole.trace, process));
            parent = new QTreeWidgetItem(this, {title});
            parent->setData(0, groupKeyRole, title);
            parent->setToolTip(0, plainToolTip(process ? qt((*whole.trace)[process].command) : QString()));
            parent->setFlags(Qt::ItemIsEnabled);
            parent->setExpanded(!m_collapsed.contains(title));
        }
        for (const auto& [group, graphs] : groups) {
            addGroup(*parent, *group, graphs);
        }
    }
    if (isFirst) {
        collapseOtherShapes();
    }
    setAutoScroll(isFirst);
    setCurrentItem(m_graphs.value(qt(m_session.document.graph().name)));
    setAutoScroll(true);
    if (!isFirst) {
        doItemsLayout();
        verticalScrollBar()->setValue(scrolled);
    }
}

void GraphList::addGroup(QTreeWidgetItem& parent, const ShapeGroup& group,
                         const std::vector<const GraphSummary*>& graphs) {
    const Trace& trace = *m_filledFrom;
    const Topology& first = trace[graphs.front()->graph].topology;
    QTreeWidgetItem* owner = &parent;
    if (graphs.size() > 1) {
        std::size_t launches = 0;
        for (const GraphSummary* graph : graphs) {
            launches += graph->launches;
        }
        // The group's own times are of all processes together.
        owner = addGraphRow(parent, tr("%1, same topology").arg(countOf(graphs.size(), "graph")),
                            {countsLine(trace, first.size(), launches),
                             graphs.size() == group.graphs.size() ? timesLine(group.times) : QString()});
        owner->setData(0, groupKeyRole, qt(first.graph().name));
        owner->setFlags(Qt::ItemIsEnabled);
        owner->setExpanded(!m_collapsed.contains(qt(first.graph().name)));
    }
    for (const GraphSummary* graph : graphs) {
        const QString name = qt(trace[graph->graph].topology.graph().name);
        const auto nodes = graphs.size() == 1 ? std::optional(first.size()) : std::nullopt;
        m_graphs[name] =
            addGraphRow(*owner, name, {countsLine(trace, nodes, graph->launches), timesLine(graph->times)});
        m_graphs[name]->setFlags(m_graphs[name]->flags() | Qt::ItemIsEditable);
    }
}

/// A server's dozens of graphs first read as a few shapes.
void GraphList::collapseOtherShapes() {
    constexpr qsizetype maxInFull = 8;
    const QTreeWidgetItem* shown = m_graphs.value(qt(m_session.document.graph().name));
    if (m_graphs.size() <= maxInFull || shown == nullptr) {
        return;
    }
    for (const QTreeWidgetItem* graph : std::as_const(m_graphs)) {
        QTreeWidgetItem* group = graph->parent();
        if (group != nullptr && group != shown->parent() && group->data(0, linesRole).isValid()) {
            group->setExpanded(false);
            m_collapsed.insert(group->data(0, groupKeyRole).toString());
        }
    }
}

void GraphList::followSession() {
    QTreeWidgetItem* shown = m_graphs.value(qt(m_session.document.graph().name));
    for (QTreeWidgetItem* group = shown ? shown->parent() : nullptr; group != nullptr; group = group->parent()) {
        group->setExpanded(true);
    }
    const QSignalBlocker quiet(this);
    setCurrentItem(shown);
}

void GraphList::choose(const QTreeWidgetItem* item) {
    if (item == nullptr || item->data(0, groupKeyRole).isValid()) {
        return;
    }
    const auto& graphs = m_session.document.get().graphs;
    if (const auto graph = std::ranges::find(graphs, GraphName(utf8(item->text(0))), &Graph::name);
        graph != graphs.end()) {
        m_session.document.showGraph(graph - graphs.begin());
    }
}

QWidget* makeGraphColumn(Session& session, const Digest& digest) {
    auto* column = new QWidget;
    QLabel* none = makeLabel(GraphList::tr("None"), TextStyle::Body, Role::Dim);
    none->setIndent(spacing::normal);
    auto* list = new GraphList(session, digest);
    columnLayout(column, {spacing::normal, spacing::normal, spacing::tight, 0}, 6, {none, {list, 1}});
    column->setFocusProxy(list);
    QObject::connect(&session.trace, &TraceState::loaded, none,
                     [&session, none] { none->setVisible(session.trace.get()->graphs.empty()); });
    return column;
}

} // namespace heddle::ui
