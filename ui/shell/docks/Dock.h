#pragma once

#include <QDockWidget>

namespace heddle::ui {

/// One panel of the window. Its object name is "panel." and its name.
class Dock : public QDockWidget {
    Q_OBJECT

public:
    /// `preferred` is its size until a layout or the user gives it another.
    Dock(const QString& name, const QString& title, QWidget* contents, QSize preferred);

    const QString& name() const { return m_name; }
    /// Whether it can be seen, and is not behind another tab.
    bool isInFront() const;
    /// A dock with a tab needs no title.
    void setHasTab(bool hasTab);
    /// Puts the buttons at the right of its title.
    void setButtons(QWidget* buttons);
    /// To its first control, unless the focus is already in it.
    void takeFocus();

signals:
    void titleDoubleClicked();
    void closedByUser();

protected:
    bool event(QEvent* event) override;
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    QString m_name;
    QWidget* m_contents;
    QWidget* m_title;
};

} // namespace heddle::ui
