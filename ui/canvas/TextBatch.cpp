#include "ui/canvas/TextBatch.h"

#include "ui/canvas/Drawing.h"

#include <QGlyphRun>

#include <cmath>

namespace heddle::ui {

TextBatch::TextBatch(QPainter& painter, const QFont& font, double scale, QColor colour)
    : m_painter(painter), m_font(font), m_colour(colour) {
    // Whole sizes let the glyphs of one frame serve the next while the user zooms.
    m_font.setPixelSize(std::max(1, qRound(QFontInfo(m_font).pixelSize() * scale)));
    m_face = QRawFont::fromFont(m_font);
    m_ellipsis = m_face.glyphIndexesForString("…").value(0);
}

void TextBatch::add(const QRectF& box, const QString& text, Qt::Alignment alignment) {
    constexpr qsizetype longestVisible = 60;
    QList<quint32> glyphs = m_face.glyphIndexesForString(text.left(longestVisible));
    if (glyphs.contains(0)) {
        m_shaped.emplace_back(box, text);
        return;
    }
    const QList<QPointF> advances = m_face.advancesForGlyphIndexes(glyphs);
    double width = 0;
    for (const QPointF advance : advances) {
        width += advance.x();
    }
    const double room = width > box.width() ? box.width() - 1.5 * m_face.pixelSize() : width;
    const QPointF start(std::round(alignment == Qt::AlignRight ? box.right() - room : box.left()),
                        std::round(box.center().y() + (m_face.ascent() - m_face.descent()) / 2));
    double x = 0;
    for (qsizetype index = 0; index < glyphs.size(); x += advances[index++].x()) {
        m_places << start + QPointF(x, 0);
        if (x > room) {
            m_glyphs << m_ellipsis;
            break;
        }
        m_glyphs << glyphs[index];
    }
}

void TextBatch::draw() {
    QGlyphRun run;
    run.setRawFont(m_face);
    run.setGlyphIndexes(m_glyphs);
    run.setPositions(m_places);
    m_painter.setPen(m_colour);
    m_painter.drawGlyphRun({}, run);
    for (const auto& [box, text] : m_shaped) {
        drawCaption(m_painter, box, text, m_font, m_colour);
    }
}

} // namespace heddle::ui
