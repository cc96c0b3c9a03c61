#pragma once

#include "tests/app/cli/LinkedProject.h"
#include "tests/support/Suite.h"
#include "tests/support/WindowDriver.h"

#include <QDialog>
#include <QLabel>
#include <QLineEdit>
#include <QListWidget>

namespace heddle::test {

/// The window, over a LinkedProject.
struct ProjectWindow : WindowDriver {
    explicit ProjectWindow(const LinkedProject& project, const QString& panel) : WindowDriver({1280, 720}) {
        window().open(project.path());
        settle();
        showPanel(panel);
    }

    template <class Widget>
    Widget& find(const QString& name) {
        return dynamic_cast<Widget&>(widget(name));
    }
    QString label(const QString& name) { return find<QLabel>(name).text(); }

    /// Clicks an entry in the Source panel's list of files.
    void chooseSource(const QString& text) {
        auto& list = find<QListWidget>("sourceFiles");
        QListWidgetItem* item = list.findItems(text, Qt::MatchStartsWith).at(0);
        list.scrollToItem(item);
        click(*list.viewport(), list.visualItemRect(item).center());
    }

    /// Keeps a picture of the window if HEDDLE_PICTURES names a folder.
    void picture(const QString& name) {
        if (qEnvironmentVariableIsSet("HEDDLE_PICTURES")) {
            settle();
            window().grab().save(qEnvironmentVariable("HEDDLE_PICTURES") + '/' + name + ".png");
        }
    }

    /// Presses the button, and gives the path to the file dialog that it opens.
    void chooseFile(const QString& button, const QString& path) {
        answerDialog([&] { press(button); },
                     [&](QWidget& dialog) {
                         dialog.findChild<QLineEdit*>("fileNameEdit")->setText(path);
                         dynamic_cast<QDialog&>(dialog).accept();
                         dialog.close();
                     });
    }
};

} // namespace heddle::test
