#include "ui/panels/executables/ExecutableNodes.h"

#include "engine/analysis/Compare.h"
#include "ui/widgets/Icons.h"
#include "ui/widgets/Text.h"

namespace heddle::ui {

std::optional<Executable> upcomingExecutable(const Session& session, const Runner& runner) {
    const Executable* current = runner.executables().current();
    if (!current) {
        return std::nullopt;
    }
    Executable executable = *current;
    if (executable.followsEditor) {
        takeGraph(executable, session.document.get(), session.document.graph());
    }
    return executable;
}

void ExecutableNodes::show(const Executable& executable) {
    const auto sameName = [](const Shared<Node>& a, const Shared<Node>& b) { return a->name == b->name; };
    const bool sameRows = std::ranges::equal(executable.graph().nodes, m_executable.graph().nodes, sameName);
    if (!sameRows) {
        beginResetModel();
    }
    m_executable = executable;
    const Graph* inDocument = m_session.document.get().find(executable.graph().name);
    m_inDocument = Topology(inDocument ? *inDocument : executable.graph());
    if (!sameRows) {
        endResetModel();
    } else if (rowCount() != 0) {
        emit dataChanged(index(0, NodeColumn), index(rowCount() - 1, DifferenceColumn));
    }
}

std::optional<int> ExecutableNodes::rowOf(const NodeName& name) const {
    const auto& nodes = m_executable.graph().nodes;
    const auto found = std::ranges::find_if(nodes, [&](const Shared<Node>& node) { return node->name == name; });
    return found == nodes.end() ? std::nullopt : std::optional(static_cast<int>(found - nodes.begin()));
}

int ExecutableNodes::rowCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(m_executable.graph().nodes.size());
}

int ExecutableNodes::columnCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : 2;
}

QString ExecutableNodes::differenceOf(const Node& node) const {
    const auto overridden = m_executable.overrides.find(node.name);
    const bool isOverridden = overridden != m_executable.overrides.end();
    QStringList parts;
    if (m_executable.disabled.contains(node.name)) {
        parts << "disabled";
    } else if (node.isDisabled) {
        parts << "disabled in the graph";
    }
    if (const auto index = m_inDocument.indexOf(node.name); !index) {
        parts << "no longer in the graph";
    } else if (const auto changes = changedFields(m_inDocument.node(*index).operation,
                                                  isOverridden ? overridden->second : node.operation,
                                                  m_executable.version.currentFacts());
               !changes.empty()) {
        parts << (isOverridden ? "overridden: " : "older version: ") + qt(describe(changes));
    }
    return parts.join("; ");
}

QVariant ExecutableNodes::data(const QModelIndex& index, int role) const {
    if (!index.isValid()) {
        return {};
    }
    const Node& node = nodeAt(index.row());
    const bool isName = index.column() == NodeColumn;
    if (role == Qt::DisplayRole) {
        return isName ? qt(node.name) : differenceOf(node);
    }
    if (role == Qt::ToolTipRole) {
        const std::string help = "Clear the box to disable the node in this executable graph only.";
        return plainToolTip(isName ? qt(whyNotDisable(m_executable, node.name).value_or(help)) : differenceOf(node));
    }
    if (role == Qt::ForegroundRole && !isName) {
        return colours().warning;
    }
    if (role == Qt::DecorationRole && isName) {
        return kindIcon(node.kind());
    }
    if (role == Qt::CheckStateRole && isName) {
        return node.isDisabled || m_executable.disabled.contains(node.name) ? Qt::Unchecked : Qt::Checked;
    }
    return {};
}

bool ExecutableNodes::setData(const QModelIndex& index, const QVariant& value, int role) {
    if (!index.isValid() || role != Qt::CheckStateRole) {
        return false;
    }
    const NodeName name = nodeAt(index.row()).name;
    if (const auto refusal = whyNotDisable(m_executable, name)) {
        emit m_session.messages.problem(qt(*refusal));
        return false;
    }
    if (nodeAt(index.row()).isDisabled) {
        emit m_session.messages.problem(
            tr("The graph itself disables %1. Select it on the canvas, and press D to enable it.").arg(qt(name)));
        return false;
    }
    if (value.toInt() == Qt::Checked) {
        m_executable.disabled.erase(name);
    } else {
        m_executable.disabled.insert(name);
    }
    m_runner.executables().change(m_executable);
    return true;
}

Qt::ItemFlags ExecutableNodes::flags(const QModelIndex& index) const {
    return QAbstractTableModel::flags(index).setFlag(Qt::ItemIsUserCheckable, index.column() == NodeColumn);
}

QVariant ExecutableNodes::headerData(int section, Qt::Orientation orientation, int role) const {
    if (orientation == Qt::Horizontal && role == Qt::ToolTipRole && section != NodeColumn) {
        return plainToolTip("How the node differs from the graph " + qt(m_executable.graph().name) + '.');
    }
    if (orientation != Qt::Horizontal || role != Qt::DisplayRole) {
        return {};
    }
    return section == NodeColumn ? "Enabled nodes" : "Difference";
}

} // namespace heddle::ui
