#include "ui/panels/findings/NodeModel.h"

#include "ui/canvas/Wording.h"
#include "ui/model/Observed.h"
#include "ui/panels/findings/NodeSearch.h"
#include "ui/widgets/Icons.h"
#include "ui/widgets/Text.h"

#include <algorithm>

namespace heddle::ui {
namespace {

QString dependencyText(const Topology& topology, NodeIndex index) {
    constexpr std::size_t maxNamed = 4;
    const auto edges = topology.predecessors(index);
    QStringList names;
    for (const auto& edge : edges.first(std::min(edges.size(), maxNamed))) {
        const QString name = qt(topology.node(edge.node).name);
        names << (edge.type == EdgeType::Default ? name
                                                 : QString("%1 (%2)").arg(name, edgeFormLabel(edge.type).toLower()));
    }
    if (edges.size() > maxNamed) {
        names << NodeModel::tr("%1 more").arg(edges.size() - maxNamed);
    }
    if (const auto parent = topology.parentOf(index); parent && edges.empty()) {
        const Node& owner = topology.node(*parent);
        return NodeModel::tr("the start of %1, %2")
            .arg(qt(owner.name), bodyLabel(owner.operation, topology.node(index).scope.body));
    }
    return names.join(", ");
}

Qt::Alignment alignmentOf(int column) {
    const bool isNumber =
        column == NodeModel::OrderColumn || (column >= NodeModel::TimeColumn && column <= NodeModel::SlackColumn);
    return (isNumber ? Qt::AlignRight : Qt::AlignLeft) | Qt::AlignVCenter;
}

/// What the card says, after the kernel's name; or that name alone, if it is long enough to have a brief form.
QString summaryText(const Session& session, NodeIndex index) {
    if (const WorkName* name = workNameOf(session, index); name != nullptr && name->whole != name->brief) {
        return qt(name->whole);
    }
    const Node& node = session.document.topology().node(index);
    const QString function = node.kind() == Kind::Kernel ? qt(node.as<Kernel>()->function) : QString();
    const QString summary = cardSummary(node, session);
    return summary.startsWith(function) || cardTitle(node, session) == function ? summary : function + " · " + summary;
}

} // namespace

NodeModel::NodeModel(Session& session, QObject* parent) : QAbstractTableModel(parent), m_session(session) {}

int NodeModel::rowOf(NodeId id) const {
    const auto found = m_rowOf.find(id);
    return found == m_rowOf.end() ? -1 : found->second;
}

void NodeModel::setFilter(const QString& words) {
    m_filter = words;
    follow();
}

void NodeModel::followLaunch() {
    if (const std::pair now(m_session.trace.run(), m_session.trace.launch()); std::exchange(m_slackOf, now) != now) {
        const TracedLaunch* launch = knowsEdges(m_session) ? m_session.trace.shownLaunch() : nullptr;
        m_slack = launch != nullptr ? slackIn(m_session.trace.run()->topology, *launch) : decltype(m_slack)();
    }
}

void NodeModel::follow() {
    followLaunch();
    m_tallies.clear();
    for (const Finding& finding : m_session.findings.get()) {
        for (const NodeId id : finding.nodes) {
            Tally& tally = m_tallies[id];
            tally = {std::min(tally.worst, finding.severity), tally.count + 1};
        }
    }
    if (std::vector<Row> rows = sortedRows(); rows != m_rows) {
        beginResetModel();
        m_rows = std::move(rows);
        m_rowOf.clear();
        for (int row = 0; row < rowCount(); ++row) {
            m_rowOf.emplace(m_rows[row].id, row);
        }
        endResetModel();
    } else if (!m_rows.empty()) {
        emit dataChanged(index(0, 0), index(rowCount() - 1, ColumnCount - 1));
    }
    emit headerDataChanged(Qt::Horizontal, TimeColumn, TimeColumn);
}

std::vector<NodeModel::Row> NodeModel::sortedRows() const {
    using Keyed = std::pair<std::pair<std::int64_t, QString>, Row>;
    std::vector<Keyed> keyed;
    NodeSearch search(m_session, m_filter);
    std::uint32_t place = 0;
    for (const NodeIndex index : m_session.document.topology().order()) {
        const Row row{m_session.document.topology().node(index).id, ++place};
        if (search.matches(index)) {
            keyed.emplace_back(sortKey(row), row);
        }
    }
    const auto precedes = [this](const Keyed& a, const Keyed& b) {
        return m_sortOrder == Qt::AscendingOrder ? a.first < b.first : b.first < a.first;
    };
    if (!std::ranges::is_sorted(keyed, precedes)) {
        std::ranges::stable_sort(keyed, precedes);
    }
    std::vector<Row> rows(keyed.size());
    std::ranges::transform(keyed, rows.begin(), &Keyed::second);
    return rows;
}

std::pair<std::int64_t, QString> NodeModel::sortKey(const Row& row) const {
    if (m_sortColumn == OrderColumn) {
        return {row.place, {}};
    }
    if (m_sortColumn >= TimeColumn && m_sortColumn <= SlackColumn) {
        return {timeIn(row.id, m_sortColumn).value_or(Nanoseconds(-1)).count(), {}};
    }
    if (m_sortColumn == FindingsColumn) {
        const auto tally = m_tallies.find(row.id);
        return {tally == m_tallies.end() ? 0 : 3 - static_cast<int>(tally->second.worst), {}};
    }
    constexpr qsizetype longestKey = 120;
    return {0, text(row, *m_session.document.topology().indexOf(row.id), m_sortColumn).left(longestKey).toCaseFolded()};
}

void NodeModel::sort(int column, Qt::SortOrder order) {
    m_sortColumn = std::max(column, 0);
    m_sortOrder = order;
    follow();
}

const NodeTimes* NodeModel::timesOf(NodeId id) const {
    const auto index = m_session.trace.run() ? m_session.trace.indexInRun(*m_session.trace.run(), id) : std::nullopt;
    return index ? m_session.trace.analysis()->timesOf(*index) : nullptr;
}

std::optional<Nanoseconds> NodeModel::timeIn(NodeId id, int column) const {
    const NodeTimes* times = timesOf(id);
    if (times == nullptr) {
        return std::nullopt;
    }
    if (column == SlackColumn) {
        const NodeIndex index = *m_session.trace.indexInRun(*m_session.trace.run(), id);
        const bool isKnown = m_slackOf.first == m_session.trace.run() && index < m_slack.size() && m_slack[index];
        return isKnown ? std::optional(m_slack[index]->slack) : std::nullopt;
    }
    return column == TimeColumn    ? times->duration.median
           : column == AddedColumn ? times->added
                                   : times->duration.high - times->duration.low;
}

QString NodeModel::text(const Row& row, NodeIndex index, int column) const {
    const Node& node = m_session.document.topology().node(index);
    const NodeTimes* times = column >= TimeColumn ? timesOf(row.id) : nullptr;
    switch (column) {
    case OrderColumn:
        return cardTitle(node, m_session) != qt(node.name) ? qt(node.name) : QString::number(row.place);
    case NameColumn:
        return cardTitle(node, m_session);
    case KindColumn:
        return kindLabel(node.kind());
    case SummaryColumn:
        return (node.isDisabled ? tr("disabled · ") : QString()) + summaryText(m_session, index);
    case AfterColumn:
        return dependencyText(m_session.document.topology(), index);
    case TimeColumn:
    case AddedColumn:
    case SlackColumn: {
        const auto time = timeIn(row.id, column);
        return time ? qt(*time) : QString();
    }
    case SpreadColumn:
        return times != nullptr ? qt(formatSpread(times->duration)) : QString();
    case CriticalColumn:
        return times != nullptr && m_session.trace.analysis()->isCritical(
                                       *m_session.trace.indexInRun(*m_session.trace.run(), row.id))
                   ? tr("yes")
                   : QString();
    default:
        return m_tallies.contains(row.id) ? QString::number(m_tallies.at(row.id).count) : QString();
    }
}

int NodeModel::rowCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(m_rows.size());
}

int NodeModel::columnCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : ColumnCount;
}

QVariant NodeModel::data(const QModelIndex& index, int role) const {
    const NodeId id = nodeAt(index.row());
    const auto place = m_session.document.topology().indexOf(id);
    if (!place) {
        return {};
    }
    constexpr qsizetype longestCell = 300;
    const int column = index.column();
    switch (role) {
    case Qt::DisplayRole:
        return text(m_rows[index.row()], *place, column).left(longestCell);
    case Qt::ToolTipRole:
        return plainToolTip(text(m_rows[index.row()], *place, column));
    case Qt::TextAlignmentRole:
        return static_cast<int>(alignmentOf(column));
    case Qt::ForegroundRole:
        return column == NameColumn || (column == TimeColumn && !m_session.trace.runIsStale()) ? colours().text
                                                                                               : colours().dim;
    case Qt::DecorationRole:
        if (column == FindingsColumn && m_tallies.contains(id)) {
            return severityIcon(m_tallies.at(id).worst);
        }
        return column == NameColumn ? kindIcon(m_session.document.topology().node(*place).kind()) : QVariant();
    default:
        return {};
    }
}

QVariant NodeModel::headerData(int section, Qt::Orientation orientation, int role) const {
    if (orientation != Qt::Horizontal || section < 0 || section >= ColumnCount) {
        return {};
    }
    if (role == Qt::TextAlignmentRole) {
        return static_cast<int>(alignmentOf(section));
    }
    if (role == Qt::ToolTipRole && section == TimeColumn) {
        const RunPointer& run = m_session.trace.run();
        return !run ? tr("Run the graph to measure its nodes.")
               : run->device.name.empty()
                   ? tr("The median of the traced launches.")
                   : plainToolTip(tr("The median of the launches traced on %1.").arg(qt(run->device.name)));
    }
    if (role != Qt::DisplayRole) {
        return {};
    }
    const QString time = m_session.trace.runIsStale()                            ? tr("Before the edit")
                         : m_session.trace.run() && !m_session.trace.runIsLive() ? tr("Recorded")
                                                                                 : tr("Measured");
    return QStringList{"#",           tr("Name"),      tr("Kind"),           tr("Does"),  tr("After"),
                       time,          tr("p5 to p95"), tr("Non-overlapped"), tr("Slack"), tr("Critical path"),
                       tr("Findings")}
        .at(section);
}

} // namespace heddle::ui
