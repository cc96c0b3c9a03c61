#include "ui/help/ManualView.h"

#include "ui/help/Manual.h"
#include "ui/help/PageStyle.h"
#include "ui/widgets/Widgets.h"

#include <QAbstractTextDocumentLayout>
#include <QFileInfo>
#include <QPainter>
#include <QScrollBar>
#include <QTextBlock>
#include <QTextFrame>
#include <QTimer>

#include <QtMath>
#include <algorithm>
#include <utility>

namespace heddle::ui {
namespace {

constexpr int pageMargin = 24;
/// In multiples of the text's size. It gives lines of about a hundred letters.
constexpr int columnWidth = 52;

bool isPictureFile(const QUrl& file) {
    return QStringList{"png", "jpg", "svg"}.contains(QFileInfo(file.path()).suffix());
}

QString markdownOf(const QUrl& file) {
    const auto text = readManualFile(file.toLocalFile());
    if (!text) {
        return ManualView::tr(
                   "# This page is missing\n\nHeddle cannot read `%1`. A link may lead to a file of Heddle's "
                   "sources, which are not installed with it.")
            .arg(file.toLocalFile());
    }
    if (isPictureFile(file)) {
        return QString("![picture](<%1>)").arg(file.fileName());
    }
    return file.path().endsWith(".md") ? *text : "````\n" + *text + "\n````";
}

} // namespace

ManualView::ManualView() {
    identify(this, "manual.page", tr("Page of the manual"));
    setOpenLinks(false);
    // A scroll bar that came and went would change the pictures' size, and with it the need for the bar.
    setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOn);
    connect(&theme(), &Theme::changed, this, [this] {
        const int position = verticalScrollBar()->value();
        load();
        scrollTo(position);
    });
}

void ManualView::showPage(const QUrl& page) {
    const QUrl file = page.adjusted(QUrl::RemoveFragment);
    if (std::exchange(m_page, file) != file) {
        load();
    }
    scrollTo(0);
    scrollToAnchor(page.fragment());
}

void ManualView::load() {
    setExtraSelections({});
    document()->setMarkdown(markdownOf(m_page), {QTextDocument::MarkdownDialectGitHub, QTextDocument::MarkdownNoHTML});
    styleManualPage(*document());
    moveCursor(QTextCursor::Start);
    m_pictures.clear();
    for (QTextBlock block = document()->begin(); block.isValid(); block = block.next()) {
        for (const QTextLayout::FormatRange& range : block.textFormats()) {
            if (range.format.isImageFormat()) {
                const QUrl file = m_page.resolved(QUrl(range.format.toImageFormat().name()));
                m_pictures.push_back({block.position() + range.start, QImage(file.toLocalFile())});
            }
        }
    }
    m_picturesFit = {};
    fitColumn();
    markWords(m_words);
}

void ManualView::fitColumn() {
    const int room = std::max(viewport()->width() - 2 * pageMargin, pageMargin);
    const int width = isPictureFile(m_page) ? room : std::min(room, columnWidth * manualTextPixels());
    if (const std::pair fit(width, devicePixelRatioF()); std::exchange(m_picturesFit, fit) != fit) {
        fitPictures(width);
    }
    QTextFrameFormat format = document()->rootFrame()->frameFormat();
    format.setTopMargin(pageMargin);
    format.setBottomMargin(pageMargin);
    const int left = pageMargin + (room - width) / 2;
    format.setLeftMargin(left);
    format.setRightMargin(std::max(viewport()->width() - width - left, 0));
    document()->rootFrame()->setFrameFormat(format);
}

/// Qt would scale a picture without smoothing it, so each gets a copy with exactly the pixels that it covers.
void ManualView::fitPictures(int width) {
    for (const auto& [position, image] : m_pictures) {
        if (image.isNull()) {
            continue;
        }
        QTextCursor cursor(document());
        cursor.setPosition(position);
        cursor.setPosition(position + 1, QTextCursor::KeepAnchor);
        QTextImageFormat format = cursor.charFormat().toImageFormat();
        if (!format.isAnchor() && !isPictureFile(m_page)) {
            format.setAnchor(true);
            format.setAnchorHref(format.name());
            format.setToolTip(tr("Click to enlarge"));
        }
        format.setName(QString("picture:%1").arg(position));
        const double indent = cursor.blockFormat().indent() * document()->indentWidth();
        format.setWidth(std::min(width - qCeil(indent), image.width()));
        format.setHeight(qRound(format.width() * image.height() / image.width()));
        const QSize pixels = (QSizeF(format.width(), format.height()) * devicePixelRatioF()).toSize();
        document()->addResource(QTextDocument::ImageResource, QUrl(format.name()),
                                image.scaled(pixels, Qt::IgnoreAspectRatio, Qt::SmoothTransformation));
        cursor.setCharFormat(format);
    }
}

void ManualView::markWords(const QStringList& words) {
    m_words = words;
    QTextCharFormat look;
    look.setBackground(withAlpha(colours().accent, 0.35));
    QList<ExtraSelection> marks;
    for (const QString& word : words) {
        // A letter by itself stands nearly everywhere.
        if (word.size() > 1) {
            for (QTextCursor at = document()->find(word); !at.isNull(); at = document()->find(word, at)) {
                marks.append({at, look});
            }
        }
    }
    std::ranges::sort(marks, {}, [](const ExtraSelection& mark) { return mark.cursor.position(); });
    setExtraSelections(marks);
}

void ManualView::revealMark() {
    for (const ExtraSelection& mark : extraSelections()) {
        if (const QRect place = cursorRect(mark.cursor); place.top() >= 0) {
            if (place.bottom() > viewport()->height()) {
                scrollTo(verticalScrollBar()->value() + place.top() - viewport()->height() / 3);
            }
            return;
        }
    }
}

void ManualView::scrollTo(int position) {
    // The bar learns the page's height only after the event loop has run.
    QScrollBar& bar = *verticalScrollBar();
    bar.setMaximum(std::max(qRound(document()->size().height()) - viewport()->height(), 0));
    bar.setValue(position);
}

void ManualView::paintEvent(QPaintEvent* event) {
    // The window has moved to a screen of another scale.
    if (m_picturesFit.second != devicePixelRatioF()) {
        QTimer::singleShot(0, this, &ManualView::fitColumn);
    }
    QPainter painter(viewport());
    painter.setRenderHint(QPainter::Antialiasing);
    painter.translate(-horizontalScrollBar()->value(), -verticalScrollBar()->value());
    painter.setPen(colours().line);
    painter.setBrush(colours().panel);
    const QTextFrameFormat page = document()->rootFrame()->frameFormat();
    QRectF listing;
    for (QTextBlock block = document()->begin(); block.isValid(); block = block.next()) {
        if (isListingLine(block)) {
            listing |= document()->documentLayout()->blockBoundingRect(block).adjusted(0, 0, 1, 0);
            if (!isListingLine(block.next())) {
                listing.setLeft(page.leftMargin() + block.blockFormat().indent() * document()->indentWidth());
                listing.setRight(viewport()->width() - page.rightMargin());
                painter.drawRoundedRect(
                    QRectF(listing.toRect()).adjusted(0.5, 0.5 - listingPadding, -0.5, listingPadding - 0.5),
                    spacing::radius, spacing::radius);
                listing = {};
            }
        }
    }
    painter.end();
    QTextBrowser::paintEvent(event);
}

void ManualView::resizeEvent(QResizeEvent* event) {
    QTextBrowser::resizeEvent(event);
    fitColumn();
}

} // namespace heddle::ui
