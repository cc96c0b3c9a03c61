#pragma once

#include "ui/shell/RecordCommands.h"
#include "ui/shell/RunCommands.h"

#include <QWidget>

class QLabel;

namespace heddle::ui {

/// The file's name, the commands that are used most, the search and the GPU or, where nothing can be run, the source of
/// the numbers.
class TopBar : public QWidget {
    Q_OBJECT

public:
    struct Commands {
        QAction* backToStart = nullptr;
        RunCommands running;
        QAction* undo = nullptr;
        QAction* redo = nullptr;
        QAction* tidy = nullptr;
        QAction* fit = nullptr;
        RecordCommands recording;
        QAction* fold = nullptr;
        QAction* colour = nullptr;
    };

    TopBar(Session& session, Runner& runner, const ProgramRecorder& recorder, const Commands& commands, QWidget* search,
           QWidget* devicePill);

    void setFileName(const QString& name);

private:
    QLabel* m_fileName;
};

} // namespace heddle::ui
