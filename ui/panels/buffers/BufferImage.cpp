#include "ui/panels/buffers/BufferImage.h"

#include "engine/analysis/BufferChange.h"
#include "ui/widgets/Text.h"

#include <QMouseEvent>

#include <cmath>

namespace heddle::ui {
namespace {

/// A long, thin buffer is stretched to this.
constexpr double leastImageSide = 64;
constexpr int imageShades = 255;

/// Viridis at even steps. Its lightness rises steadily, so it also reads in grey and with any colour vision.
QColor shadeOf(double share) {
    constexpr std::array<QRgb, 9> stops{0x440154, 0x472d7b, 0x3b528b, 0x2c728e, 0x21918c,
                                        0x28ae80, 0x5ec962, 0xaddc30, 0xfde725};
    const double place = share * (stops.size() - 1);
    const std::size_t below = std::min(static_cast<std::size_t>(place), stops.size() - 2);
    return mix(stops.at(below), stops.at(below + 1), place - static_cast<double>(below));
}

QImage imageOf(const BufferContents& contents, std::uint64_t columns) {
    std::array<QRgb, imageShades> shades{};
    for (int shade = 0; shade < imageShades; ++shade) {
        shades.at(shade) = shadeOf(shade / (imageShades - 1.0)).rgb();
    }
    QImage image(static_cast<int>(columns), static_cast<int>((contents.count + columns - 1) / columns),
                 QImage::Format_ARGB32_Premultiplied);
    image.fill(Qt::transparent);
    // Halves, since the difference of two finite numbers may not be finite.
    const double spread = contents.range.highest / 2 - contents.range.lowest / 2;
    const QRgb notFinite = colours().fault.rgb();
    // Rows of 32-bit pixels have no padding.
    auto* pixels = reinterpret_cast<QRgb*>(image.bits());
    for (std::uint64_t index = 0; index < contents.count && pixels != nullptr; ++index) {
        const double value = toDouble(elementOf(contents, index));
        const double share = spread > 0 ? (value / 2 - contents.range.lowest / 2) / spread : 0.5;
        pixels[index] = std::isfinite(value) && std::isfinite(share)
                            ? shades.at(std::lround(std::clamp(share, 0.0, 1.0) * (imageShades - 1)))
                            : notFinite;
    }
    return image;
}

} // namespace

bool BufferImage::canShow(const BufferPair& buffers) {
    const std::uint64_t count = buffers.current ? buffers.current->count : 0;
    return buffers.columns() != 0 && buffers.columns() <= count && count <= BufferContents::maxImageElements &&
           buffers.current->isWhole();
}

void BufferImage::draw(const BufferPair& buffers) {
    m_buffers = buffers;
    m_image = canShow(buffers) ? imageOf(*buffers.current, buffers.columns()) : QImage();
    m_shrunk = {};
    m_hovered = underMouse() ? elementAt(mapFromGlobal(QCursor::pos())) : std::nullopt;
    mark(std::nullopt);
}

void BufferImage::mark(std::optional<std::uint64_t> element) {
    m_marked = element;
    refreshReadout();
}

void BufferImage::refreshReadout() {
    const auto element = m_hovered ? m_hovered : m_marked;
    QString text = tr("%1 rows × %2 columns").arg(m_image.height()).arg(m_image.width());
    if (element && !m_image.isNull()) {
        text = QString("[%1] = %2").arg(m_buffers.placeOf(*element), qt(formatElement(*m_buffers.current, *element)));
        if (m_buffers.reference && *element < heldElements(*m_buffers.reference)) {
            text += tr("  ·  reference %1").arg(qt(formatElement(*m_buffers.reference, *element)));
        }
    } else if (!m_image.isNull() && m_buffers.current->notFinite != 0) {
        text += tr("  ·  red is not finite");
    }
    setAccessibleDescription(text);
    update();
}

QRectF BufferImage::imageArea() const {
    const QRectF room = plotArea();
    const QSizeF size = QSizeF(m_image.size())
                            .scaled(room.size(), Qt::KeepAspectRatio)
                            .expandedTo({leastImageSide, leastImageSide})
                            .boundedTo(room.size());
    return QRectF(room.center() - QPointF(size.width(), size.height()) / 2, size).toRect();
}

std::optional<std::uint64_t> BufferImage::elementAt(QPointF point) const {
    const QRectF area = imageArea();
    if (m_image.isNull() || !area.contains(point)) {
        return std::nullopt;
    }
    const auto cell = [](double share, int cells) { return std::min(static_cast<int>(share * cells), cells - 1); };
    const std::uint64_t element = cell((point.y() - area.top()) / area.height(), m_image.height()) * m_image.width() +
                                  cell((point.x() - area.left()) / area.width(), m_image.width());
    return element < m_buffers.current->count ? std::optional(element) : std::nullopt;
}

void BufferImage::paintScale(QPainter& painter) const {
    const QRectF area = imageArea();
    const QRectF bar(area.right() + 12, area.top(), 10, area.height());
    QLinearGradient gradient(bar.bottomLeft(), bar.topLeft());
    for (int stop = 0; stop <= 8; ++stop) {
        gradient.setColorAt(stop / 8.0, shadeOf(stop / 8.0));
    }
    painter.fillRect(bar, gradient);
    const ValueRange& range = m_buffers.current->range;
    const QRectF labels(bar.right() + 6, bar.top() - 2, width() - bar.right(), bar.height() + 4);
    painter.drawText(labels, Qt::AlignTop, QString::number(range.highest, 'g', 4));
    painter.drawText(labels, Qt::AlignVCenter, QString::number(range.lowest / 2 + range.highest / 2, 'g', 4));
    painter.drawText(labels, Qt::AlignBottom, QString::number(range.lowest, 'g', 4));
}

void BufferImage::paintMark(QPainter& painter, std::uint64_t element) const {
    const QRectF area = imageArea();
    const QSizeF cell(area.width() / m_image.width(), area.height() / m_image.height());
    const auto [row, column] = std::div(static_cast<int>(element), m_image.width());
    QRectF box({}, cell.expandedTo({7, 7}));
    box.moveCenter(area.topLeft() + QPointF((column + 0.5) * cell.width(), (row + 0.5) * cell.height()));
    painter.setBrush(Qt::NoBrush);
    painter.setPen(QPen(Qt::black, 3));
    painter.drawRect(box);
    painter.setPen(QPen(Qt::white, 1.2));
    painter.drawRect(box);
}

void BufferImage::paint(QPainter& painter) {
    if (m_image.isNull() || imageArea().isEmpty()) {
        return;
    }
    if (const QSize pixels = (imageArea().size() * devicePixelRatio()).toSize().boundedTo(m_image.size());
        m_shrunk.size() != pixels) {
        m_shrunk = m_image.scaled(pixels, Qt::IgnoreAspectRatio, Qt::SmoothTransformation);
    }
    painter.drawImage(imageArea(), m_shrunk);
    paintScale(painter);
    if (const auto element = m_hovered ? m_hovered : m_marked) {
        paintMark(painter, *element);
    }
    painter.setPen(m_hovered || m_marked ? colours().text : colours().dim);
    painter.drawText(QRectF(0, plotArea().bottom(), width(), height() - plotArea().bottom()), Qt::AlignCenter,
                     accessibleDescription());
}

void BufferImage::mouseMoveEvent(QMouseEvent* event) {
    m_hovered = elementAt(event->position());
    refreshReadout();
    if (m_hovered && event->buttons().testFlag(Qt::LeftButton)) {
        emit picked(*m_hovered);
    }
}

void BufferImage::leaveEvent(QEvent* /*event*/) {
    m_hovered.reset();
    refreshReadout();
}

} // namespace heddle::ui
