#pragma once

#include "tests/engine/analysis/MadeUp.h"
#include "tests/engine/rules/Sketch.h"
#include "tests/support/Suite.h"
#include "ui/model/Session.h"

#include <fmt/format.h>

#include <QAbstractButton>
#include <QAbstractItemView>
#include <QApplication>
#include <QComboBox>
#include <QLabel>
#include <QLineEdit>
#include <QMenu>

/// Works one panel by itself, with mouse and key events. A step that cannot be made throws, which fails the test.
namespace heddle::test {

inline void require(bool condition, const QString& what) {
    if (!condition) {
        throw std::runtime_error(what.toStdString());
    }
}

inline void present(QWidget& panel, QSize size) {
    panel.resize(size);
    panel.show();
    panel.activateWindow();
    require(QTest::qWaitForWindowActive(&panel), "The panel did not become active");
}

/// If HEDDLE_PICTURES names a folder.
inline void keepPicture(QWidget& panel, const QString& name) {
    if (qEnvironmentVariableIsSet("HEDDLE_PICTURES")) {
        QApplication::processEvents();
        panel.grab().save(qEnvironmentVariable("HEDDLE_PICTURES") + '/' + name + ".png");
    }
}

inline void settle(const ui::Session& session) {
    require(QTest::qWaitFor([&] { return !session.isBusy(); }), "The findings never came");
}

template <class Widget>
Widget* findShown(const QWidget& panel, const QString& name) {
    QApplication::processEvents();
    const auto all = panel.findChildren<Widget*>(name);
    const auto found = std::ranges::find_if(all, &QWidget::isVisible);
    return found == all.end() ? nullptr : *found;
}

template <class Widget>
Widget& shown(const QWidget& panel, const QString& name) {
    Widget* widget = findShown<Widget>(panel, name);
    require(widget != nullptr, "Not shown: " + name);
    return *widget;
}

inline QString labelText(const QWidget& panel, const QString& name) {
    return shown<QLabel>(panel, name).text();
}

inline void press(const QWidget& panel, const QString& name) {
    QTest::mouseClick(&shown<QAbstractButton>(panel, name), Qt::LeftButton);
}

inline void enter(const QWidget& panel, const QString& name, const QString& text) {
    auto& field = shown<QLineEdit>(panel, name);
    field.setFocus();
    QTest::keySequence(&field, QKeySequence::SelectAll);
    QTest::keyClick(&field, Qt::Key_Backspace);
    QTest::keyClicks(&field, text);
    QTest::keyClick(&field, Qt::Key_Return);
}

inline void pick(const QWidget& panel, const QString& name, const QString& text) {
    auto& box = shown<QComboBox>(panel, name);
    const int row = box.findText(text);
    require(row >= 0, "Not offered: " + text);
    QTest::keyClick(&box, Qt::Key_Space);
    box.view()->setCurrentIndex(box.model()->index(row, 0));
    QTest::keyClick(box.view(), Qt::Key_Return);
}

inline void chooseFromMenu(const QString& text) {
    auto* menu = qobject_cast<QMenu*>(QApplication::activePopupWidget());
    require(menu != nullptr, "No menu is open");
    const auto actions = menu->actions();
    const auto found =
        std::ranges::find_if(actions, [&](const QAction* action) { return action->text().startsWith(text); });
    require(found != actions.end(), "Not in the menu: " + text);
    QTest::mouseClick(menu, Qt::LeftButton, {}, menu->actionGeometry(*found).center());
}

/// Gives the sketch a source that names its kernels, as the one that its facts came from would.
inline Document withSource(Sketch sketch) {
    std::string source;
    for (const KernelFacts& kernel : (*sketch.document.facts)->kernels) {
        source += fmt::format("extern \"C\" __global__ void {}();\n", kernel.name.text);
    }
    sketch.document.source = source;
    sketch.document.facts->edit().sourceHash = stableHash(source);
    return sketch.document;
}

/// producer ~> consumer, with made-up spans: 0 to 120 µs, and 20 to 141 µs with a wait from 50 to 120.
inline void showOverlappedPair(ui::Session& session) {
    using namespace std::chrono_literals;
    Sketch sketch;
    const NodeId producer = sketch.add("producer", writes("x"));
    sketch.edge(producer, sketch.add("consumer", maps("x", "y", "waitMap")), EdgeType::Programmatic);
    session.reset(withSource(sketch));
    const RunPointer run = shared(
        madeUpRun(session.document.get(), {{{"producer", 0, 120, 19}, {"consumer", 20, 141, {}, 50, 120}}}, {143}));
    session.trace.showRun(run, true);
}

} // namespace heddle::test
