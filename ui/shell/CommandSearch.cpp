#include "ui/shell/CommandSearch.h"

#include "ui/canvas/Wording.h"
#include "ui/model/Observed.h"
#include "ui/panels/findings/NodeSearch.h"
#include "ui/shell/ApiNames.h"
#include "ui/shell/DetailRows.h"
#include "ui/widgets/Boxes.h"
#include "ui/widgets/Icons.h"
#include "ui/widgets/Text.h"
#include "ui/widgets/Widgets.h"

#include <QKeyEvent>
#include <QListWidget>
#include <QMenu>
#include <QMenuBar>
#include <QPointer>

namespace heddle::ui {
namespace {

constexpr std::size_t maxNodes = 100;

} // namespace

CommandSearch::CommandSearch(Session& session, const QMenuBar& menus, QWidget& window)
    : m_session(session), m_menus(menus), m_list(new QListWidget) {
    identify(this, "search", tr("Find a node or command"));
    setPlaceholderText(tr("Find a node or command   Ctrl+K"));
    setFocusPolicy(Qt::ClickFocus);
    setMinimumWidth(120);

    auto* frame = new QFrame(&window);
    setRole(frame, Role::Card);
    frame->hide();
    auto* layout = columnLayout(frame, {spacing::tight, spacing::tight, spacing::tight, spacing::tight});
    layout->addWidget(m_list);
    identify(m_list, "search.results", tr("Search results"));
    m_list->setItemDelegate(new DetailRows(m_list));
    m_list->setStyleSheet("QListWidget { background: transparent; }");
    m_list->setFocusPolicy(Qt::NoFocus);
    m_list->setFocusProxy(this);
    m_list->setUniformItemSizes(true);

    connect(this, &QLineEdit::textEdited, this, &CommandSearch::search);
    connect(m_list, &QListWidget::clicked, this, [this](const QModelIndex& index) { choose(index.row()); });
}

QSize CommandSearch::sizeHint() const {
    return {240, QLineEdit::sizeHint().height()};
}

void CommandSearch::search() {
    const QString query = text().trimmed();
    const QStringList words = query.split(' ', Qt::SkipEmptyParts);
    m_results.clear();
    if (!words.isEmpty()) {
        findInDocument(words);
    }
    findCommands(words);
    std::ranges::stable_sort(m_results, {}, [&](const Result& result) {
        return std::pair(result.text.compare(query, Qt::CaseInsensitive) != 0 && result.detail != query,
                         !result.text.startsWith(query, Qt::CaseInsensitive));
    });
    showResults();
}

void CommandSearch::findNodes(const QString& query) {
    const Topology& topology = m_session.document.topology();
    const auto offer = [&](NodeIndex index) {
        const Node& node = topology.node(index);
        const auto* kernel = node.as<Kernel>();
        const QString title = cardTitle(node, m_session);
        const QString detail = title != qt(node.name) ? qt(node.name)
                                                      : kindLabel(node.kind()).toLower() +
                                                            (kernel != nullptr ? ' ' + qt(kernel->function) : "");
        m_results.push_back({kindIcon(node.kind()), title, detail,
                             [this, id = node.id] { m_session.selection.reveal({.nodes = {id}}); }});
    };
    const auto named = topology.indexOf(NodeName(utf8(query)));
    if (named) {
        offer(*named);
    }
    NodeSearch search(m_session, query);
    for (NodeIndex index = 0; index < topology.size() && m_results.size() < maxNodes; ++index) {
        if (index != named && search.matches(index)) {
            offer(index);
        }
    }
}

void CommandSearch::findInDocument(const QStringList& words) {
    findNodes(words.join(' '));
    const auto& graphs = m_session.document.get().graphs;
    for (std::size_t index = 0; index < graphs.size() && m_results.size() < 2 * maxNodes; ++index) {
        if (graphs.size() > 1 && hasEveryWord(qt(graphs[index].name), words)) {
            m_results.push_back({themedIcon("child"), qt(graphs[index].name),
                                 tr("graph · %1").arg(countOf(graphs[index].nodes.size(), "node")),
                                 [this, index] { m_session.document.showGraph(index); }});
        }
    }
    for (const Buffer& buffer : m_session.document.get().buffers) {
        if (!m_session.document.isReadOnly() && hasEveryWord(qt(buffer.name) + " buffer", words)) {
            m_results.push_back(
                {{}, qt(buffer.name), tr("buffer · %1").arg(qt(buffer.size())), [this, name = buffer.name] {
                     m_session.selection.reveal({.buffer = name});
                 }});
        }
    }
}

void CommandSearch::findCommands(const QStringList& words) {
    std::vector<std::pair<QString, QList<QAction*>>> menus{{{}, m_menus.actions()}};
    for (std::size_t next = 0; next < menus.size(); ++next) {
        const auto [title, actions] = menus[next];
        for (QAction* action : actions) {
            const QString name = action->iconText();
            if (const QMenu* menu = action->menu()) {
                menus.emplace_back(name, menu->actions());
            } else if (!action->isSeparator() && action->isEnabled() && action->isVisible()) {
                const QString key = action->shortcut().toString(QKeySequence::NativeText);
                const QString place = key.isEmpty() ? title : title + " · " + key;
                const bool isNamed = hasEveryWord(title + ' ' + name, words);
                const QString apiName = isNamed ? QString() : apiNameMatching(words.join(' '), name);
                if (isNamed || !apiName.isEmpty()) {
                    const auto trigger = [target = QPointer(action)] {
                        if (target) {
                            target->trigger();
                        }
                    };
                    m_results.push_back({action->icon(), name, isNamed ? place : apiName, trigger, true});
                }
            }
        }
    }
}

void CommandSearch::showResults() {
    constexpr int maxRows = 12;
    constexpr int listWidth = 420;
    m_list->clear();
    for (const Result& result : m_results) {
        (new QListWidgetItem(result.icon, result.text, m_list))->setData(DetailRows::detailRole, result.detail);
    }
    if (m_results.empty()) {
        (new QListWidgetItem(tr("No node, buffer or command matches"), m_list))->setFlags(Qt::NoItemFlags);
    }
    m_list->setCurrentRow(0);
    QWidget* frame = m_list->parentWidget();
    const QPoint corner = mapTo(frame->parentWidget(), rect().bottomRight());
    frame->setGeometry(std::max(0, corner.x() - listWidth + 1), corner.y() + 6, listWidth,
                       std::min(m_list->count(), maxRows) * spacing::rowHeight + 2 * spacing::tight + 2);
    frame->show();
    frame->raise();
}

void CommandSearch::choose(int row) {
    if (row >= 0 && std::cmp_less(row, m_results.size())) {
        const Result chosen = m_results[row];
        emit chosen.isCommand ? finished() : foundInDocument();
        chosen.choose();
    }
}

void CommandSearch::keyPressEvent(QKeyEvent* event) {
    switch (event->key()) {
    case Qt::Key_Up:
    case Qt::Key_Down:
        m_list->setCurrentRow((m_list->currentRow() + m_list->count() + (event->key() == Qt::Key_Up ? -1 : 1)) %
                              std::max(1, m_list->count()));
        break;
    case Qt::Key_Return:
    case Qt::Key_Enter:
        choose(m_list->currentRow());
        break;
    case Qt::Key_Escape:
        emit finished();
        break;
    default:
        QLineEdit::keyPressEvent(event);
    }
}

void CommandSearch::focusInEvent(QFocusEvent* event) {
    QLineEdit::focusInEvent(event);
    search();
}

void CommandSearch::focusOutEvent(QFocusEvent* event) {
    QLineEdit::focusOutEvent(event);
    m_list->parentWidget()->hide();
    if (event->reason() != Qt::PopupFocusReason) {
        clear();
    }
}

} // namespace heddle::ui
