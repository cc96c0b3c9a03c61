#pragma once

#include "ui/session/Runner.h"

#include <QWidget>

class QMenu;
class QStackedWidget;
class QTabBar;

namespace heddle::ui {

/// The tabs under the canvas.
class Panels : public QWidget {
    Q_OBJECT

public:
    Panels(Session& session, Compiler& compiler, Runner& runner, QWidget* parent = nullptr);

    /// False if no panel has this name.
    bool showPanel(const QString& name);
    void fillMenu(QMenu& menu);

private:
    void add(const QString& name, const QString& title, QWidget* panel);

    QTabBar* m_tabs;
    QStackedWidget* m_pages;
    QStringList m_names;
};

} // namespace heddle::ui
