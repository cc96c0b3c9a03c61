#pragma once

#include "engine/formats/SpanExport.h"
#include "ui/model/Session.h"
#include "ui/shell/export/Exporter.h"

#include <QMenu>

namespace heddle::ui {

/// Exports the graph on show, or the measured spans. A failure becomes the session's `problem`.
class ExportMenu : public QMenu {
    Q_OBJECT

public:
    /// Given a title, a filter and a suffix, it returns a path, or nothing if the user cancels.
    using AskWhere = std::function<FilePath(const QString&, const QString&, const QString&)>;

    ExportMenu(Session& session, AskWhere askWhere, QWidget* parent);

signals:
    /// With the name as it is shown.
    void exported(const QString& path);

private:
    using SpanExporter = void (*)(const Trace&, const TextSink&);

    void exportAs(ExportFormat format, const FilePath& path);
    /// On another thread, since there may be millions.
    void exportSpans(SpanExporter exporter, const FilePath& path);
    void report(const FilePath& path, const QString& failure);

    Session& m_session;
    AskWhere m_askWhere;
};

} // namespace heddle::ui
