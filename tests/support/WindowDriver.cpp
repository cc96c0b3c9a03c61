#include "tests/support/WindowDriver.h"

#include "ui/widgets/Text.h"

#include <QAbstractItemView>
#include <QApplication>
#include <QCheckBox>
#include <QComboBox>
#include <QDialogButtonBox>
#include <QLabel>
#include <QLineEdit>
#include <QListWidget>
#include <QMenu>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QScrollArea>
#include <QSettings>
#include <QTabBar>
#include <QTest>

namespace heddle::test {
namespace {

using namespace ui;

void insist(bool condition, const QString& complaint) {
    if (!condition) {
        qWarning("%s", qPrintable(complaint));
        throw std::runtime_error(utf8(complaint));
    }
}

QWindow* nativeWindowOf(const QWidget& widget) {
    return widget.window()->windowHandle();
}

QPoint inWindow(const QWidget& widget, QPoint point) {
    return widget.mapTo(widget.window(), point);
}

void scrollTo(QWidget& widget) {
    for (QWidget* owner = widget.parentWidget(); owner != nullptr; owner = owner->parentWidget()) {
        if (auto* area = qobject_cast<QScrollArea*>(owner)) {
            area->ensureWidgetVisible(&widget);
        }
    }
}

int rowOfChoice(const QComboBox& box, const QString& value) {
    const int exact = box.findText(value);
    return exact >= 0 ? exact : box.findText(value, Qt::MatchStartsWith);
}

} // namespace

WindowDriver::WindowDriver(QSize size) {
    QApplication::setAttribute(Qt::AA_DontUseNativeDialogs);
    QSettings().remove("layouts");
    m_window.resize(size);
    m_window.show();
    activate();
    settle();
}

void WindowDriver::activate() {
    m_window.activateWindow();
    insist(QTest::qWaitForWindowActive(&m_window), "The window did not become active.");
}

const Node& WindowDriver::node(const QString& name) {
    const Node* found = session().document.graph().find(NodeName(utf8(name)));
    insist(found != nullptr, "There is no node called " + name);
    return *found;
}

QWidget& WindowDriver::widget(const QString& name) {
    QWidget* found = nullptr;
    const auto search = [&] {
        for (QWidget* candidate : m_window.findChildren<QWidget*>()) {
            if (candidate->isVisible() &&
                (candidate->objectName() == name || (found == nullptr && candidate->accessibleName() == name))) {
                found = candidate;
            }
        }
        return found != nullptr;
    };
    QApplication::processEvents();
    waitUntil(search, "a visible widget called " + name);
    return *found;
}

QString WindowDriver::toast() {
    const auto* text = m_window.findChild<QLabel*>("toast.text");
    return text->isVisible() ? text->text() : QString();
}

void WindowDriver::waitUntil(const std::function<bool()>& condition, const QString& what, std::chrono::seconds limit) {
    insist(QTest::qWaitFor(condition, static_cast<int>(limit.count()) * 1000), "Waited in vain for " + what);
}

void WindowDriver::settle(std::chrono::seconds limit) {
    QApplication::processEvents();
    waitUntil([this] { return m_window.isSettled(); }, "the window to settle", limit);
    QApplication::processEvents();
}

void WindowDriver::click(QWidget& target, QPoint point, Qt::KeyboardModifiers modifiers) {
    QTest::mouseClick(nativeWindowOf(target), Qt::LeftButton, modifiers, inWindow(target, point));
}

void WindowDriver::doubleClick(QWidget& target, QPoint point) {
    QTest::mouseDClick(nativeWindowOf(target), Qt::LeftButton, {}, inWindow(target, point));
}

void WindowDriver::rightClick(QPoint inCanvas) {
    QTest::mouseClick(nativeWindowOf(canvas()), Qt::RightButton, {}, inWindow(canvas(), inCanvas));
}

void WindowDriver::drag(QWidget& target, QPoint from, QPoint to, const std::function<void()>& beforeRelease,
                        Qt::MouseButton button) {
    constexpr int steps = 4;
    QWindow* native = nativeWindowOf(target);
    const QPoint start = inWindow(target, from);
    QTest::mouseMove(native, start);
    QTest::mousePress(native, button, {}, start);
    for (int step = 1; step <= steps; ++step) {
        QTest::mouseMove(native, start + (to - from) * step / steps);
    }
    if (beforeRelease) {
        beforeRelease();
    }
    QTest::mouseRelease(native, button, {}, start + to - from);
}

void WindowDriver::key(Qt::Key key, Qt::KeyboardModifiers modifiers) {
    QTest::keyClick(m_window.windowHandle(), key, modifiers);
}

void WindowDriver::type(const QString& text) {
    for (const QChar letter : text) {
        if (letter == '\n') {
            key(Qt::Key_Return);
        } else {
            QTest::sendKeyEvent(QTest::Click, m_window.windowHandle(), static_cast<Qt::Key>(letter.toUpper().unicode()),
                                QString(letter), Qt::NoModifier);
        }
    }
}

void WindowDriver::press(const QString& button) {
    QWidget& target = widget(button);
    insist(target.isEnabled(), button + " is disabled.");
    scrollTo(target);
    click(target, target.rect().center());
}

void WindowDriver::command(const QString& words) {
    key(Qt::Key_K, Qt::ControlModifier);
    insist(widget("search").hasFocus(), "Ctrl+K did not lead to the search.");
    type(words + '\n');
}

Dock& WindowDriver::panel(const QString& name) {
    Dock* dock = m_window.docks().find(name);
    insist(dock != nullptr, "There is no panel called " + name);
    return *dock;
}

QStringList WindowDriver::tabs() {
    settle();
    QStringList names;
    for (const Dock* dock : m_window.docks().docks()) {
        if (m_window.docks().isOffered(*dock)) {
            names << dock->name();
        }
    }
    names.removeIf([](const QString& name) { return name == "palette" || name == "graphs" || name == "inspector"; });
    return names;
}

std::pair<QTabBar*, int> WindowDriver::tabOf(const QString& name) {
    for (QTabBar* bar : tabBarsOf(m_window.docks())) {
        for (int index = 0; index < bar->count(); ++index) {
            if (dockOfTab(m_window.docks(), *bar, index) == &panel(name)) {
                return {bar, index};
            }
        }
    }
    return {nullptr, -1};
}

void WindowDriver::showPanel(const QString& name) {
    QApplication::processEvents();
    const auto [bar, index] = tabOf(name);
    if (bar != nullptr && bar->sizeHint().width() <= bar->width()) {
        click(*bar, bar->tabRect(index).center());
    } else {
        command("Go to " + panel(name).windowTitle());
    }
    QApplication::processEvents();
    insist(panel(name).isInFront(), "The panel " + name + " did not come to the front.");
}

void WindowDriver::chooseFromMenu(const QString& text) {
    const auto openMenu = [] { return qobject_cast<QMenu*>(QApplication::activePopupWidget()); };
    waitUntil([&] { return openMenu() != nullptr; }, "a menu");
    QMenu* menu = openMenu();
    const QList<QAction*> actions = menu->actions();
    const auto found = std::ranges::find(actions, text, &QAction::text);
    insist(found != actions.end() && (*found)->isEnabled(), "The menu does not offer " + text);
    const QPoint point = menu->actionGeometry(*found).center();
    QTest::mouseMove(menu->windowHandle(), point);
    click(*menu, point);
    activate();
}

void WindowDriver::answerDialog(const std::function<void()>& trigger, const std::function<void(QWidget&)>& act) {
    bool answered = false;
    QTimer poll;
    QObject::connect(&poll, &QTimer::timeout, [&] {
        if (QWidget* dialog = QApplication::activeModalWidget()) {
            poll.stop();
            answered = true;
            act(*dialog);
        }
    });
    poll.start(10);
    trigger();
    waitUntil([&] { return answered; }, "a dialog");
    activate();
}

void WindowDriver::answerFileDialog(Qt::Key shortcut, Qt::KeyboardModifiers modifiers, const QString& path) {
    answerDialog([&] { key(shortcut, modifiers); },
                 [&](QWidget& dialog) {
                     auto* name = dialog.findChild<QLineEdit*>("fileNameEdit");
                     if (name == nullptr) {
                         dialog.close();
                         return;
                     }
                     QTest::keyClick(name, Qt::Key_A, Qt::ControlModifier);
                     // In one stroke: offscreen, the dialog would keep each folder on the way selected, and enter it.
                     QTest::sendKeyEvent(QTest::Click, name, Qt::Key_Slash, path, Qt::NoModifier);
                     if (QWidget* completions = QApplication::activePopupWidget()) {
                         completions->close();
                     }
                     const auto* buttons = dialog.findChild<QDialogButtonBox*>();
                     QPushButton* save = buttons->button(QDialogButtonBox::Save);
                     QTest::mouseClick(save != nullptr ? save : buttons->button(QDialogButtonBox::Open),
                                       Qt::LeftButton);
                     dialog.close();
                 });
    settle();
    insist(session().files.path() == ui::absolutePath(path.toStdString()),
           "The window does not show " + path + ". " + toast());
}

void WindowDriver::saveAs(const QString& path) {
    answerFileDialog(Qt::Key_S, Qt::ControlModifier | Qt::ShiftModifier, path);
}

void WindowDriver::openFile(const QString& path) {
    answerFileDialog(Qt::Key_O, Qt::ControlModifier, path);
}

QRect WindowDriver::cardOf(const QString& name) {
    waitUntil([this] { return canvas().isSettled(); }, "the layout");
    const SceneCard* card = canvas().scene().find(node(name).id);
    insist(card != nullptr, name + " is not in the scope on show.");
    return canvas().view().toWidget(card->box).toRect();
}

QPoint WindowDriver::middleOfEdge(const QString& from, const QString& to) {
    const Wire* wire = canvas().scene().find(EdgeEnds{node(from).id, node(to).id});
    insist(wire != nullptr, "There is no edge from " + from + " to " + to);
    return canvas().view().toWidget(canvas().scene().pathOf(*wire).pointAtPercent(0.5)).toPoint();
}

void WindowDriver::bringIntoView(const QStringList& names) {
    const QRect clear = canvas().rect().adjusted(12, 44, -12, -60);
    if (!std::ranges::all_of(names, [&](const QString& name) { return clear.contains(cardOf(name)); })) {
        press("fit");
    }
}

QString WindowDriver::addNode(const QString& stencil, std::optional<QPoint> point) {
    QWidget& entry = widget("palette." + stencil);
    const auto besideTheRest = [this] {
        const QRectF all = canvas().scene().bounds();
        return all.isNull() ? QPoint(190, canvas().height() / 2)
                            : canvas().view().toWidget(QPointF(all.right() + 220, all.center().y())).toPoint();
    };
    for (int turns = 0; !point && besideTheRest().x() > canvas().width() - 40 && turns < 30; ++turns) {
        turns == 0 ? press("fit") : command("Zoom out");
    }
    const std::size_t before = session().document.graph().nodes.size();
    drag(entry, entry.rect().center(), entry.mapFromGlobal(canvas().mapToGlobal(point.value_or(besideTheRest()))));
    insist(session().document.graph().nodes.size() == before + 1, "No " + stencil + " was added. " + toast());
    return qt(session().document.graph().nodes.back()->name);
}

QString WindowDriver::addBuffer() {
    press("addBuffer");
    insist(session().selection.get().buffer.has_value(), "No buffer was added.");
    return qt(*session().selection.get().buffer);
}

void WindowDriver::connectNodes(const QString& from, const QString& to) {
    bringIntoView({from, to});
    drag(canvas(), outputPort(cardOf(from)).toPoint(), inputPort(cardOf(to)).toPoint());
    insist(session().document.graph().find(EdgeEnds{node(from).id, node(to).id}) != nullptr,
           from + " was not connected to " + to + ". " + toast());
}

void WindowDriver::selectNode(const QString& name, Qt::KeyboardModifiers modifiers) {
    bringIntoView({name});
    click(canvas(), cardOf(name).center(), modifiers);
    insist(session().selection.get().nodes.contains(node(name).id), name + " was not selected.");
}

void WindowDriver::selectEdge(const QString& from, const QString& to) {
    bringIntoView({from, to});
    click(canvas(), middleOfEdge(from, to));
    insist(session().selection.get().edge == EdgeEnds{node(from).id, node(to).id}, "The edge was not selected.");
}

void WindowDriver::selectBuffer(const QString& name) {
    auto& list = dynamic_cast<QListWidget&>(widget("bufferList"));
    QListWidgetItem* item = list.findItems(name, Qt::MatchExactly).value(0);
    insist(item != nullptr, "There is no buffer called " + name);
    list.scrollToItem(item);
    click(*list.viewport(), list.visualItemRect(item).center());
}

void WindowDriver::setEdgeType(const QString& from, const QString& to, EdgeType type) {
    selectEdge(from, to);
    key(static_cast<Qt::Key>(Qt::Key_1 + static_cast<int>(type)));
    insist(session().document.graph().find(*session().selection.get().edge)->type == type, "The edge kept its type.");
}

void WindowDriver::setField(const QString& field, const QString& value) {
    QWidget& target = widget(field);
    // Nested layouts settle one level in each pass, and until then the field is not where the user would see it.
    for (int pass = 0; pass < 8; ++pass) {
        QApplication::sendPostedEvents(nullptr, QEvent::LayoutRequest);
    }
    scrollTo(target);
    auto* choices = qobject_cast<QComboBox*>(&target);
    if (auto* box = qobject_cast<QCheckBox*>(&target)) {
        if (box->isChecked() != (value == "true")) {
            click(target, {8, target.height() / 2});
        }
    } else if (choices != nullptr && !choices->isEditable()) {
        const int row = rowOfChoice(*choices, value);
        insist(row >= 0, field + " does not offer " + value);
        click(target, target.rect().center());
        QAbstractItemView* list = choices->view();
        waitUntil([list] { return list->isVisible(); }, "the list of " + field);
        QTest::keyClick(list, Qt::Key_Home);
        for (int step = 0; step < row && list->currentIndex().row() < row; ++step) {
            QTest::keyClick(list, Qt::Key_Down);
        }
        QTest::keyClick(list, Qt::Key_Return);
        activate();
    } else {
        click(target, {16, target.height() / 2});
        key(Qt::Key_A, Qt::ControlModifier);
        key(Qt::Key_Backspace);
        type(value + '\n');
    }
    QApplication::processEvents();
}

void WindowDriver::typeSource(const QString& text) {
    showPanel("source");
    const QList<QPlainTextEdit*> editors = m_window.findChildren<QPlainTextEdit*>();
    const auto editor = std::ranges::find_if(
        editors, [](const QPlainTextEdit* candidate) { return candidate->isVisible() && !candidate->isReadOnly(); });
    insist(editor != editors.end(), "The Source panel has no editor.");
    click(*(*editor)->viewport(), (*editor)->viewport()->rect().center());
    key(Qt::Key_A, Qt::ControlModifier);
    key(Qt::Key_Backspace);
    type(text);
}

} // namespace heddle::test
