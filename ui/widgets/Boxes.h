#pragma once

#include <QBoxLayout>

/// Rows and columns of widgets, described in one expression.
namespace heddle::ui {

/// Empty room that takes what is left over.
struct Spring {
    int stretch = 0;
};

/// Empty room of a fixed size.
struct Gap {
    int pixels = 0;
};

struct BoxItem {
    BoxItem(QWidget* widget, int stretch = 0, Qt::Alignment alignment = {})
        : widget(widget), stretch(stretch), alignment(alignment) {}
    BoxItem(QLayout* layout, int stretch = 0) : layout(layout), stretch(stretch) {}
    BoxItem(Spring spring) : stretch(spring.stretch) {}
    BoxItem(Gap gap) : gap(gap.pixels) {}

    QWidget* widget = nullptr;
    QLayout* layout = nullptr;
    int stretch = 0;
    int gap = 0;
    Qt::Alignment alignment;
};
using BoxItems = std::initializer_list<BoxItem>;

void fillBox(QBoxLayout* box, BoxItems items);
/// That of the outer layout, or else the style's.
constexpr int defaultGap = -1;
/// The owner is null for a layout inside another.
QHBoxLayout* rowLayout(QWidget* owner, QMargins margins = {}, int gap = defaultGap, BoxItems items = {});
QVBoxLayout* columnLayout(QWidget* owner, QMargins margins = {}, int gap = defaultGap, BoxItems items = {});
/// A plain widget that holds the layout. A width other than 0 is fixed.
QWidget* widgetWith(QLayout* layout, int width = 0);

} // namespace heddle::ui
