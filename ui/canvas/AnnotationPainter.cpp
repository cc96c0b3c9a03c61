#include "ui/canvas/AnnotationPainter.h"

#include "ui/canvas/Drawing.h"
#include "ui/canvas/Sprites.h"

#include <algorithm>

namespace heddle::ui {

namespace {

void paintBackEdges(QPainter& painter, const GroupFrame& frame, const QColor& ground) {
    const auto colourOf = [](const BackEdge& back) {
        return isProgrammatic(back.edge.type) ? colours().pdl : colours().memory;
    };
    for (const BackEdge& back : frame.backEdges) {
        stampArrow(painter, back.path, QPen(colourOf(back), 1.4), colourOf(back));
    }
    for (const BackEdge& back : frame.backEdges) {
        QRectF box(0, 0, QFontMetricsF(miniatureFont()).horizontalAdvance(back.label) + 16, 17);
        box.moveCenter(back.labelCentre);
        drawTag(painter, box, back.label, mix(ground, colourOf(back), 0.15), QPen(colourOf(back), 1));
    }
}

void paintGroupFrame(const Easel& easel, const GroupFrame& frame) {
    constexpr double radius = 10;
    QPainter& painter = easel.painter;
    const QColor tint = frame.isRepeated ? colours().memory : colours().dim;
    const QColor ground = mix(colours().canvas, tint, 0.06);
    for (int sheet = frame.isRepeated ? 2 : 0; sheet > 0; --sheet) {
        drawPlate(painter, frame.box.translated(sheet * sheetOffset, sheet * sheetOffset), radius, ground,
                  QPen(mix(colours().canvas, tint, 0.5 - 0.12 * sheet), 1));
    }
    const bool isSelected = std::ranges::all_of(frame.nodes, [&](NodeId id) { return easel.marks.isSelected(id); });
    drawPlate(painter, frame.box, radius, ground,
              QPen(isSelected ? colours().accent : mix(colours().canvas, tint, 0.55), 1));
    const QRectF line = frame.header().adjusted(14, 4, -12, 0);
    const double taken = QFontMetricsF(cardFont(TextStyle::Strong)).horizontalAdvance(frame.title) + 6;
    drawCaption(painter, line, frame.title, cardFont(TextStyle::Strong), colours().text);
    if (frame.isRepeated && taken + 30 < line.width()) {
        drawCaption(painter, line.adjusted(taken, 1, 0, 0), "· " + frame.detail, cardFont(TextStyle::Small),
                    colours().dim);
    }
    paintBackEdges(painter, frame, ground);
}

void paintComment(const Easel& easel, const CommentBox& comment) {
    constexpr double padding = CommentBox::padding;
    QPainter& painter = easel.painter;
    const bool isSelected = easel.marks.selectedComment() == comment.comment;
    drawPlate(painter, comment.box, 3, mix(colours().canvas, colours().text, 0.05),
              isSelected ? QPen(colours().accent, 1.5) : QPen(Qt::NoPen));
    painter.fillRect(QRectF(comment.box.topLeft(), QSizeF(2, comment.box.height())),
                     isSelected ? colours().accent : colours().dim);
    painter.setFont(cardFont(TextStyle::Body));
    painter.setPen(mix(colours().dim, colours().text, 0.6));
    painter.drawText(comment.box.adjusted(padding, padding, -padding, 0), Qt::TextWordWrap, comment.text);
}

} // namespace

void paintAnnotations(const Easel& easel, const QRectF& area) {
    for (const GroupFrame& frame : easel.scene().annotations().frames()) {
        if (frame.box.intersects(area)) {
            paintGroupFrame(easel, frame);
        }
    }
    for (const CommentBox& comment : easel.scene().annotations().comments()) {
        if (comment.box.intersects(area)) {
            paintComment(easel, comment);
        }
    }
}

} // namespace heddle::ui
