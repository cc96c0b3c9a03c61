#include "ui/help/HelpMenu.h"

#include "ui/help/ManualWindow.h"
#include "ui/help/Shortcuts.h"
#include "ui/widgets/Boxes.h"
#include "ui/widgets/Focus.h"
#include "ui/widgets/Widgets.h"

#include <QCoreApplication>
#include <QDialog>
#include <QMainWindow>
#include <QMenu>
#include <QPointer>

namespace heddle::ui {
namespace {

/// All the main windows share one manual. An empty `page` leaves it at the page that it shows.
void openManual(const QString& page) {
    static QPointer<ManualWindow> manual;
    const bool isNew = manual.isNull();
    if (isNew) {
        // Without a manual, the window names the place where an installation has it.
        const QDir installed(QDir::cleanPath(QCoreApplication::applicationDirPath() + "/../share/heddle/manual"));
        // With a parent, it would always cover the window that it describes.
        manual = new ManualWindow(manualFolder().value_or(installed));
        manual->setAttribute(Qt::WA_DeleteOnClose);
        manual->setAttribute(Qt::WA_QuitOnClose, false);
        manual->setWindowIcon(QIcon(":/icons/heddle.svg"));
    }
    bringForward(*manual);
    if (isNew || !page.isEmpty()) {
        manual->showPage(page.isEmpty() ? manualContentsPage : page);
    }
}

QWidget* makeAboutWindow(QMainWindow& window) {
    auto* dialog = new QDialog(&window);
    dialog->setWindowTitle(QObject::tr("About Heddle"));
    auto* logo = new QLabel;
    logo->setPixmap(QIcon(":/icons/heddle.svg").pixmap(QSize(64, 64), window.devicePixelRatioF()));
    QLabel* versions = makeLabel(QObject::tr("Version %1, with Qt %2").arg(HEDDLE_VERSION, qVersion()));
    versions->setTextInteractionFlags(Qt::TextSelectableByMouse);
    QLabel* licences = makeLabel(QObject::tr("Heddle is free software under the MIT licence.\nIt uses Qt under the GNU "
                                             "LGPL, version 3."),
                                 TextStyle::Body, Role::Dim);
    QPushButton* read = makeButton(QObject::tr("Read the licence"), "about.licence", Role::Link, [dialog] {
        dialog->close();
        openManual("LICENSE");
    });
    QPushButton* close = makeButton(QObject::tr("Close"), "about.close", Role::Plain, [dialog] { dialog->close(); });
    QLayout* text = columnLayout(nullptr, {}, spacing::normal,
                                 {makeLabel("Heddle", TextStyle::Display),
                                  makeLabel(QObject::tr("An editor and profiler for CUDA graphs")), versions, licences,
                                  Gap{spacing::normal}, rowLayout(nullptr, {}, defaultGap, {read, Spring{}, close})});
    constexpr int margin = spacing::margin + spacing::normal;
    rowLayout(dialog, {margin, margin, margin, margin}, margin, {BoxItem(logo, 0, Qt::AlignTop), text})
        ->setSizeConstraint(QLayout::SetFixedSize);
    close->setDefault(true);
    close->setFocus();
    return dialog;
}

/// Makes the window afresh unless it is open, so that it shows what is true now.
void openHelpWindow(QMainWindow& window, const QString& name, QWidget* (*make)(QMainWindow&)) {
    auto* shown = window.findChild<QWidget*>(name, Qt::FindDirectChildrenOnly);
    if (shown == nullptr || shown->isHidden()) {
        delete shown;
        shown = make(window);
        shown->setObjectName(name);
    }
    bringForward(*shown);
}

} // namespace

void fillHelpMenu(QMenu& menu, QMainWindow& window) {
    menu.addAction(QMenu::tr("Manual"), Qt::Key_F1, &window, [] { openManual({}); });
    menu.addAction(QMenu::tr("Glossary"), &window, [] { openManual("docs/glossary.md"); });
    menu.addAction(QMenu::tr("Keyboard shortcuts"), &window,
                   [&window] { openHelpWindow(window, "shortcuts", makeShortcutsWindow); });
    menu.addSeparator();
    menu.addAction(QMenu::tr("About Heddle"), &window, [&window] { openHelpWindow(window, "about", makeAboutWindow); });
}

} // namespace heddle::ui
