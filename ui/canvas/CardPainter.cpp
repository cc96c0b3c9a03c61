#include "ui/canvas/CardPainter.h"

#include "ui/canvas/Captured.h"
#include "ui/canvas/Drawing.h"
#include "ui/canvas/Sprites.h"
#include "ui/canvas/Wording.h"
#include "ui/widgets/Text.h"

#include <fmt/format.h>

namespace heddle::ui {
namespace {

/// The part of a card that a new run leaves as it was.
struct Face {
    Kind kind = Kind::Kernel;
    QString title;
    QString summary;
    QColor fill;
    QPen outline;
    bool offersPorts = false;
    double opacity = 1;
    double top = 0;
    /// The width at the right that the text leaves free.
    double reserved = 0;

    QString identity() const {
        return qt(fmt::format("{} {:x} {:x} {:x} {} {} {} {} {} {} ", static_cast<int>(kind), colours().text.rgba(),
                              fill.rgba(), outline.color().rgba(), outline.width(), offersPorts, opacity < 1,
                              qRound(top), qRound(reserved), title.size())) +
               title + summary;
    }

    void draw(QPainter& painter, const QRectF& box) const {
        stampPlate(painter, box, 8, fill, outline);
        drawPorts(painter, box, offersPorts);
        painter.setOpacity(opacity);
        drawTitle(painter, lineOfCard(box, top).adjusted(0, 0, -reserved, 0), kind, title);
        drawCaption(painter, lineOfCard(box, top + 20).adjusted(0, 0, 4 - reserved, 0), summary,
                    cardFont(TextStyle::Small), colours().dim);
    }
};

QPen outlineOfCard(const Marks& marks, const SceneCard& card, QColor outline, Divergence divergence) {
    if (!outline.isValid() && marks.isSelected(card.id)) {
        outline = colours().accent;
    }
    const bool hovered = marks.isHovered(card.id);
    QPen pen = outline.isValid() ? QPen(outline, 2) : QPen(hovered ? colours().dim : colours().line, 1);
    if (divergence == Divergence::Disabled) {
        pen.setStyle(Qt::DashLine);
    }
    return pen;
}

void paintTimes(const Easel& easel, const SceneCard& card, const NodeTimes& times, bool hasBodies) {
    QPainter& painter = easel.painter;
    painter.setOpacity(easel.opacityOfTimes());
    const QString repeats = times.iterations > 1 ? QString("%1 ×").arg(times.iterations) : QString();
    if (hasBodies) {
        const QFont& font = cardFont(TextStyle::Small);
        drawCaption(painter, lineOfCard(card.box, 7), qt(times.duration.median), font, colours().text, Qt::AlignRight);
        drawCaption(painter, lineOfCard(card.box, 27), repeats.isEmpty() ? repeats : "ran " + repeats, font,
                    colours().dim, Qt::AlignRight);
        return;
    }
    const auto change = repeats.isEmpty() ? easel.marks.changeOf(card.id) : std::nullopt;
    const QString remark = change ? (change->count() < 0 ? "−" : "+") + qt(std::chrono::abs(*change)) : repeats;
    const double bar = change ? 30 : remark.isEmpty() ? 82 : 46;
    drawTime(painter, card.box, times.duration.median, bar, easel.marks.shareOf(times), kindColour(card.kind));
    drawCaption(painter, {lineOfCard(card.box, 45).topLeft() + QPointF(bar + 5, 0), QSizeF(90 - bar, 18)}, remark,
                miniatureFont(), colours().dim);
}

/// A chip for each node that a call was captured as, wider for a longer one, and the call's time.
void paintCaptured(const Easel& easel, const QRectF& card, std::span<const InnerNode> captured, Nanoseconds time) {
    constexpr std::size_t maxChips = 10;
    constexpr double width = 84;
    constexpr double leastStep = 7;
    const auto chips = captured.first(std::min(captured.size(), maxChips));
    const auto weightOf = [](const InnerNode& each) { return toMicroseconds(each.time.value_or(Nanoseconds(1))); };
    double total = 1e-6;
    std::ranges::for_each(chips, [&](const InnerNode& each) { total += weightOf(each); });
    const QRectF row = lineOfCard(card, 45);
    easel.painter.setOpacity(easel.opacityOfTimes());
    double left = row.left();
    for (const InnerNode& each : chips) {
        const double step =
            leastStep + (width - leastStep * static_cast<double>(chips.size())) * weightOf(each) / total;
        const QColor colour = kindColour(each.node->kind());
        drawPlate(easel.painter, {left, row.center().y() - 5, step - 3, 10}, 2, mix(colours().card, colour, 0.45),
                  QPen(colour, 1));
        left += step;
    }
    drawCaption(easel.painter, row, qt(time), cardFont(TextStyle::Small), colours().text, Qt::AlignRight);
}

void paintMiniature(QPainter& painter, const Session& session, const Scene& scene, const QRectF& frame) {
    constexpr std::size_t maxDrawn = 400;
    // Each axis shrinks by itself, which leaves names as much width as there is.
    const QRectF bounds = scene.bounds();
    QTransform view = QTransform::fromTranslate(frame.center().x(), frame.center().y());
    view.scale(std::min(0.5, frame.width() / std::max(bounds.width(), 1.0)),
               std::min(0.36, frame.height() / std::max(bounds.height(), 1.0)));
    view.translate(-bounds.center().x(), -bounds.center().y());
    if (scene.wires().size() <= maxDrawn) {
        for (const Wire& wire : scene.wires()) {
            painter.strokePath(view.map(scene.pathOf(wire)),
                               QPen(isProgrammatic(wire.type) ? colours().pdl : colours().dim, 1));
        }
    }
    for (std::size_t index = 0; index < scene.cards().size(); index += 1 + scene.cards().size() / maxDrawn) {
        const SceneCard& card = scene.cards()[index];
        const QRectF box = view.mapRect(card.box);
        const bool lit = session.selection.hovered() == card.id || session.selection.get().nodes.contains(card.id);
        drawPlate(painter, box, 3, mix(colours().canvas, kindColour(card.kind), 0.25),
                  QPen(lit ? colours().text : mix(colours().canvas, kindColour(card.kind), 0.7), 1));
        if (box.width() >= 34 && box.height() >= 12) {
            drawCaption(painter, box.adjusted(2, 0, -2, 0),
                        cardTitle(*session.document.topology().find(card.id), session), miniatureFont(), colours().text,
                        Qt::AlignHCenter);
        }
    }
}

void paintBody(const Easel& easel, const Node& node, std::uint32_t body, const QRectF& box) {
    const auto& [painter, session, marks, scenes] = easel;
    drawPlate(painter, box, 5, colours().canvas);
    const Scope scope{node.id, body};
    const std::size_t count = session.document.topology().members(scope).size();
    const std::uint32_t hidden = body + 1 == cards::maxBodiesShown ? bodyCount(node.operation) - body - 1 : 0;
    const QRectF caption(box.left() + 7, box.top() + 2, box.width() - 14, 15);
    drawCaption(painter, caption, bodyLabel(node.operation, body), miniatureFont(), colours().dim);
    drawCaption(painter, caption, hidden > 0 ? qt(counted(hidden, "more case")) : qt(counted(count, "node")),
                miniatureFont(), colours().dim, Qt::AlignRight);
    const QRectF frame = box.adjusted(7, 19, -7, -5);
    if (count == 0) {
        drawCaption(painter, frame, session.document.isReadOnly() ? "Empty" : "Double-click to fill", miniatureFont(),
                    colours().dim, Qt::AlignHCenter);
    } else if (scenes.isFolded(scope)) {
        drawCaption(painter, frame, "Folded", miniatureFont(), colours().dim, Qt::AlignHCenter);
    } else {
        paintMiniature(painter, session, scenes.of(scope), frame);
    }
}

} // namespace

void paintCard(const Easel& easel, const SceneCard& card, const QColor& outline) {
    const auto& [painter, session, marks, scenes] = easel;
    const Node& node = *session.document.topology().find(card.id);
    const Divergence divergence = marks.divergenceOf(node);
    const std::uint32_t bodies = bodyCount(node.operation);
    const NodeTimes* times = marks.timesOf(card.id);
    const QColor fill = marks.fillFor(times != nullptr ? marks.shareOf(*times) : 0);
    const bool hovered = marks.isHovered(card.id);
    const Face face{card.kind,
                    cardTitle(node, session),
                    cardSummary(node, session),
                    hovered ? mix(fill, colours().accent, 0.07) : fill,
                    outlineOfCard(marks, card, outline, divergence),
                    hovered && !session.document.isReadOnly(),
                    divergence == Divergence::Disabled ? 0.45 : 1,
                    times == nullptr && bodies == 0 ? 15.0 : 7.0,
                    times != nullptr && bodies > 0 ? 84.0 : 0.0};
    stampPicture(painter, face.identity(), card.box.adjusted(-6, -1, 6, 1),
                 [&](QPainter& target) { face.draw(target, card.box); });

    painter.setOpacity(face.opacity);
    for (std::uint32_t body = 0; body < std::min(bodies, cards::maxBodiesShown); ++body) {
        paintBody(easel, node, body, bodyBox(card.box, body));
    }
    if (const auto captured = capturedBy(session, node); times != nullptr && !captured.empty()) {
        paintCaptured(easel, card.box, captured, times->duration.median);
    } else if (times != nullptr) {
        paintTimes(easel, card, *times, bodies > 0);
    }
    painter.setOpacity(1);

    double indent = 0;
    if (divergence != Divergence::None) {
        const QString text = divergence == Divergence::Disabled ? "disabled" : "overridden";
        drawTag(painter, tagBox(card.box, text), text, colours().selection, QPen(colours().accent, 1));
        indent = tagBox(card.box, text).width() + spacing::tight;
    }
    if (marks.isUnknown(node)) {
        drawTag(painter, tagBox(card.box, "unknown").translated(indent, 0), "unknown", colours().panel,
                QPen(colours().dim, 1, Qt::DashLine));
    }
    if (const auto badge = marks.badgeOf(card.id)) {
        drawBadge(painter, card.box, *badge);
    }
}

} // namespace heddle::ui
