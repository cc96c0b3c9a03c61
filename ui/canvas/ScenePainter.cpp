#include "ui/canvas/ScenePainter.h"

#include "ui/canvas/AnnotationPainter.h"
#include "ui/canvas/CardPainter.h"
#include "ui/canvas/Drawing.h"
#include "ui/canvas/FoldPainter.h"
#include "ui/canvas/Sprites.h"

#include <cmath>

namespace heddle::ui {
namespace {

constexpr double smallestReadableScale = 0.3;
/// How far badges, tags and arrowheads reach beyond a card or a path.
constexpr double overhang = 16;

/// Dashes mean that the target may start early, and dots that it may start with the source.
QList<qreal> dashesOf(EdgeType type) {
    switch (type) {
    case EdgeType::Programmatic:
        return {3.2, 1.8};
    case EdgeType::ProgrammaticAtLaunch:
        return {3.2, 1.3, 1, 1.3};
    case EdgeType::LaunchOrder:
        return {1, 1.8};
    case EdgeType::Default:
        break;
    }
    return {};
}

class ScenePainter {
public:
    ScenePainter(const Easel& easel, const Viewport& view, const Feedback& feedback)
        : m_easel(easel), m_view(view), m_feedback(feedback) {}

    void paintFrame(const QRectF& widget, const QRectF& exposed, CrowdPainter& crowd) {
        constexpr std::size_t maxFullCardsOfCrowd = 32;
        const std::size_t maxCurvedWires = m_scene.isCrowded() ? 64 : 600;
        m_exposed = m_view.toScene(exposed.adjusted(-2, -2, 2, 2));
        noteScaleOfFrame(m_view.scale);
        paintGrid(widget);
        const QRectF visible = m_view.toScene(widget).adjusted(-overhang, -overhang, overhang, overhang);
        std::vector<std::uint32_t> cards = m_scene.cardsNear(visible, m_scene.isCrowded() ? 2 / m_view.scale : 0);
        std::vector<std::uint32_t> wires = m_scene.wiresNear(visible);
        inScene([&] {
            paintFrames(cards);
            paintAnnotations(m_easel, visible);
        });
        if (wires.size() > maxCurvedWires) {
            paintSketchyWires(m_painter, m_scene, m_view, wires);
            const auto& selected = m_session.selection.get().edge;
            if (selected || m_feedback.litEdge) {
                std::erase_if(wires, [&](std::uint32_t wire) {
                    return m_scene.wires()[wire].ends != selected && m_scene.wires()[wire].ends != m_feedback.litEdge;
                });
            } else {
                wires.clear();
            }
        }
        inScene([&] { paintWires(wires); });
        if (m_scene.isCrowded() && cards.size() > maxFullCardsOfCrowd) {
            if (m_view.scale < CrowdPainter::smallestLabelledScale) {
                crowd.paintBoxes(m_painter, m_scene, m_view, std::exchange(cards, {}), widget);
            } else {
                cards = crowd.paintPlates(m_painter, m_scene, m_view, cards);
            }
        }
        inScene([&] {
            paintCards(cards, wires);
            m_painter.setRenderHint(QPainter::Antialiasing);
            paintFeedback();
        });
        paintRefusal(widget);
    }

    void paintPicture() {
        const std::vector<std::uint32_t> cards = m_scene.cardsNear(m_scene.bounds());
        const std::vector<std::uint32_t> wires = m_scene.wiresNear(m_scene.bounds());
        inScene([&] {
            paintFrames(cards);
            paintAnnotations(m_easel, m_scene.bounds());
            paintWires(wires);
            paintCards(cards, wires);
        });
    }

private:
    void inScene(const std::function<void()>& paint) {
        m_painter.save();
        m_painter.setTransform(m_view.transform(), true);
        m_painter.setRenderHints(QPainter::Antialiasing | QPainter::SmoothPixmapTransform);
        paint();
        m_painter.restore();
    }

    bool isExposed(const QRectF& box) const {
        return !m_exposed || m_exposed->intersects(box.adjusted(-overhang, -overhang, overhang, overhang));
    }

    void paintFrames(std::span<const std::uint32_t> cards) {
        for (const std::uint32_t card : m_scene.folded() ? cards : std::span<const std::uint32_t>()) {
            if (m_scene.cards()[card].shownCopy && isExposed(m_scene.cards()[card].box)) {
                paintOpenFold(m_easel, m_scene.cards()[card]);
            }
        }
    }

    void paintWires(std::span<const std::uint32_t> wires) {
        for (const bool emphasised : {false, true}) {
            for (const std::uint32_t index : wires) {
                if (const Wire& wire = m_scene.wires()[index]; (colourOf(wire) != colours().dim) == emphasised) {
                    paintWire(wire);
                }
            }
        }
    }

    void paintCards(std::span<const std::uint32_t> cards, std::span<const std::uint32_t> labelledWires) {
        const bool readable = m_view.scale >= smallestReadableScale;
        m_painter.setRenderHint(QPainter::Antialiasing, readable);
        const QColor targetColour = m_feedback.refusal.isEmpty() ? colours().good : colours().fault;
        for (const std::uint32_t index : cards) {
            const SceneCard& card = m_scene.cards()[index];
            if (card.shownCopy || !isExposed(card.box)) {
                continue;
            }
            if (!readable) {
                paintSketchyCard(card);
            } else if (card.fold != nullptr) {
                paintClosedFold(m_easel, card);
            } else {
                paintCard(m_easel, card, card.id == m_feedback.target ? targetColour : QColor());
            }
        }
        for (const std::uint32_t index : labelledWires) {
            if (const Wire& wire = m_scene.wires()[index]; readable && wire.type != EdgeType::Default) {
                paintWireLabel(wire);
            }
        }
    }

    void paintGrid(const QRectF& widget) {
        m_painter.fillRect(widget, colours().canvas);
        double step = 24 * m_view.scale;
        while (step < 16) {
            step *= 2;
        }
        QPolygonF dots;
        const QPointF first(std::fmod(m_view.offset.x(), step), std::fmod(m_view.offset.y(), step));
        for (int row = 0; first.y() + row * step < widget.height(); ++row) {
            for (int column = 0; first.x() + column * step < widget.width(); ++column) {
                dots << first + QPointF(column, row) * step;
            }
        }
        m_painter.setPen(QPen(mix(colours().line, colours().dim, 0.1), 1));
        m_painter.drawPoints(dots);
    }

    QColor colourOf(const Wire& wire) const {
        if (const auto severity = m_marks.severityOf(wire.ends); severity == Severity::Error) {
            return colours().fault;
        }
        if (isProgrammatic(wire.type)) {
            return colours().pdl;
        }
        if (m_session.selection.get().edge == wire.ends) {
            return colours().accent;
        }
        return m_marks.isCritical(wire.ends) && !m_session.trace.runIsStale() ? colours().text : colours().dim;
    }

    void paintWire(const Wire& wire) {
        const QPainterPath& path = m_scene.pathOf(wire);
        if (!isExposed(path.controlPointRect())) {
            return;
        }
        if (m_scene.showsRunningOrder()) {
            m_painter.strokePath(path, QPen(mix(colours().canvas, colours().dim, 0.7), 1.4, Qt::DotLine, Qt::RoundCap));
            return;
        }
        if (const bool selected = m_session.selection.get().edge == wire.ends;
            selected || m_feedback.litEdge == wire.ends) {
            m_painter.strokePath(
                path, QPen(withAlpha(colours().accent, selected ? 0.4 : 0.25), 9, Qt::SolidLine, Qt::FlatCap));
        }
        const QColor colour = colourOf(wire);
        const double width = colour == colours().dim && wire.type == EdgeType::Default && wire.edges == 1 ? 1.4 : 2.2;
        QPen pen(colour, std::max(width, 1 / m_view.scale), Qt::SolidLine, Qt::FlatCap);
        // Dashing costs by the dash, on screen or not.
        if (const QRectF extent = path.controlPointRect(); extent.width() + extent.height() < 20'000) {
            pen.setDashPattern(dashesOf(wire.type));
        }
        stampArrow(m_painter, path, pen, wire.type == EdgeType::LaunchOrder ? colours().canvas : colour);
    }

    void paintWireLabel(const Wire& wire) {
        const QString label = m_marks.labelOf(wire);
        const QRectF box = wireLabelBox(m_scene, wire, label);
        QColor colour = isProgrammatic(wire.type) ? colours().pdl : colours().dim;
        if (m_session.trace.run() && m_session.trace.runIsStale()) {
            colour = mix(colour, colours().canvas, 0.4);
        }
        drawPlate(m_painter, box, 10, mix(colours().canvas, colour, 0.08), QPen(colour, 1));
        m_painter.setFont(cardFont(TextStyle::Heading));
        m_painter.drawText(box, Qt::AlignCenter, label);
    }

    void paintSketchyCard(const SceneCard& card) {
        QColor colour = mix(colours().canvas, kindColour(card.kind), 0.65);
        if (m_marks.isHovered(card.id) || m_marks.isSelected(card.id)) {
            colour = colours().text;
        } else if (const auto badge = m_marks.badgeOf(card.id); badge && badge->severity == Severity::Error) {
            colour = colours().fault;
        }
        m_painter.fillRect(QRectF(card.box.topLeft(), card.box.size().expandedTo(QSizeF(1, 1) / m_view.scale)), colour);
    }

    void paintFeedback() {
        if (m_feedback.band) {
            drawPlate(m_painter, *m_feedback.band, 0, withAlpha(colours().accent, 0.1), QPen(colours().accent, 0));
        }
        if (m_feedback.wire) {
            const auto edgeOfCard = [](QPointF port) {
                return QRectF(port.x(), port.y() - cards::plain.height / 2.0, 0, cards::plain.height);
            };
            const QColor colour = m_feedback.refusal.isEmpty() ? colours().accent : colours().fault;
            stampArrow(m_painter,
                       routeBetween(edgeOfCard(m_feedback.wire->p1()), edgeOfCard(m_feedback.wire->p2()), {}),
                       QPen(colour, 2), colour);
        }
        if (const auto& ghost = m_feedback.ghost) {
            drawPlate(m_painter, ghost->box, 8, withAlpha(colours().card, 0.75),
                      QPen(colours().accent, 1.5, Qt::DashLine));
            drawTitle(m_painter, lineOfCard(ghost->box, 15), ghost->kind, ghost->label);
        }
    }

    void paintRefusal(const QRectF& widget) {
        const SceneCard* target = m_scene.find(m_feedback.target);
        if (target == nullptr || m_feedback.refusal.isEmpty()) {
            return;
        }
        constexpr int flags = Qt::AlignLeft | Qt::TextWordWrap;
        const QRectF card = m_view.toWidget(target->box);
        QRectF text = QFontMetricsF(fontOf(TextStyle::Body)).boundingRect({0, 0, 380, 200}, flags, m_feedback.refusal);
        text.moveLeft(std::max(16.0, std::min(card.left(), widget.right() - text.width() - 16)));
        text.moveTop(card.bottom() + text.height() + 44 < widget.bottom() ? card.bottom() + 32
                                                                          : card.top() - text.height() - 16);
        m_painter.setRenderHint(QPainter::Antialiasing);
        drawPlate(m_painter, text.adjusted(-10, -6, 10, 6), 6, mix(colours().panel, colours().fault, 0.15),
                  QPen(colours().fault, 1));
        m_painter.setFont(fontOf(TextStyle::Body));
        m_painter.setPen(colours().text);
        m_painter.drawText(text.adjusted(0, 0, 1, 1), flags, m_feedback.refusal);
    }

    const Easel& m_easel;
    QPainter& m_painter = m_easel.painter;
    const Session& m_session = m_easel.session;
    const Marks& m_marks = m_easel.marks;
    const Scene& m_scene = m_easel.scene();
    const Viewport& m_view;
    const Feedback& m_feedback;
    /// In the scene. A picture has no such bounds.
    std::optional<QRectF> m_exposed;
};

} // namespace

void paintScene(const Easel& easel, const Viewport& view, const Feedback& feedback, const QRectF& widget,
                const QRectF& exposed, CrowdPainter& crowd) {
    ScenePainter(easel, view, feedback).paintFrame(widget, exposed, crowd);
}

void paintWholeScene(const Easel& easel, const Viewport& view) {
    ScenePainter(easel, view, {}).paintPicture();
}

QRectF wireLabelBox(const Scene& scene, const Wire& wire, const QString& label) {
    return scene.labelBox(wire, QFontMetricsF(cardFont(TextStyle::Heading)).size(0, label) + QSizeF(18, 7));
}

} // namespace heddle::ui
