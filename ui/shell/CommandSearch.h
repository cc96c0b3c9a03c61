#pragma once

#include "ui/model/Session.h"

#include <QLineEdit>

class QListWidget;
class QMenuBar;

namespace heddle::ui {

/// Finds nodes, by their whole kernel names too, buffers, graphs and every enabled command of the menus.
/// A command is also found by the CUDA name for what it does. The results drop down over the window.
class CommandSearch : public QLineEdit {
    Q_OBJECT

public:
    CommandSearch(Session& session, const QMenuBar& menus, QWidget& window);

    QSize sizeHint() const override;

signals:
    /// The search is over, and the focus can go back to where it was.
    void finished();
    /// What was chosen is a part of the document, so the focus goes to the canvas.
    void foundInDocument();

protected:
    void keyPressEvent(QKeyEvent* event) override;
    void focusInEvent(QFocusEvent* event) override;
    void focusOutEvent(QFocusEvent* event) override;

private:
    struct Result {
        QIcon icon;
        QString text;
        QString detail;
        std::function<void()> choose;
        bool isCommand = false;
    };

    void search();
    void findNodes(const QString& query);
    void findInDocument(const QStringList& words);
    void findCommands(const QStringList& words);
    void showResults();
    void choose(int row);

    Session& m_session;
    const QMenuBar& m_menus;
    QListWidget* m_list;
    std::vector<Result> m_results;
};

} // namespace heddle::ui
