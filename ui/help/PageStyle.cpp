#include "ui/help/PageStyle.h"

#include "ui/help/Manual.h"
#include "ui/widgets/Theme.h"

#include <QTextBlock>
#include <QTextCursor>
#include <QTextDocument>
#include <QTextList>
#include <QTextTable>

#include <algorithm>
#include <array>
#include <vector>

namespace heddle::ui {
namespace {

int pixelsOf(const QTextBlock& block, bool isInTable) {
    constexpr std::array scales{1.0, 1.85, 1.35, 1.12, 1.0};
    const double scale = isInTable ? 0.93 : scales.at(std::min(block.blockFormat().headingLevel(), 4));
    return qRound(manualTextPixels() * scale);
}

QTextCharFormat styledText(const QTextCharFormat& read, const QTextBlock& block, const QTextTableCell& cell) {
    const bool isCode = read.fontFixedPitch() || isListingLine(block);
    const bool isStrong = read.fontWeight() > QFont::Normal || block.blockFormat().headingLevel() > 0 ||
                          (cell.isValid() && cell.row() == 0);
    QFont font = fontOf(isCode ? TextStyle::Mono : TextStyle::Body);
    font.setPixelSize(qRound(pixelsOf(block, cell.isValid()) * (isCode ? 0.9 : 1.0)));
    font.setWeight(isStrong ? QFont::DemiBold : QFont::Normal);
    font.setItalic(read.fontItalic());
    font.setStrikeOut(read.fontStrikeOut());

    QTextCharFormat format;
    format.setFont(font);
    format.setForeground(read.anchorHref().isEmpty() ? colours().text : colours().accent);
    if (!read.anchorHref().isEmpty()) {
        format.setAnchor(true);
        format.setAnchorHref(read.anchorHref());
    }
    return format;
}

QTextBlockFormat spacedBlock(const QTextBlock& block, bool isInTable) {
    const double size = manualTextPixels();
    QTextBlockFormat format = block.blockFormat();
    const auto setMargins = [&format](double top, double bottom) {
        format.setTopMargin(top);
        format.setBottomMargin(bottom);
    };
    // A proportional height would also stretch a line that holds a picture.
    format.setLineHeight(size * (isInTable || isListingLine(block) ? 0.15 : 0.35),
                         QTextBlockFormat::LineDistanceHeight);
    if (isListingLine(block)) {
        const double around = listingPadding + 0.8 * size;
        setMargins(isListingLine(block.previous()) ? 0 : around, isListingLine(block.next()) ? 0 : around);
        format.setLeftMargin(listingPadding);
        format.setRightMargin(listingPadding);
        format.setNonBreakableLines(false);
    } else if (isInTable) {
        setMargins(0, 0);
    } else if (format.headingLevel() > 0) {
        setMargins(block.position() == 0 ? 0 : 1.7 * size, 0.5 * size);
    } else {
        const double gap = (block.textList() != nullptr ? 0.3 : 0.7) * size;
        setMargins(gap, gap);
    }
    return format;
}

void styleTable(QTextTable& table) {
    QTextTableFormat format = table.format();
    // Qt rounds each column up, so at 100 a table of many columns would make the page scroll sideways.
    format.setWidth(QTextLength(QTextLength::PercentageLength, 99));
    format.setBorder(0);
    format.setBorderCollapse(true);
    format.setCellSpacing(0);
    format.setCellPadding(6);
    format.setTopMargin(spacing::normal);
    format.setBottomMargin(spacing::margin);
    table.setFormat(format);
    for (int row = 0; row < table.rows(); ++row) {
        for (int column = 0; column < table.columns(); ++column) {
            QTextTableCell cell = table.cellAt(row, column);
            QTextTableCellFormat look = cell.format().toTableCellFormat();
            look.setBottomBorder(1);
            look.setBottomBorderStyle(QTextFrameFormat::BorderStyle_Solid);
            look.setBottomBorderBrush(colours().line);
            if (row == 0) {
                look.setBackground(colours().card);
            }
            cell.setFormat(look);
        }
    }
}

void styleBlock(const QTextBlock& block, HeadingAnchors& anchors) {
    QTextCursor cursor(block);
    const QTextTable* table = cursor.currentTable();
    const QTextTableCell cell = table != nullptr ? table->cellAt(cursor) : QTextTableCell();
    cursor.setBlockFormat(spacedBlock(block, table != nullptr));
    if (table == nullptr) {
        // This is the format of a list's bullet or number, and of an empty line.
        cursor.setBlockCharFormat(styledText({}, block, cell));
    }
    const QStringList anchor =
        block.blockFormat().headingLevel() > 0 ? QStringList{anchors.next(block.text())} : QStringList();
    for (const QTextLayout::FormatRange& range : block.textFormats()) {
        if (range.format.isImageFormat()) {
            continue;
        }
        QTextCharFormat format = styledText(range.format, block, cell);
        if (!anchor.isEmpty()) {
            format.setAnchor(true);
            format.setAnchorNames(anchor);
        }
        cursor.setPosition(block.position() + range.start);
        cursor.setPosition(block.position() + range.start + range.length, QTextCursor::KeepAnchor);
        cursor.setCharFormat(format);
    }
}

} // namespace

int manualTextPixels() {
    return qRound(fontOf(TextStyle::Body).pixelSize() * 1.15);
}

bool isListingLine(const QTextBlock& block) {
    return block.isValid() && block.blockFormat().hasProperty(QTextFormat::BlockCodeLanguage);
}

void styleManualPage(QTextDocument& page) {
    QTextCursor change(&page);
    change.beginEditBlock();
    page.setIndentWidth(1.8 * manualTextPixels());
    HeadingAnchors anchors;
    for (QTextBlock block = page.begin(); block.isValid(); block = block.next()) {
        styleBlock(block, anchors);
    }
    for (QTextFrame* frame : page.rootFrame()->childFrames()) {
        if (auto* table = qobject_cast<QTextTable*>(frame)) {
            styleTable(*table);
        }
    }
    change.endEditBlock();
}

} // namespace heddle::ui
