#pragma once

class QTextDocument;

namespace heddle::ui {

/// Colours CUDA C++ by its tokens, in the theme's colours. The calls of programmatic launch are amber.
void highlightAsCuda(QTextDocument* document);

} // namespace heddle::ui
