#pragma once

#include "ui/widgets/Theme.h"

#include <QLabel>
#include <QPushButton>

#include <functional>

class QAbstractItemView;
class QCheckBox;
class QScrollArea;

namespace heddle::ui {

/// What the style sheet makes of a stock widget, in either theme.
enum class Role : std::uint8_t {
    Plain,
    /// Colours of a label. Fault also outlines a line edit or a combo box, and fills a button.
    Dim,
    Fault,
    Warning,
    Good,
    Pdl,
    /// Buttons.
    Primary,
    Link,
    Flat,
    /// Frames.
    Card,
    Divider
};
void setRole(QWidget* widget, Role role);

/// Sets the object name and the accessible name, and returns the widget.
template <class Widget>
Widget* identify(Widget* widget, const QString& objectName, const QString& accessibleName) {
    widget->setObjectName(objectName);
    widget->setAccessibleName(accessibleName);
    return widget;
}

/// Always plain text.
QLabel* makeLabel(const QString& text = {}, TextStyle style = TextStyle::Body, Role role = Role::Plain);
QLabel* makeWrappedLabel(const QString& text = {}, TextStyle style = TextStyle::Small, Role role = Role::Dim);
/// An empty text hides the label.
void showOrHideText(QLabel* label, const QString& text);
/// Small dim capitals, as "ARGUMENTS".
QLabel* makeHeading(const QString& text);
QPushButton* makeButton(const QString& text, const QString& objectName, Role role = Role::Plain,
                        std::function<void()> clicked = {}, const QString& toolTip = {});
QCheckBox* makeCheckBox(const QString& text, const QString& objectName, std::function<void(bool)> clicked,
                        const QString& toolTip = {});
/// Fits the page to its width, and scrolls it up and down.
QScrollArea* makeScroller(QWidget* page);
/// Shows each cell on one line, whatever a name in it holds.
void keepCellsOnOneLine(QAbstractItemView* view);
/// A one-pixel line.
QFrame* makeDivider(Qt::Orientation orientation = Qt::Horizontal);

/// A plain-text label that remembers what its texts measure. Each pass of a layout asks again, and a QLabel then shapes
/// its text anew, several times over if it wraps.
class PlainLabel : public QLabel {
public:
    explicit PlainLabel(TextStyle style = TextStyle::Body, Role role = Role::Plain, QWidget* parent = nullptr);
    QSize sizeHint() const override;
    QSize minimumSizeHint() const override;
    int heightForWidth(int width) const override;

private:
    QSize measured(int question, const std::function<QSize()>& measure) const;
};

/// A label of one line that gives way to its neighbours by ending in "…", and then shows its whole text as a tooltip.
class ElidedLabel : public PlainLabel {
public:
    explicit ElidedLabel(TextStyle style = TextStyle::Body, Role role = Role::Plain, QWidget* parent = nullptr);
    QSize sizeHint() const override;
    QSize minimumSizeHint() const override;

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
};

/// Stands in the middle of a panel that has no data, and says how to get some.
class EmptyMessage : public QWidget {
public:
    explicit EmptyMessage(const QString& title = {}, const QString& hint = {}, QWidget* parent = nullptr);
    void setMessage(const QString& title, const QString& hint);

private:
    QLabel* m_title;
    QLabel* m_hint;
};

} // namespace heddle::ui
