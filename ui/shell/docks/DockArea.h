#pragma once

#include "ui/shell/docks/Dock.h"

#include <QMainWindow>
#include <QPointer>

#include <functional>

namespace heddle::ui {

/// Where each panel is, and which the user has closed.
struct Arrangement {
    QByteArray state;
    QStringList closed;

    bool operator==(const Arrangement&) const = default;
};

/// The canvas with the panels around it. A panel is on show if the open file offers it, the user has not closed it,
/// and nothing else is maximised.
class DockArea : public QMainWindow {
    Q_OBJECT

public:
    explicit DockArea(QWidget* centre);

    void add(Dock* dock, std::function<bool()> isOffered);
    const QList<Dock*>& docks() const { return m_docks; }
    /// Null if there is none of that name.
    Dock* find(const QString& name) const;
    bool isOffered(const Dock& dock) const;
    /// Asks again which panels are offered.
    void refresh();

    /// Opens it and brings it to the front. False if the open file does not offer it.
    bool reveal(Dock& dock);
    /// Brings the first tab of each group to the front.
    void revealFirstTabs();
    /// Gives the whole area to one panel, or with null to the canvas.
    void maximise(Dock* dock);
    void restore();
    bool isMaximised() const { return m_beforeMaximising.has_value(); }
    /// The maximised panel, or else what holds the canvas.
    QWidget* mainView() const;

    Arrangement arrangement() const;
    /// False, and changes nothing, if Qt cannot read the state.
    bool arrange(const Arrangement& arrangement);
    void setClosed(const QStringList& names);

signals:
    /// A panel has come, gone or been maximised.
    void changed();

protected:
    bool event(QEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    QList<Dock*> m_docks;
    QHash<const Dock*, std::function<bool()>> m_isOffered;
    QStringList m_closed;
    std::optional<QByteArray> m_beforeMaximising;
    Dock* m_maximised = nullptr;
    /// Of the area's height. It holds while the bottom panels have the height that a resize last gave them.
    double m_bottomShare = 0;
    int m_bottomHeight = 0;
};

/// Null if the bar has no tab of that index.
Dock* dockOfTab(const DockArea& area, const QTabBar& tabs, int index);
/// Those that Qt has made for the area's docks, and is using.
QList<QTabBar*> tabBarsOf(const DockArea& area);

} // namespace heddle::ui
