#pragma once

#include "ui/model/Runner.h"

#include <QWidget>

class QAction;
class QMenu;
class QStackedWidget;
class QTabBar;

namespace heddle::ui {

class AnalysisPanel;
class ProgramRecorder;

/// The tabs under the canvas: those that have something to show.
class Panels : public QWidget {
    Q_OBJECT

public:
    Panels(Session& session, Compiler& compiler, Runner& runner, ProgramRecorder& recorder, QWidget* parent = nullptr);

    /// By the name of a tab, in any case, or of a page of the analysis. False if there is none such for what is open.
    bool showPanel(const QString& name);
    void fillMenu(QMenu& menu);

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    void add(const QString& name, const QString& title, QWidget* panel, std::function<bool()> isOffered);
    void chooseTabs();

    AnalysisPanel* m_analysis;
    QTabBar* m_tabs;
    QStackedWidget* m_pages;
    /// These three have one for each tab.
    QStringList m_names;
    std::vector<std::function<bool()>> m_isOffered;
    QList<QAction*> m_actions;
};

} // namespace heddle::ui
