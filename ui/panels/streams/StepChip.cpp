#include "ui/panels/streams/StepChip.h"

#include "ui/canvas/Drawing.h"
#include "ui/panels/streams/StreamSteps.h"
#include "ui/widgets/Icons.h"
#include "ui/widgets/Text.h"

#include <QPainterPath>

namespace heddle::ui {
namespace {

constexpr int pdlTagWidth = 30;

bool isProgrammaticLaunch(const StreamCall& call) {
    return std::holds_alternative<StreamWork>(call) && std::get<StreamWork>(call).programmatic;
}

const QFont& chipFont(const StreamCall& call) {
    return fontOf(std::holds_alternative<StreamWork>(call) ? TextStyle::SmallStrong : TextStyle::Small);
}

} // namespace

QRectF chipBox(const StreamCall& call, double left, std::uint32_t lane) {
    const bool isWork = std::holds_alternative<StreamWork>(call);
    const int text = std::min(QFontMetrics(chipFont(call)).horizontalAdvance(stepCaption(call)), forText(200));
    const double height = forText(isWork ? 28 : 22);
    return {left, lanesTop() + std::min(lane, maxStreams) * laneHeight() + (laneHeight() - height) / 2,
            text + (isWork ? 40.0 : 20.0) + (isProgrammaticLaunch(call) ? forText(pdlTagWidth) : 0), height};
}

void paintChip(QPainter& painter, const QRectF& box, const StreamsState& state, std::size_t step) {
    const StreamCall& call = state.program().steps[step].call;
    const bool isWork = std::holds_alternative<StreamWork>(call);
    const bool isSelected = state.selected() == step;
    const bool isWrong = state.hasProblem(step);
    const QColor outline = isSelected ? colours().accent : isWrong ? colours().fault : colours().line;
    const QColor ground = isWork ? colours().card : colours().panel;
    const double radius = isWork ? spacing::radius : box.height() / 2;
    drawPlate(painter, box.adjusted(0.5, 0.5, -0.5, -0.5), radius,
              isWrong ? mix(ground, colours().fault, 0.18) : ground, QPen(outline, isSelected ? 2 : 1));

    QRectF text = box.adjusted(isWork ? 29 : 10, 0, -8, 0);
    if (isWork) {
        paintKindIcon(painter, QRectF(box.left() + 9, box.center().y() - 7, 14, 14), stepKind(call));
    }
    if (isProgrammaticLaunch(call)) {
        drawCaption(painter, text, "PDL", fontOf(TextStyle::Heading), colours().pdl, Qt::AlignRight);
        text.setRight(text.right() - forText(pdlTagWidth));
    }
    drawCaption(painter, text, stepCaption(call), chipFont(call),
                isWork || isSelected || isWrong ? colours().text : colours().dim);
}

void paintPaneHeading(QPainter& painter, const QString& text) {
    painter.setFont(fontOf(TextStyle::Heading));
    painter.setPen(colours().dim);
    painter.drawText(spacing::margin, lanesTop() - 6, text.toUpper());
}

void paintArrow(QPainter& painter, std::vector<QPointF> points, const QPen& pen) {
    const QPointF to = points.back();
    const QPointF tail = points.back() -= QPointF(6, 0);
    QPainterPath curve(points.front());
    for (const QPointF& next : std::span(points).subspan(1)) {
        const QPointF reach((next.x() - curve.currentPosition().x()) * 0.6, 0);
        curve.cubicTo(curve.currentPosition() + reach, next - reach, next);
    }
    painter.strokePath(curve, pen);
    painter.setPen(Qt::NoPen);
    painter.setBrush(pen.color());
    painter.drawPolygon(QPolygonF({to, tail - QPointF(0, 3.5), tail + QPointF(0, 3.5)}));
}

} // namespace heddle::ui
