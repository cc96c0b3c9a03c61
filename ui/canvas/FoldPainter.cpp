#include "ui/canvas/FoldPainter.h"

#include "ui/canvas/Drawing.h"
#include "ui/canvas/Sprites.h"
#include "ui/canvas/Wording.h"
#include "ui/widgets/Text.h"

namespace heddle::ui {
namespace {

QString copyWord(const Part& fold) {
    return fold.kind == PartKind::Branches ? "branch" : "repeat";
}

QString contentsOf(const Part& fold) {
    if (!fold.hasCopies()) {
        return countOf(fold.nodes.size, "node");
    }
    return countOf(fold.children.front().nodes.size, "node") +
           (fold.kind == PartKind::Branches ? " each, side by side" : " each");
}

/// Names the copy on show if that is slow, or else the first that is.
QString slowText(const Scene& scene, const SceneCard& card, const Marks& marks) {
    const std::vector<std::uint32_t>& slow = marks.slowCopiesOf(scene.folded(), *card.fold);
    if (slow.empty()) {
        return {};
    }
    const bool isOnShow = card.shownCopy && std::ranges::binary_search(slow, *card.shownCopy);
    if (slow.size() > 1 && !isOnShow) {
        return grouped(slow.size()) + " are slow";
    }
    const std::uint32_t copy = isOnShow ? *card.shownCopy : slow.front();
    const FoldTimes& times = *marks.timesOf(scene.folded());
    const double ratio =
        toMicroseconds(times.of(card.fold->children[copy].nodes)) / toMicroseconds(times.usualCopyOf(*card.fold));
    return QString("%1 %2 takes %3 ×").arg(copyWord(*card.fold), grouped(copy + 1), QString::number(ratio, 'f', 1));
}

double widthOfText(const QString& text, const QFont& font) {
    return QFontMetricsF(font).horizontalAdvance(text) + 2;
}

/// The parts of an open fold's header. The buttons stay where they are from one copy to the next.
struct FrameHeader {
    FrameHeader(const Scene& scene, const SceneCard& card, const Marks& marks)
        : slowWords(slowText(scene, card, marks)) {
        QRectF next(card.box.left() + 10, card.box.top() + 10, 0, 24);
        const auto take = [&](double width, double gap) {
            next = {next.right() + gap, next.top(), width, next.height()};
            return next;
        };
        toggle = take(22, 0);
        title =
            take(std::min(card.box.width() - 470, widthOfText(scene.titleOf(card), cardFont(TextStyle::Strong))), 0);
        if (card.fold->hasCopies()) {
            const QString pattern = copyWord(*card.fold) + " %1 of " + grouped(card.fold->children.size());
            words = pattern.arg(grouped(*card.shownCopy + 1));
            previous = take(22, 14);
            following = take(22, 2);
            position =
                take(widthOfText(pattern.arg(grouped(card.fold->children.size())), cardFont(TextStyle::Small)) + 8, 8);
        } else {
            words = contentsOf(*card.fold);
            position = take(110, 14);
        }
        if (!slowWords.isEmpty()) {
            slow = take(widthOfText(slowWords, miniatureFont()) + 16, 4).adjusted(0, 3, 0, -3);
        }
        time = take(card.box.right() - 24 - next.right(), 8);
    }

    QString slowWords;
    QString words;
    QRectF toggle;
    QRectF title;
    QRectF previous;
    QRectF following;
    QRectF position;
    QRectF slow;
    QRectF time;
};

Stretch scopeOf(const Scene& scene, const SceneCard& card) {
    return scene.folded()->folding.scopes.at(scene.folded()->nodeAt(card.fold->nodes.first).scope).nodes;
}

/// The nodes of all cards in the same frame.
Stretch levelOf(const Scene& scene, const SceneCard& card) {
    Stretch level = scopeOf(scene, card);
    for (const SceneCard& frame : scene.cards()) {
        if (frame.shownCopy && frame.box.contains(card.box)) {
            level = nodesOfCopy(*frame.fold, *frame.shownCopy);
        }
    }
    return level;
}

QRectF toggleOfStack(const QRectF& card) {
    return {card.topLeft() + QPointF(4, 4), QSizeF(25, 30)};
}

QPen outlineOfFold(const Session& session, const Scene& scene, const SceneCard& card, const QColor& otherwise) {
    const std::set<NodeId>& selected = session.selection.get().nodes;
    if (scene.folded()->isWhole(card.fold->nodes, selected)) {
        return {colours().accent, 2};
    }
    if (!card.shownCopy && scene.holdsAny(card, selected)) {
        return {colours().accent, 1.5};
    }
    return {!card.shownCopy && scene.holdsAny(card, {session.selection.hovered()}) ? colours().text : otherwise, 1};
}

void paintChevron(QPainter& painter, const QRectF& box, double degrees, const QColor& colour) {
    const QTransform turn = QTransform::fromTranslate(box.center().x(), box.center().y()).rotate(degrees);
    painter.setPen(QPen(colour, 1.7, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
    painter.drawPolyline(turn.map(QPolygonF({{-2, -4}, {2, 0}, {-2, 4}})));
}

void paintSlowTag(QPainter& painter, const QRectF& box, const QString& text, bool isOnShow) {
    drawTag(painter, box, text, mix(colours().panel, colours().warning, isOnShow ? 0.35 : 0.12), colours().warning);
}

} // namespace

std::optional<FoldControl> foldControlAt(const Scene& scene, const SceneCard& fold, const Marks& marks, QPointF point) {
    if (!fold.shownCopy) {
        return toggleOfStack(fold.box).contains(point) ? std::optional(FoldControl::Toggle) : std::nullopt;
    }
    const FrameHeader header(scene, fold, marks);
    const std::array boxes{header.toggle, header.previous, header.following, header.slow};
    const auto* found = std::ranges::find_if(boxes, [&](const QRectF& box) { return box.contains(point); });
    return found == boxes.end() ? std::nullopt : std::optional(static_cast<FoldControl>(found - boxes.begin()));
}

QString foldToolTip(const Scene& scene, const SceneCard& fold, const Marks& marks) {
    const Part& part = *fold.fold;
    QStringList lines{scene.titleOf(fold), contentsOf(part)};
    if (const FoldTimes* times = marks.timesOf(scene.folded())) {
        lines << qt(times->of(part.nodes)) + ", the sum of its nodes' median times";
        if (part.hasCopies()) {
            lines << QString("The usual %1 takes %2").arg(copyWord(part), qt(times->usualCopyOf(part)))
                  << slowText(scene, fold, marks);
        }
    }
    lines << (fold.shownCopy ? "Double-click to close." : "Double-click to open.");
    lines.removeAll(QString());
    return lines.join('\n');
}

void paintClosedFold(const Easel& easel, const SceneCard& card) {
    const auto& [painter, session, marks, scenes] = easel;
    const Scene& scene = easel.scene();
    const FoldTimes* times = marks.timesOf(scene.folded());
    const double share = times != nullptr ? times->shareOf(card.fold->nodes, levelOf(scene, card)) : 0;
    const QColor fill = marks.fillFor(share);
    for (int layer = card.fold->hasCopies() ? 2 : 1; layer > 0; --layer) {
        stampPlate(painter, card.box.translated(4 * layer, 4 * layer), 8, mix(fill, colours().canvas, 0.25 * layer),
                   QPen(colours().line, 1));
    }
    stampPlate(painter, card.box, 8, fill, outlineOfFold(session, scene, card, colours().line));
    drawPorts(painter, card.box, false);

    const double top = times == nullptr ? 15 : 7;
    const QRectF title = lineOfCard(card.box, top);
    paintChevron(painter, {title.left() - 1, title.top(), 14, title.height()}, 0, colours().dim);
    drawCaption(painter, title.adjusted(18, 0, 0, 0), scene.titleOf(card), cardFont(TextStyle::Strong), colours().text);
    drawCaption(painter, lineOfCard(card.box, top + 20), contentsOf(*card.fold), cardFont(TextStyle::Small),
                colours().dim);
    if (times != nullptr) {
        painter.setOpacity(easel.opacityOfTimes());
        drawTime(painter, card.box, times->of(card.fold->nodes), 136, share, colours().neutral);
        painter.setOpacity(1);
    }
    if (const QString slow = slowText(scene, card, marks); !slow.isEmpty()) {
        paintSlowTag(painter, tagBox(card.box, slow).adjusted(0, 0, 2, 0), slow, false);
    }
    if (const auto badge = marks.badgeOf(scene, card)) {
        drawBadge(painter, card.box, *badge);
    }
}

void paintOpenFold(const Easel& easel, const SceneCard& card) {
    const auto& [painter, session, marks, scenes] = easel;
    const Scene& scene = easel.scene();
    const FrameHeader header(scene, card, marks);
    drawPlate(painter, card.box, 10, mix(colours().canvas, colours().panel, 0.8),
              outlineOfFold(session, scene, card, mix(colours().line, colours().accent, 0.55)));
    drawPorts(painter, card.anchor(), false);
    paintChevron(painter, header.toggle, 90, colours().text);
    drawCaption(painter, header.title, scene.titleOf(card), cardFont(TextStyle::Strong), colours().text);
    drawCaption(painter, header.position, header.words, cardFont(TextStyle::Small),
                card.fold->hasCopies() ? colours().text : colours().dim);
    if (card.fold->hasCopies()) {
        for (const auto& [box, degrees] : {std::pair(header.previous, 180), std::pair(header.following, 0)}) {
            drawPlate(painter, box.adjusted(0, 1, 0, -1), 5, colours().card, QPen(colours().line, 1));
            paintChevron(painter, box, degrees, colours().text);
        }
    }
    if (!header.slowWords.isEmpty()) {
        paintSlowTag(painter, header.slow, header.slowWords,
                     std::ranges::binary_search(marks.slowCopiesOf(scene.folded(), *card.fold), *card.shownCopy));
    }
    if (const FoldTimes* times = marks.timesOf(scene.folded())) {
        const QString total = qt(times->of(card.fold->nodes));
        const QString part =
            card.fold->hasCopies() ? qt(times->of(card.fold->children[*card.shownCopy].nodes)) + " of " + total : total;
        const double percent = 100 * times->shareOf(card.fold->nodes, scopeOf(scene, card));
        const QString whole = QString("%1 · %2% of the work").arg(part).arg(percent, 0, 'f', percent < 9.5 ? 1 : 0);
        painter.setOpacity(easel.opacityOfTimes());
        drawCaption(painter, header.time,
                    widthOfText(whole, cardFont(TextStyle::Small)) < header.time.width() ? whole : part,
                    cardFont(TextStyle::Small), colours().text, Qt::AlignRight);
        painter.setOpacity(1);
    }
}

} // namespace heddle::ui
