#include "ui/widgets/Boxes.h"

#include <QWidget>

namespace heddle::ui {
namespace {

template <class Box>
Box* makeBox(QWidget* owner, QMargins margins, int gap, BoxItems items) {
    auto* box = new Box(owner);
    box->setContentsMargins(margins);
    box->setSpacing(gap);
    fillBox(box, items);
    return box;
}

} // namespace

void fillBox(QBoxLayout* box, BoxItems items) {
    for (const BoxItem& item : items) {
        if (item.widget != nullptr) {
            box->addWidget(item.widget, item.stretch, item.alignment);
        } else if (item.layout != nullptr) {
            box->addLayout(item.layout, item.stretch);
        } else if (item.gap > 0) {
            box->addSpacing(item.gap);
        } else {
            box->addStretch(item.stretch);
        }
    }
}

QHBoxLayout* rowLayout(QWidget* owner, QMargins margins, int gap, BoxItems items) {
    return makeBox<QHBoxLayout>(owner, margins, gap, items);
}

QVBoxLayout* columnLayout(QWidget* owner, QMargins margins, int gap, BoxItems items) {
    return makeBox<QVBoxLayout>(owner, margins, gap, items);
}

QWidget* widgetWith(QLayout* layout, int width) {
    auto* widget = new QWidget;
    widget->setLayout(layout);
    if (width > 0) {
        widget->setFixedWidth(width);
    }
    return widget;
}

} // namespace heddle::ui
