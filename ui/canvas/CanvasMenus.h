#pragma once

#include "ui/canvas/Canvas.h"

#include <QMenu>

namespace heddle::ui {

class EdgeTypeMenu;

/// Every command of the canvas, as actions in menus. Their keys work while the canvas has the focus.
class CanvasMenus : public QObject {
    Q_OBJECT

public:
    /// It belongs to the canvas, and gives the canvas its breadcrumb and context menus.
    CanvasMenus(Session& session, Canvas& canvas);

    void fillEditMenu(QMenu& menu) const;
    void fillGraphMenu(QMenu& menu) const;
    void fillViewMenu(QMenu& menu) const;
    QAction* tidyAction() const { return m_tidy; }
    QAction* fitAction() const { return m_fit; }
    QAction* foldAction() const { return m_fold; }
    /// Checked while cards are coloured by their time.
    QAction* colourAction() const { return m_colour; }

private:
    using Condition = std::function<bool()>;

    QAction* command(const QString& text, const QList<QKeySequence>& keys, const std::function<void()>& run,
                     Condition isEnabled = {});
    /// A command that is also disabled while the session is read-only.
    QAction* edit(const QString& text, const QList<QKeySequence>& keys, const std::function<void()>& run,
                  const Condition& isEnabled = {});
    QMenu* submenu(const QString& title) const;
    void makeEditCommands();
    void makeGroupCommands();
    void makeTextCommands();
    void makeAlignCommands();
    void makeViewCommands();
    void makeFoldCommands();
    void refresh();
    void showContextMenu(QPoint point);
    void showAddMenu(QPoint point, const Joint& joint);
    /// Where a command from the keyboard puts something: at the pointer, or else in the middle of the canvas.
    QPoint aim() const;
    QMenu* transientMenu() const;

    Session& m_session;
    Canvas& m_canvas;
    std::vector<std::pair<QAction*, Condition>> m_conditions;
    QList<QAction*> m_clipboard;
    QList<QAction*> m_changes;
    QList<QAction*> m_groups;
    QList<QAction*> m_texts;
    QList<QAction*> m_view;
    QAction* m_paste = nullptr;
    QAction* m_delete = nullptr;
    QAction* m_rename = nullptr;
    QAction* m_editComment = nullptr;
    QAction* m_selectAll = nullptr;
    QAction* m_connect = nullptr;
    QAction* m_enter = nullptr;
    QAction* m_leave = nullptr;
    QAction* m_tidy = nullptr;
    QAction* m_fit = nullptr;
    QAction* m_fold = nullptr;
    QAction* m_unfold = nullptr;
    QAction* m_colour = nullptr;
    QList<QAction*> m_steps;
    QMenu* m_add;
    QMenu* m_align;
    EdgeTypeMenu* m_edge;
    QMenu* m_graphs;
};

} // namespace heddle::ui
