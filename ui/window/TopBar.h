#pragma once

#include "ui/window/RunCommands.h"

#include <QWidget>

class QLabel;

namespace heddle::ui {

/// The file's name, the commands that are used most, the search and the GPU.
class TopBar : public QWidget {
    Q_OBJECT

public:
    struct Commands {
        RunCommands running;
        QAction* undo = nullptr;
        QAction* redo = nullptr;
        QAction* tidy = nullptr;
        QAction* fit = nullptr;
    };

    TopBar(Runner& runner, const Commands& commands, QWidget* search, QWidget* parent = nullptr);

    void setFileName(const QString& name);

signals:
    /// The user pressed the device pill.
    void deviceAsked(const QString& description);

private:
    QWidget* makeDevicePill(Runner& runner);

    QLabel* m_fileName;
};

} // namespace heddle::ui
