#pragma once

#include "ui/panels/findings/ApplyFix.h"

#include <QRect>

class QPainter;

namespace heddle::ui {

/// Where the parts of a finding's row lie. A wide row has a line for each text, and its buttons at its end. In a narrow
/// one the texts wrap, and the buttons follow them.
struct FindingRow {
    struct Button {
        QRect box;
        QString caption;
    };

    /// The box's height does not matter.
    FindingRow(const Finding& finding, const QRect& box);

    static bool isNarrow(int width);
    void paint(QPainter& painter, const Finding& finding) const;

    bool wraps = false;
    QRect icon;
    QRect message;
    QRect reason;
    /// In the order of `actionsOf`.
    std::vector<Button> buttons;
    int height = 0;
};

} // namespace heddle::ui
