#pragma once

#include <QFileInfoList>

namespace heddle::ui {

/// The example documents that came with the program, in a source tree or an installation.
QFileInfoList exampleFiles();
/// "PDL overlap" for pdl-overlap.heddle.
QString exampleTitle(const QFileInfo& file);
/// "7 nodes · recorded", after the first comment of its source if there is one.
QString exampleBlurb(const QFileInfo& file);

} // namespace heddle::ui
