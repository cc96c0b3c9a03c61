#include "ui/panels/findings/FindingRow.h"

#include "ui/canvas/Drawing.h"
#include "ui/widgets/Icons.h"
#include "ui/widgets/Text.h"
#include "ui/widgets/TextSize.h"

#include <algorithm>

namespace heddle::ui {
namespace {

QString captionOf(const FindingAction& action, const Finding& finding) {
    return action.name == "fix" && !finding.dismissal ? QObject::tr("Fix: %1").arg(action.label)
           : action.name == "otherFix"                ? QObject::tr("Or: %1").arg(action.label)
                                                      : action.label;
}

/// The tooltip has the rest.
QString startOfText(const std::string& text) {
    constexpr qsizetype longest = 400;
    const QString whole = oneLine(qt(text));
    return whole.size() > longest ? whole.left(longest) + "…" : whole;
}

int wrappedHeight(const std::string& text, TextStyle style, int width) {
    return QFontMetrics(fontOf(style)).boundingRect({0, 0, width, 0}, Qt::TextWordWrap, startOfText(text)).height();
}

} // namespace

bool FindingRow::isNarrow(int width) {
    return width < forText(720);
}

FindingRow::FindingRow(const Finding& finding, const QRect& box) : wraps(isNarrow(box.width())) {
    constexpr int padding = 6;
    const int line = forText(19);
    const int buttonHeight = forText(27);
    icon = {box.left() + spacing::margin, box.top() + padding + (line - 16) / 2, 16, 16};
    message = {QPoint(box.left() + 42, box.top() + padding),
               QPoint(box.right() - spacing::margin, box.top() + padding + line - 1)};
    const std::vector<FindingAction> actions = actionsOf(finding);
    const int widest = wraps ? message.width() : box.width() / (2 + static_cast<int>(actions.size()));
    for (const FindingAction& action : actions) {
        const QString caption = captionOf(action, finding);
        const int width = QFontMetrics(fontOf(TextStyle::SmallStrong)).horizontalAdvance(caption) + 26;
        buttons.push_back({{0, 0, std::min(width, widest), buttonHeight}, caption});
    }
    if (!wraps) {
        height = 2 * (line + padding);
        for (auto button = buttons.rbegin(); button != buttons.rend(); ++button) {
            button->box.moveTopRight({message.right(), box.top() + (height - buttonHeight) / 2});
            message.setRight(button->box.left() - spacing::normal);
        }
        reason = message.translated(0, line);
        return;
    }
    message.setHeight(wrappedHeight(finding.message, TextStyle::Body, message.width()) + 3);
    reason = message.translated(0, message.height());
    reason.setHeight(wrappedHeight(finding.reason, TextStyle::Small, reason.width()));
    QRect last(message.right(), reason.bottom(), 1, 1);
    for (Button& button : buttons) {
        const bool follows = last.right() + spacing::normal + button.box.width() <= message.right();
        button.box.moveTopLeft(follows ? last.topRight() + QPoint(spacing::normal, 0)
                                       : QPoint(message.left(), last.bottom() + padding));
        last = button.box;
    }
    height = last.bottom() - box.top() + spacing::normal + 2;
}

void FindingRow::paint(QPainter& painter, const Finding& finding) const {
    severityIcon(finding.severity).paint(&painter, icon);
    const auto write = [&](const QRect& box, const std::string& text, TextStyle style, const QColor& colour) {
        drawCaption(painter, box, wraps ? QString() : qt(text), fontOf(style), colour);
        if (wraps) {
            painter.drawText(box, Qt::TextWordWrap, startOfText(text));
        }
    };
    write(reason, finding.reason, TextStyle::Small, colours().dim);
    write(message, finding.message, TextStyle::Body, colours().text);
    const QRect rest =
        message.adjusted(painter.fontMetrics().horizontalAdvance(startOfText(finding.message)) + 12, 0, 0, 0);
    if (!wraps && rest.width() > forText(130)) {
        drawCaption(painter, rest, qt(spell(finding.rule)), fontOf(TextStyle::Small), severityColour(finding.severity));
    }
    painter.setRenderHint(QPainter::Antialiasing);
    for (const auto& [box, caption] : buttons) {
        drawPlate(painter, QRectF(box).adjusted(0.5, 0.5, -0.5, -0.5), spacing::radius, colours().card, colours().line);
        drawCaption(painter, box.adjusted(10, 0, -10, 0), caption, fontOf(TextStyle::SmallStrong), colours().accent,
                    Qt::AlignHCenter);
    }
}

} // namespace heddle::ui
