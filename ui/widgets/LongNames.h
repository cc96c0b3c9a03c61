#pragma once

#include <QStringList>

namespace heddle::ui {

/// The names, with each long one reduced to what tells it from the others: its namespaces go, and "…" stands for the
/// template arguments that its namesakes share. Names that differ stay different.
QStringList tellApart(const QStringList& names);

/// For a label that wraps. A template's name has few spaces, and a label breaks lines nowhere else.
QString breakable(QString text);

} // namespace heddle::ui
