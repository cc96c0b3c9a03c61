#pragma once

#include "ui/model/Runner.h"
#include "ui/panels/compare/CompareResult.h"

namespace heddle::ui {

/// A graph that can stand on one side of a comparison.
struct CompareSource {
    /// Also identifies it from one listing to the next.
    QString label;
    /// Call it before the session or the runner changes.
    std::function<CompareSide()> take;
};

inline const QString shownGraphLabel = QStringLiteral("Graph on show");

/// The best first guess for the old side comes first. `files` are other files, by their names.
std::vector<CompareSource> compareSources(const Session& session, const Runner& runner,
                                          const std::map<QString, FileContents>& files);

} // namespace heddle::ui
