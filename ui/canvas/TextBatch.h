#pragma once

#include <QPainter>
#include <QRawFont>

namespace heddle::ui {

/// Many short lines in one font and colour, drawn at once and without shaping, which is ten times as quick.
class TextBatch {
public:
    TextBatch(QPainter& painter, const QFont& font, double scale, QColor colour);

    /// Cuts the line short with "…" if it does not fit.
    void add(const QRectF& box, const QString& text, Qt::Alignment alignment = Qt::AlignLeft);
    void draw();

private:
    QPainter& m_painter;
    QFont m_font;
    QRawFont m_face;
    QColor m_colour;
    quint32 m_ellipsis = 0;
    QList<quint32> m_glyphs;
    QList<QPointF> m_places;
    /// Those with a letter that the font lacks.
    std::vector<std::pair<QRectF, QString>> m_shaped;
};

} // namespace heddle::ui
