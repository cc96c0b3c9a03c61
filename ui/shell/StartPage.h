#pragma once

#include <QWidget>

namespace heddle::ui {

class FileCommands;

/// What the window shows until there is a document: ways to get one. The arrow keys move among them, and Enter
/// takes one.
class StartPage : public QWidget {
    Q_OBJECT

public:
    StartPage(FileCommands& files, QAction& record, QWidget* lessons, QWidget* parent = nullptr);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void focusBeside(const QWidget& from, int direction);
};

} // namespace heddle::ui
