#include "ui/help/ManualWindow.h"

#include "ui/help/GroupedList.h"
#include "ui/help/ManualView.h"
#include "ui/widgets/Boxes.h"
#include "ui/widgets/Icons.h"
#include "ui/widgets/Text.h"
#include "ui/widgets/Widgets.h"

#include <QDesktopServices>
#include <QLineEdit>
#include <QMouseEvent>
#include <QScreen>
#include <QScrollBar>
#include <QShortcut>
#include <QSignalBlocker>
#include <QSplitter>
#include <QTreeWidgetItemIterator>

#include <utility>

namespace heddle::ui {
namespace {

QUrl targetOfRow(const QTreeWidgetItem* row) {
    return row != nullptr ? row->data(0, Qt::UserRole).toUrl() : QUrl();
}

} // namespace

ManualWindow::ManualWindow(const QDir& folder)
    : m_root(QUrl::fromLocalFile(folder.absolutePath() + '/')),
      m_contents(manualContents(folder)),
      m_index(m_contents),
      m_back(makeButton(
          tr("Back"), "manual.back", Role::Plain, [this] { step(-1); }, tr("Alt+Left"))),
      m_forward(makeButton(
          tr("Forward"), "manual.forward", Role::Plain, [this] { step(1); }, tr("Alt+Right"))),
      m_find(identify(new QLineEdit, "manual.find", tr("Find in the manual"))),
      m_noResults(makeWrappedLabel(tr("No section has all of these words."))),
      m_list(identify(new GroupedList(1), "manual.contents", tr("Contents"))),
      m_view(new ManualView) {
    setObjectName("manual");
    setWindowTitle(tr("Heddle manual"));
    m_find->setPlaceholderText(tr("Find in the manual   Ctrl+F"));
    m_find->setClearButtonEnabled(true);
    m_find->addAction(themedIcon("search"), QLineEdit::LeadingPosition);

    constexpr int gap = spacing::normal;
    auto* columns = new QSplitter;
    columns->setHandleWidth(1);
    columns->setChildrenCollapsible(false);
    columns->addWidget(widgetWith(
        columnLayout(nullptr, {gap, gap, gap, 0}, gap,
                     {rowLayout(nullptr, {}, gap, {m_back, m_forward}), m_find, m_noResults, BoxItem(m_list, 1)})));
    columns->addWidget(m_view);
    columns->setStretchFactor(1, 1);
    rowLayout(this, {}, 0, {columns});
    const int letter = fontOf(TextStyle::Body).pixelSize();
    resize(QSize(90 * letter, 64 * letter).boundedTo(screen()->availableSize() * 0.92));
    columns->setSizes({24 * letter, width() - 24 * letter});

    connect(m_view, &QTextBrowser::anchorClicked, this,
            [this](const QUrl& link) { follow(m_history.at(m_place).page.resolved(link)); });
    connect(m_list, &QTreeWidget::currentItemChanged, this, &ManualWindow::choose);
    connect(m_find, &QLineEdit::textChanged, this, &ManualWindow::search);
    addShortcuts();
    search();
    m_view->setFocus();
}

void ManualWindow::addShortcuts() {
    const auto bind = [this](const QKeySequence& keys, const auto& run) {
        connect(new QShortcut(keys, this), &QShortcut::activated, this, run);
    };
    bind(Qt::ALT | Qt::Key_Left, [this] { step(-1); });
    bind(Qt::ALT | Qt::Key_Right, [this] { step(1); });
    bind(Qt::CTRL | Qt::Key_W, [this] { close(); });
    bind(Qt::Key_Escape, [this] { m_find->text().isEmpty() ? static_cast<void>(close()) : m_find->clear(); });
    bind(Qt::CTRL | Qt::Key_F, [this] {
        m_find->setFocus();
        m_find->selectAll();
    });
    connect(m_find, &QLineEdit::returnPressed, this, [this] {
        QTreeWidgetItem* next = m_list->currentItem() != nullptr ? m_list->itemBelow(m_list->currentItem()) : nullptr;
        next = next != nullptr ? next : m_list->topLevelItem(0);
        m_list->setCurrentItem(next != nullptr && next->childCount() > 0 ? next->child(0) : next);
    });
}

void ManualWindow::showPage(const QString& page) {
    follow(m_root.resolved(QUrl(page)));
}

void ManualWindow::follow(const QUrl& link) {
    if (!link.isLocalFile()) {
        QDesktopServices::openUrl(link);
        return;
    }
    if (m_place >= 0) {
        m_history.at(m_place).scrolled = m_view->verticalScrollBar()->value();
    }
    if (m_place < 0 || m_history.at(m_place).page != link) {
        m_history.resize(++m_place);
        m_history.push_back({link});
    }
    showPlace();
}

void ManualWindow::choose(const QTreeWidgetItem* row) {
    if (const QUrl target = targetOfRow(row); !target.isEmpty()) {
        follow(target);
        m_view->revealMark();
    }
}

void ManualWindow::step(int by) {
    if (m_place + by >= 0 && std::cmp_less(m_place + by, m_history.size())) {
        m_history.at(m_place).scrolled = m_view->verticalScrollBar()->value();
        m_place += by;
        showPlace();
        m_view->scrollTo(m_history.at(m_place).scrolled);
    }
}

void ManualWindow::search() {
    const QStringList words = m_find->text().split(' ', Qt::SkipEmptyParts);
    const QSignalBlocker unchosen(m_list);
    m_list->clear();
    for (const ManualGroup& group : words.isEmpty() ? m_contents : m_index.find(words)) {
        QTreeWidgetItem* title = m_list->addGroup(group.title);
        for (const ManualLink& link : group.links) {
            auto* row = new QTreeWidgetItem(title, {link.title});
            row->setData(0, Qt::UserRole, link.target);
            row->setToolTip(0, plainToolTip(link.title));
        }
    }
    m_noResults->setVisible(m_list->topLevelItemCount() == 0);
    m_view->markWords(words);
    if (words.isEmpty()) {
        selectShownPage();
    }
}

void ManualWindow::showPlace() {
    m_view->showPage(m_history.at(m_place).page);
    m_back->setEnabled(m_place > 0);
    m_forward->setEnabled(std::cmp_less(m_place + 1, m_history.size()));
    selectShownPage();
}

void ManualWindow::selectShownPage() {
    const QUrl page = m_place >= 0 ? m_history.at(m_place).page : m_root;
    QTreeWidgetItemIterator row(m_list);
    while (*row != nullptr && targetOfRow(*row) != page && targetOfRow(*row) != page.adjusted(QUrl::RemoveFragment)) {
        ++row;
    }
    const QSignalBlocker unchosen(m_list);
    m_list->setCurrentItem(*row);
}

void ManualWindow::mousePressEvent(QMouseEvent* event) {
    if (event->button() == Qt::BackButton || event->button() == Qt::ForwardButton) {
        step(event->button() == Qt::BackButton ? -1 : 1);
    }
}

} // namespace heddle::ui
