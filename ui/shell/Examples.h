#pragma once

#include "ui/model/FilePath.h"

#include <QFileInfo>

#include <vector>

namespace heddle::ui {

/// An entry of examples.json, which lies beside the examples.
struct Example {
    QFileInfo file;
    QString title;
    /// One line, for the start page.
    QString blurb;
    /// What to look at once it is open.
    QString caption;
    /// The panel that it opens on, and what is selected then, as `heddle screenshot` takes them. `select` may be empty.
    QString panel;
    QString select;
};

/// Those that came with the program, in a source tree or an installation, from simple to real.
const std::vector<Example>& shippedExamples();
/// Null for any other file.
const Example* exampleAt(const FilePath& path);

} // namespace heddle::ui
