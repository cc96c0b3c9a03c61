#include "ui/lessons/LessonParts.h"

#include "engine/lessons/Figures.h"
#include "ui/canvas/Drawing.h"
#include "ui/panels/source/CudaHighlighter.h"
#include "ui/widgets/Boxes.h"
#include "ui/widgets/Icons.h"
#include "ui/widgets/Text.h"
#include "ui/widgets/TextSize.h"

#include <QAbstractTextDocumentLayout>
#include <QRegularExpression>
#include <QTextEdit>
#include <QtMath>

namespace heddle::ui {
namespace {

constexpr int discSize = 20;
constexpr int captionIndent = 40;

class Painted : public QWidget {
public:
    explicit Painted(std::function<void(QPainter&, const QRectF&)> paint) : m_paint(std::move(paint)) {}

protected:
    void paintEvent(QPaintEvent* /*event*/) override {
        QPainter painter(this);
        painter.setRenderHint(QPainter::Antialiasing);
        m_paint(painter, rect());
    }

private:
    std::function<void(QPainter&, const QRectF&)> m_paint;
};

void paintDisc(QPainter& painter, const QRectF& box, const QString& caption, Progress progress) {
    const QRectF disc = box.adjusted(0.5, 0.5, -0.5, -0.5);
    if (progress == Progress::Done || progress == Progress::Missed) {
        const QColor colour = progress == Progress::Done ? colours().good : colours().warning;
        drawPlate(painter, disc, disc.width() / 2, withAlpha(colour, 0.18));
        paintIcon(painter, box.adjusted(3, 3, -3, -3), progress == Progress::Done ? "tick" : "close", colour);
        return;
    }
    const bool isLit = progress == Progress::Current;
    drawPlate(painter, disc, disc.width() / 2, isLit ? QBrush(colours().accent) : QBrush(),
              QPen(isLit ? colours().accent : mix(colours().line, colours().dim, 0.4), 1));
    drawCaption(painter, box, caption, fontOf(TextStyle::Heading), isLit ? colours().onAccent : colours().dim,
                Qt::AlignHCenter);
}

} // namespace

QLabel* makeLessonText(std::string_view text, TextStyle style, Role role) {
    static const QRegularExpression unit("(\\d) (ns|µs|ms|KiB|MiB|GiB)\\b");
    static const QRegularExpression control(R"(\*\*(.+?)\*\*)");
    static const QRegularExpression name("`(.+?)`");
    static const QRegularExpression figure(QString("%1(.*?)%1").arg(figureMark));
    QString html = qt(text).toHtmlEscaped();
    html.replace(unit, "\\1&nbsp;\\2");
    html.replace(control, "<span style='font-weight:600'>\\1</span>");
    html.replace(name, QString("<span style=\"font-family:'%1'; font-size:%2px\">")
                               .arg(fontOf(TextStyle::Mono).family())
                               .arg(forText(12)) +
                           "\\1</span>");
    html.replace(figure, "<span style='font-weight:600; color:" + colours().accent.name() + "'>\\1</span>");
    QLabel* label = makeWrappedLabel({}, style, role);
    label->setTextFormat(Qt::RichText);
    label->setText("<div style='line-height:112%'>" + html + "</div>");
    label->setAccessibleName(qt(text).remove(QRegularExpression(QString(R"(\*\*|`|%1)").arg(figureMark))));
    label->setAlignment(Qt::AlignTop);
    return label;
}

QFont lessonCodeFont(TextStyle size) {
    QFont font = fontOf(TextStyle::Mono);
    font.setPixelSize(QFontInfo(fontOf(size)).pixelSize());
    // A ligature would draw "==" or "->" as something that cannot be typed.
    font.setStyleStrategy(QFont::PreferNoShaping);
    return font;
}

QWidget* makeCodeBlock(const QString& text, bool isCuda) {
    auto* block = new QTextEdit;
    block->setReadOnly(true);
    block->setFocusPolicy(Qt::ClickFocus);
    block->setFont(lessonCodeFont(TextStyle::Heading));
    block->setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    block->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    block->document()->setDocumentMargin(6);
    block->setPlainText(text);
    if (isCuda) {
        highlightAsCuda(block->document());
    }
    QObject::connect(block->document()->documentLayout(), &QAbstractTextDocumentLayout::documentSizeChanged, block,
                     [block](const QSizeF& size) {
                         const QMargins frame = block->contentsMargins();
                         block->setFixedHeight(qCeil(size.height()) + frame.top() + frame.bottom());
                     });
    return block;
}

QBoxLayout* lessonColumn(QWidget* page) {
    return columnLayout(page, {spacing::margin, spacing::tight, spacing::margin, spacing::normal}, spacing::normal);
}

QLabel* named(QLabel* label, const char* objectName) {
    label->setObjectName(objectName);
    return label;
}

QLayout* discRow(QWidget* disc, QLabel* text) {
    text->setContentsMargins(0, 2, 0, 0);
    return rowLayout(nullptr, {}, 10, {{disc, 0, Qt::AlignTop}, {text, 1}});
}

QWidget* makeDisc(const QString& caption, Progress progress) {
    auto* disc = new Painted([=](QPainter& painter, const QRectF& box) { paintDisc(painter, box, caption, progress); });
    disc->setFixedSize(forText(discSize), forText(discSize));
    return disc;
}

QWidget* makeProgressBar(std::size_t steps, std::size_t done) {
    auto* bar = new Painted([=](QPainter& painter, const QRectF& box) {
        const double pitch = (box.width() + spacing::tight) / static_cast<double>(steps);
        for (std::size_t step = 0; step < steps; ++step) {
            drawPlate(painter, {pitch * static_cast<double>(step), 0, pitch - spacing::tight, box.height()}, 1.5,
                      step < done    ? colours().accent
                      : step == done ? mix(colours().line, colours().accent, 0.4)
                                     : colours().line);
        }
    });
    bar->setFixedHeight(3);
    return bar;
}

DiscButton::DiscButton(QString disc, const QString& caption, QString detail)
    : m_disc(std::move(disc)), m_detail(std::move(detail)) {
    setText(caption);
    setAttribute(Qt::WA_Hover);
    setCursor(Qt::PointingHandCursor);
    setFocusPolicy(Qt::TabFocus);
    QSizePolicy policy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    policy.setHeightForWidth(true);
    setSizePolicy(policy);
}

void DiscButton::setProgress(Progress progress) {
    m_progress = progress;
    update();
}

QSize DiscButton::sizeHint() const {
    return {280, heightForWidth(280)};
}

int DiscButton::heightForWidth(int width) const {
    const QRect room(0, 0, width - forText(captionIndent) - spacing::normal, 0);
    return m_detail.isEmpty()
               ? QFontMetrics(fontOf(TextStyle::Body)).boundingRect(room, Qt::TextWordWrap, text()).height() + 16
               : forText(46);
}

void DiscButton::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    const bool isLit = underMouse() || hasFocus();
    drawPlate(painter, QRectF(rect()).adjusted(0.5, 0.5, -0.5, -0.5), 8, colours().card,
              QPen(isLit ? colours().accent : colours().line, 1));
    const int disc = forText(discSize);
    paintDisc(painter, QRectF(10, (height() - disc) / 2.0, disc, disc), m_disc,
              isLit && m_progress == Progress::Ahead ? Progress::Current : m_progress);
    const QRectF room = rect().adjusted(forText(captionIndent), 0, -spacing::normal, 0);
    if (m_detail.isEmpty()) {
        painter.setFont(fontOf(TextStyle::Body));
        painter.setPen(colours().text);
        painter.drawText(room, Qt::AlignVCenter | Qt::TextWordWrap, text());
        return;
    }
    const QRectF line(room.left(), room.center().y() - forText(17), room.width(), forText(17));
    drawCaption(painter, line, text(), fontOf(TextStyle::Strong), colours().text);
    drawCaption(painter, line.translated(0, line.height()), m_detail, fontOf(TextStyle::Small), colours().dim);
}

} // namespace heddle::ui
