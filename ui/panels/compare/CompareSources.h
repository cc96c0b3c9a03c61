#pragma once

#include "ui/model/Runner.h"

namespace heddle::ui {

/// A graph that can stand on one side of a comparison.
struct CompareSource {
    /// Also identifies it from one listing to the next.
    QString label;
    /// Gives a document with that one graph. Call it before the session or the runner changes.
    std::function<Document()> take;
};

inline const QString shownGraphLabel = QStringLiteral("Graph on show");

/// The best first guess for the old side comes first. `files` are other documents, by the name of their file.
std::vector<CompareSource> compareSources(const Session& session, const Runner& runner,
                                          const std::map<QString, Document>& files);

} // namespace heddle::ui
