#pragma once

class QTextBlock;
class QTextDocument;

namespace heddle::ui {

/// Gives a page that was read from Markdown the theme's fonts, colours and spacing, and each heading its anchor.
void styleManualPage(QTextDocument& page);

/// A line of a code listing. It has `listingPadding` around it, for the view to paint a box in.
bool isListingLine(const QTextBlock& block);
inline constexpr int listingPadding = 10;

/// The size of the page's running text in pixels, which its other sizes follow.
int manualTextPixels();

} // namespace heddle::ui
