#include "ui/canvas/Drawing.h"

#include "ui/widgets/Text.h"

#include <QCache>
#include <QCoreApplication>
#include <QTextLayout>
#include <QThread>

#include <map>
#include <mutex>

namespace heddle::ui {
namespace {

struct CaptionKey {
    QString text;
    QFont font;
    double width = 0;

    bool operator==(const CaptionKey&) const = default;
};

std::size_t qHash(const CaptionKey& key, std::size_t seed) {
    return qHashMulti(seed, key.text, key.font.pixelSize(), key.width);
}

std::unique_ptr<QTextLayout> shapeCaption(const CaptionKey& key) {
    const QString line = oneLine(key.text);
    auto layout =
        std::make_unique<QTextLayout>(QFontMetricsF(key.font).elidedText(line, Qt::ElideRight, key.width), key.font);
    layout->setCacheEnabled(true);
    layout->beginLayout();
    layout->createLine();
    layout->endLayout();
    return layout;
}

/// Shaping costs far more than drawing. The layouts hold font engines, so they must go before the application does.
QCache<CaptionKey, QTextLayout>& shapedCaptions() {
    static QCache<CaptionKey, QTextLayout> captions(2048);
    static std::once_flag registered;
    std::call_once(registered, [] { qAddPostRoutine([] { captions.clear(); }); });
    return captions;
}

} // namespace

const QFont& cardFont(TextStyle style) {
    static const auto fonts = [] {
        std::map<TextStyle, QFont> sized;
        for (const auto& [each, pixels] : {std::pair{TextStyle::Body, 13},
                                           {TextStyle::Strong, 13},
                                           {TextStyle::Small, 12},
                                           {TextStyle::Heading, 11},
                                           {TextStyle::Title, 15}}) {
            sized.emplace(each, fontOf(each)).first->second.setPixelSize(pixels);
        }
        return sized;
    }();
    return fonts.at(style);
}

void drawCaption(QPainter& painter, const QRectF& box, const QString& text, const QFont& font, const QColor& colour,
                 Qt::Alignment alignment) {
    constexpr qsizetype longestVisible = 400;
    painter.setFont(font);
    painter.setPen(colour);
    if (text.isEmpty()) {
        return;
    }
    const CaptionKey key{text.left(longestVisible), font, box.width()};
    const bool mayCache = QThread::currentThread() == QCoreApplication::instance()->thread();
    std::unique_ptr<QTextLayout> layout(mayCache ? shapedCaptions().take(key) : nullptr);
    if (!layout) {
        layout = shapeCaption(key);
    }
    const QTextLine line = layout->lineAt(0);
    const double share = alignment.testFlag(Qt::AlignRight) ? 1 : alignment.testFlag(Qt::AlignHCenter) ? 0.5 : 0;
    line.draw(&painter, box.topLeft() + QPointF((box.width() - line.horizontalAdvance()) * share,
                                                (box.height() - line.ascent() - line.descent()) / 2));
    if (mayCache) {
        shapedCaptions().insert(key, layout.release());
    }
}

} // namespace heddle::ui
