#include "ui/inspector/WavesPicture.h"

#include "ui/canvas/Drawing.h"
#include "ui/widgets/Text.h"
#include "ui/widgets/TextSize.h"
#include "ui/widgets/Widgets.h"

namespace heddle::ui {
namespace {

constexpr int stripBarsHeight = 16;

int stripCaptionHeight() {
    return forText(20);
}

int waveStripHeight() {
    return stripCaptionHeight() + stripBarsHeight + spacing::tight;
}

} // namespace

WavesPicture::WavesPicture(QWidget* parent) : QWidget(parent) {
    identify(this, "waves", tr("How the grid fills the GPU"));
    setFixedHeight(0);
}

void WavesPicture::display(const Waves& waves, std::uint64_t multiprocessors) {
    const auto before = std::tuple(std::exchange(m_multiprocessors, multiprocessors),
                                   std::exchange(m_blocksPerWave, waves.blocksPerWave), std::exchange(m_strips, {}));
    if (waves.full > 0) {
        m_strips.push_back({qt(counted(waves.full, "full wave")),
                            tr("of %1").arg(qt(counted(waves.blocksPerWave, "block"))), waves.blocksPerWave});
    }
    if (waves.tail > 0) {
        const QString blocks = qt(counted(waves.tail, "block"));
        m_strips.push_back({waves.full > 0 ? tr("Tail of %1").arg(blocks) : blocks,
                            tr("on %1 of %2 SMs").arg(waves.tailMultiprocessors).arg(multiprocessors), waves.tail});
    }
    if (before == std::tie(m_multiprocessors, m_blocksPerWave, m_strips)) {
        return;
    }
    QStringList lines;
    for (const Strip& strip : m_strips) {
        lines << strip.title + ' ' + strip.detail;
    }
    setAccessibleDescription(lines.join(". "));
    setToolTip(plainToolTip(tr("Each bar is a multiprocessor (SM), filled by the blocks that it holds, if all blocks "
                               "take equally long. A thin tail leaves most of the GPU idle.")));
    setFixedHeight(waveStripHeight() * static_cast<int>(m_strips.size()));
    update();
}

void WavesPicture::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    QRectF caption(0, 0, width(), stripCaptionHeight() - 2);
    for (const Strip& strip : m_strips) {
        drawCaption(painter, caption, strip.title, fontOf(TextStyle::Small), colours().dim);
        drawCaption(painter, caption, strip.detail, fontOf(TextStyle::Small), colours().text, Qt::AlignRight);
        paintBars(painter, QRectF(0, caption.top() + stripCaptionHeight(), width(), stripBarsHeight), strip.blocks);
        caption.translate(0, waveStripHeight());
    }
}

/// Bars get gaps only if there is room. Where they outnumber the pixels, each stands for several.
void WavesPicture::paintBars(QPainter& painter, const QRectF& box, std::uint64_t blocks) const {
    const auto pixels = static_cast<std::uint64_t>(std::max(box.width(), 1.0));
    const std::uint64_t bars = std::min(m_multiprocessors, pixels);
    const std::uint64_t pitch = pixels / bars;
    const double step = pitch >= 3 ? static_cast<double>(pitch) : box.width() / static_cast<double>(bars);
    const std::uint64_t capacity = m_blocksPerWave / m_multiprocessors;
    for (std::uint64_t bar = 0; bar < bars; ++bar) {
        const std::uint64_t multiprocessor = bar * m_multiprocessors / bars;
        const std::uint64_t held = blocks / m_multiprocessors + (multiprocessor < blocks % m_multiprocessors ? 1 : 0);
        QRectF slot(box.left() + step * static_cast<double>(bar), box.top(), pitch >= 3 ? step - 1 : step,
                    box.height());
        painter.fillRect(slot, colours().line);
        if (held > 0) {
            const double share = static_cast<double>(held) / static_cast<double>(capacity);
            slot.setTop(box.bottom() - std::max(2.0, box.height() * share));
            painter.fillRect(slot, colours().kernel);
        }
    }
}

} // namespace heddle::ui
