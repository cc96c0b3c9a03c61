#include "ui/shell/DetailRows.h"

#include "ui/canvas/Drawing.h"
#include "ui/widgets/TextSize.h"

namespace heddle::ui {

void DetailRows::paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const {
    painter->save();
    painter->setRenderHint(QPainter::Antialiasing);
    if (option.state.testAnyFlags(QStyle::State_Selected | QStyle::State_MouseOver)) {
        drawPlate(*painter, option.rect, spacing::radius,
                  option.state.testFlag(QStyle::State_Selected) ? colours().selection : colours().card);
    }
    QRect row = option.rect.adjusted(spacing::normal, 0, -spacing::normal, 0);
    if (const auto icon = index.data(Qt::DecorationRole).value<QIcon>(); !icon.isNull()) {
        icon.paint(painter, {row.left(), row.center().y() - 6, 14, 14});
        row.setLeft(row.left() + 22);
    }
    const QString text = index.data().toString();
    const QString detail = index.data(detailRole).toString();
    const int spare = row.width() - option.fontMetrics.horizontalAdvance(text) - 2 * spacing::normal;
    const int detailWidth = std::min(QFontMetrics(fontOf(TextStyle::Small)).horizontalAdvance(detail) + 2,
                                     std::max(spare, row.width() / 2));
    drawCaption(*painter, row.adjusted(0, 0, -detailWidth - spacing::normal, 0), text, option.font, colours().text);
    drawCaption(*painter, row.adjusted(row.width() - detailWidth, 0, 0, 0), detail, fontOf(TextStyle::Small),
                colours().dim, Qt::AlignRight);
    painter->restore();
}

QSize DetailRows::sizeHint(const QStyleOptionViewItem& /*option*/, const QModelIndex& /*index*/) const {
    return {0, forText(spacing::rowHeight)};
}

} // namespace heddle::ui
