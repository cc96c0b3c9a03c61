#pragma once

#include "ui/canvas/Canvas.h"
#include "ui/shell/MainWindow.h"
#include "ui/shell/docks/DockArea.h"

class QMenu;

namespace heddle::test {

/// Works the real window as a user does: every event enters through the native window, so it reaches only what is
/// visible and enabled. A step that cannot be made throws std::runtime_error, which fails the test.
class WindowDriver {
public:
    explicit WindowDriver(QSize size = {1600, 1000});

    ui::MainWindow& window() { return m_window; }
    ui::Session& session() { return m_window.session(); }
    ui::Canvas& canvas() { return m_window.canvas(); }
    const Node& node(const QString& name);
    /// The visible widget with this object name, or else accessible name. Waits a moment for it.
    QWidget& widget(const QString& name);
    /// Empty while no message is shown.
    QString toast();

    /// Waits until nothing is being read, laid out, checked, compiled or run.
    void settle(std::chrono::seconds limit = std::chrono::seconds(120));
    static void waitUntil(const std::function<bool()>& condition, const QString& what,
                          std::chrono::seconds limit = std::chrono::seconds(10));

    /// Clicks a button: run, stop, live, undo, redo, tidy, fit, pin, start.new, toast.why. Does not wait for its work.
    void press(const QString& button);
    /// Runs the best match of the Ctrl+K search.
    void command(const QString& words);
    ui::Dock& panel(const QString& name);
    /// The names of the panels that the open file has, but for the columns that every file has.
    QStringList tabs();
    /// The bar is null if the panel has no tab.
    std::pair<QTabBar*, int> tabOf(const QString& name);
    /// Clicks its tab, or else goes to it by the search.
    void showPanel(const QString& name);
    /// Through the File menu's keys and Qt's own file dialog.
    void saveAs(const QString& path);
    void openFile(const QString& path);

    /// Drags an entry of the palette (kernel, copy, set, empty, child, while...) to a point of the canvas, by default
    /// to the right of every card. Returns the new node's name. The node is selected.
    QString addNode(const QString& stencil, std::optional<QPoint> point = {});
    /// Returns the new buffer's name. The buffer is selected.
    QString addBuffer();
    void connectNodes(const QString& from, const QString& to);
    void selectNode(const QString& name, Qt::KeyboardModifiers modifiers = {});
    void selectEdge(const QString& from, const QString& to);
    void selectBuffer(const QString& name);
    void setEdgeType(const QString& from, const QString& to, EdgeType type);
    /// Types into a field, picks from its list, or with "true" or "false" sets its check box. See `widget`.
    void setField(const QString& field, const QString& value);
    /// Replaces the text of the Source panel, key by key. The editor may indent it differently.
    void typeSource(const QString& text);

    /// In the canvas.
    QRect cardOf(const QString& name);
    QPoint middleOfEdge(const QString& from, const QString& to);

    void click(QWidget& target, QPoint point, Qt::KeyboardModifiers modifiers = {});
    void doubleClick(QWidget& target, QPoint point);
    void rightClick(QPoint inCanvas);
    /// Calls `beforeRelease` with the button still down.
    void drag(QWidget& target, QPoint from, QPoint to, const std::function<void()>& beforeRelease = {},
              Qt::MouseButton button = Qt::LeftButton);
    void key(Qt::Key key, Qt::KeyboardModifiers modifiers = {});
    void type(const QString& text);
    /// Clicks an entry of the menu that is open.
    void chooseFromMenu(const QString& text);
    /// Calls `act` once `trigger` has opened a modal dialog.
    void answerDialog(const std::function<void()>& trigger, const std::function<void(QWidget&)>& act);

private:
    void activate();
    void bringIntoView(const QStringList& names);
    void answerFileDialog(Qt::Key shortcut, Qt::KeyboardModifiers modifiers, const QString& path);

    ui::MainWindow m_window;
};

} // namespace heddle::test
