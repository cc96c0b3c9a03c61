#include "ui/canvas/CrowdPainter.h"

#include "ui/canvas/CardParts.h"
#include "ui/canvas/Drawing.h"
#include "ui/canvas/TextBatch.h"
#include "ui/canvas/Wording.h"
#include "ui/widgets/Text.h"

#include <bit>
#include <cmath>

namespace heddle::ui {
namespace {

struct PlateStyle {
    Kind kind = Kind::Kernel;
    QRgb fill = 0;
    bool isSelected = false;
    bool isTimed = false;
    std::optional<Severity> badge;

    auto operator<=>(const PlateStyle&) const = default;
};

/// Holds the ports and a badge.
constexpr double plateMargin = 10;

QImage plateOf(const PlateStyle& style, double scale, double pixelRatio) {
    const QRectF card = toRect({{}, cards::plain}).translated(plateMargin, plateMargin);
    QImage plate(
        (card.size().grownBy({plateMargin, plateMargin, plateMargin, plateMargin}) * scale * pixelRatio).toSize(),
        QImage::Format_ARGB32_Premultiplied);
    plate.setDevicePixelRatio(pixelRatio);
    plate.fill(Qt::transparent);
    QPainter painter(&plate);
    painter.setRenderHints(QPainter::Antialiasing | QPainter::SmoothPixmapTransform);
    painter.scale(scale, scale);
    drawPlate(painter, card, 8, QColor(style.fill),
              style.isSelected ? QPen(colours().accent, 2) : QPen(colours().line, 1));
    drawPorts(painter, card, false);
    drawTitle(painter, lineOfCard(card, style.isTimed ? 7 : 15), style.kind, {});
    if (style.badge) {
        drawBadge(painter, card, {*style.badge, 1});
    }
    return plate;
}

/// One in how many to draw, so that `amount` comes down to `maximum`. Always a power of two.
std::size_t strideFor(std::size_t amount, std::size_t maximum) {
    return amount <= maximum ? 1 : std::bit_ceil(amount / maximum + 1);
}

/// By the wire's own number, so that the same ones stay as the view moves.
bool isSampled(std::uint32_t wire, std::size_t stride) {
    return ((wire * 0x9e3779b1U) >> 8U & (stride - 1)) == 0;
}

} // namespace

void CrowdPainter::findTints(const Scene& scene) {
    m_tints.reserve(scene.cards().size());
    std::array<QRgb, spellings(Kind{}).size()> ofKind{};
    for (std::size_t kind = 0; kind < ofKind.size(); ++kind) {
        ofKind.at(kind) = mix(colours().canvas, kindColour(static_cast<Kind>(kind)), 0.65).rgb();
    }
    for (const SceneCard& card : scene.cards()) {
        const NodeTimes* times = m_marks.coloursByTime() ? m_marks.timesOf(card.id) : nullptr;
        if (m_session.selection.get().nodes.contains(card.id)) {
            m_tints.push_back(colours().text.rgb());
        } else if (const auto badge = m_marks.badgeOf(card.id); badge && badge->severity == Severity::Error) {
            m_tints.push_back(colours().fault.rgb());
        } else if (times != nullptr) {
            m_tints.push_back(mix(colours().line, colours().accent, std::sqrt(m_marks.shareOf(*times))).rgb());
        } else {
            m_tints.push_back(ofKind.at(static_cast<std::size_t>(card.kind)));
        }
    }
}

void CrowdPainter::paintBoxes(QPainter& painter, const Scene& scene, const Viewport& view,
                              std::span<const std::uint32_t> cards, const QRectF& widget) {
    if (m_tints.empty()) {
        findTints(scene);
    }
    const double ratio = painter.device()->devicePixelRatio();
    if (const QSize size = (widget.size() * ratio).toSize(); m_layer.size() != size) {
        m_layer = QImage(size, QImage::Format_ARGB32_Premultiplied);
    }
    m_layer.setDevicePixelRatio(ratio);
    const Viewport onLayer{view.scale * ratio, view.offset * ratio};
    const QRect used = (onLayer.toWidget(scene.bounds()).adjusted(-2, -2, 2, 2) & m_layer.rect()).toAlignedRect();
    auto* const pixels = reinterpret_cast<QRgb*>(m_layer.bits());
    const int width = m_layer.width();
    const int height = m_layer.height();
    for (std::ptrdiff_t y = used.top(); y <= used.bottom(); ++y) {
        std::fill_n(pixels + y * width + used.left(), used.width(), 0);
    }
    const auto fill = [&](const SceneCard& card, QRgb tint) {
        const QRectF box = onLayer.toWidget(card.box);
        const int left = static_cast<int>(std::clamp<double>(box.left(), 0, width));
        const int right = static_cast<int>(std::clamp<double>(box.left() + std::max(1.0, box.width()), 0, width));
        const int bottom = static_cast<int>(std::clamp<double>(box.top() + std::max(1.0, box.height()), 0, height));
        for (std::ptrdiff_t y = static_cast<int>(std::clamp<double>(box.top(), 0, height)); y < bottom; ++y) {
            std::fill(pixels + y * width + left, pixels + y * width + right, tint);
        }
    };
    for (const std::uint32_t card : cards) {
        fill(scene.cards()[card], m_tints[card]);
    }
    if (const SceneCard* hovered = scene.find(m_session.selection.hovered())) {
        fill(*hovered, colours().text.rgb());
    }
    if (!used.isEmpty()) {
        painter.drawImage(QPointF(used.topLeft()) / ratio, m_layer, used);
    }
}

std::vector<std::uint32_t> CrowdPainter::paintPlates(QPainter& painter, const Scene& scene, const Viewport& view,
                                                     std::span<const std::uint32_t> cards) const {
    constexpr double smallestScaleWithDetails = 0.65;
    constexpr double fillSteps = 8;
    std::map<PlateStyle, QImage> plates;
    TextBatch titles(painter, cardFont(TextStyle::Strong), view.scale, colours().text);
    TextBatch summaries(painter, cardFont(TextStyle::Small), view.scale, colours().dim);
    TextBatch durations(painter, cardFont(TextStyle::Small), view.scale,
                        m_session.trace.runIsStale() ? colours().dim : colours().text);
    std::vector<std::uint32_t> others;
    for (const std::uint32_t index : cards) {
        const SceneCard& card = scene.cards()[index];
        const Node& node = *m_session.document.topology().find(card.id);
        if (bodyCount(node.operation) > 0 || card.id == m_session.selection.hovered() ||
            m_marks.divergenceOf(node) != Divergence::None) {
            others.push_back(index);
            continue;
        }
        const NodeTimes* times = m_marks.timesOf(card.id);
        const auto badge = m_marks.badgeOf(card.id);
        const PlateStyle style{
            card.kind,
            m_marks.fillFor(times != nullptr ? std::round(m_marks.shareOf(*times) * fillSteps) / fillSteps : 0).rgb(),
            m_session.selection.get().nodes.contains(card.id), times != nullptr,
            badge ? std::optional(badge->severity) : std::nullopt};
        QImage& plate = plates[style];
        if (plate.isNull()) {
            plate = plateOf(style, view.scale, painter.device()->devicePixelRatio());
        }
        painter.drawImage(view.toWidget(card.box.topLeft() - QPointF(plateMargin, plateMargin)).toPoint(), plate);
        const double top = times != nullptr ? 7 : 15;
        titles.add(view.toWidget(lineOfCard(card.box, top).adjusted(18, 0, 0, 0)), cardTitle(node, m_session));
        if (view.scale >= smallestScaleWithDetails) {
            summaries.add(view.toWidget(lineOfCard(card.box, top + 20)), cardSummary(node, m_session));
        }
        if (times != nullptr) {
            durations.add(view.toWidget(lineOfCard(card.box, 45)), qt(times->duration.median), Qt::AlignRight);
        }
    }
    for (TextBatch* batch : {&titles, &summaries, &durations}) {
        batch->draw();
    }
    return others;
}

void paintSketchyWires(QPainter& painter, const Scene& scene, const Viewport& view,
                       std::span<const std::uint32_t> wires) {
    constexpr std::size_t maxLines = 6000;
    constexpr std::size_t maxPixels = 150'000;
    constexpr double longLine = 250;
    constexpr double longestVisible = 1500;
    struct Candidates {
        std::vector<std::pair<std::uint32_t, QLineF>> lines;
        std::size_t pixels = 0;
    };
    // A line costs by its length. Long ones are thinned out by themselves, so that they do not crowd out the short.
    std::array<Candidates, 2> shortAndLong;
    const std::size_t firstStride = strideFor(wires.size(), maxLines);
    for (const std::uint32_t index : wires) {
        if (isSampled(index, firstStride)) {
            const Wire& wire = scene.wires()[index];
            const QLineF line(view.toWidget(outputPort(scene.cards()[wire.from].anchor())),
                              view.toWidget(inputPort(scene.cards()[wire.to].anchor())));
            const double length = std::min(std::max(std::abs(line.dx()), std::abs(line.dy())), longestVisible);
            Candidates& candidates = shortAndLong.at(length > longLine ? 1 : 0);
            candidates.lines.emplace_back(index, line);
            candidates.pixels += static_cast<std::size_t>(length);
        }
    }
    std::array<QList<QLineF>, 2> lines;
    for (const Candidates& candidates : shortAndLong) {
        const std::size_t stride = firstStride * strideFor(candidates.pixels, maxPixels);
        for (const auto& [index, line] : candidates.lines) {
            if (isSampled(index, stride)) {
                lines.at(isProgrammatic(scene.wires()[index].type) ? 1 : 0) << line;
            }
        }
    }
    painter.setPen(
        QPen(mix(colours().canvas, colours().dim, view.scale < CrowdPainter::smallestLabelledScale ? 0.5 : 0.8), 0));
    painter.drawLines(lines[0]);
    painter.setPen(QPen(colours().pdl, 0));
    painter.drawLines(lines[1]);
}

} // namespace heddle::ui
