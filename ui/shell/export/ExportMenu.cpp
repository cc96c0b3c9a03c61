#include "ui/shell/export/ExportMenu.h"

#include "engine/base/OutputFile.h"
#include "ui/model/Background.h"
#include "ui/widgets/Text.h"

namespace heddle::ui {
namespace {

/// Why `write` failed; empty if it did not.
QString attemptExport(const std::function<void()>& write) try {
    write();
    return {};
} catch (const OutputError& error) {
    return ExportMenu::tr("It cannot be written: %1.").arg(error.cause());
} catch (const std::exception& error) {
    return error.what();
}

} // namespace

ExportMenu::ExportMenu(Session& session, AskWhere askWhere, QWidget* parent)
    : QMenu(tr("Export"), parent), m_session(session), m_askWhere(std::move(askWhere)) {
    setObjectName("exportMenu");
    const auto add = [this](ExportFormat format, const QString& label, const QString& suffix) {
        const QString filter = QString("%1 (*.%2)").arg(label, suffix);
        addAction(label + "…", this, [=, this] {
            exportAs(format, filter, suffix);
        })->setObjectName("export-" + qt(spell(format)));
    };
    add(ExportFormat::Cpp, tr("CUDA C++"), "cu");
    add(ExportFormat::Python, tr("Python with cuda.core"), "py");
    m_programs = actions();
    addSeparator();
    add(ExportFormat::Dot, tr("Graphviz DOT"), "dot");
    add(ExportFormat::Svg, tr("SVG picture"), "svg");
    add(ExportFormat::Png, tr("PNG picture"), "png");
    addSeparator();
    const auto addSpans = [this](SpanExporter exporter, const QString& name, const QString& label,
                                 const QString& suffix) {
        m_spans << addAction(label + "…", this,
                             [=, this] { exportSpans(exporter, QString("%1 (*.%2)").arg(label, suffix), suffix); });
        m_spans.back()->setObjectName("export-" + name);
    };
    addSpans(exportTrace, "trace", tr("Trace for Perfetto"), "json");
    addSpans(exportCsv, "csv", tr("CSV table"), "csv");
    connect(&session.trace, &TraceState::runChanged, this, &ExportMenu::enableFormats);
    enableFormats();
}

void ExportMenu::enableFormats() {
    for (QAction* action : std::as_const(m_programs)) {
        action->setEnabled(!m_session.document.isReadOnly());
    }
    for (QAction* action : std::as_const(m_spans)) {
        action->setEnabled(m_session.document.observed() || m_session.trace.run());
    }
}

ExportJob ExportMenu::jobFor(ExportFormat format, const FilePath& output) const {
    const FilePath document = m_session.files.path().empty() ? FilePath("untitled.heddle") : m_session.files.path();
    return {format,
            m_session.document.get(),
            m_session.document.graphIndex(),
            m_session.trace.runIsStale() ? nullptr : m_session.trace.run(),
            {absolutePath(document), absolutePath(output)},
            m_session.document.observed()};
}

void ExportMenu::exportAs(ExportFormat format, const QString& filter, const QString& suffix) {
    const FilePath path = m_askWhere(tr("Export"), filter, suffix);
    if (path.empty()) {
        return;
    }
    const auto write = [&] {
        // The suggested name of a C++ export may well be that of the document's own kernels.
        OutputFile output(OutputTarget(path, m_session.files.inputFiles()));
        output.write(exportedBytes(jobFor(format, path)));
        output.finish();
    };
    report(path, attemptExport(write));
}

void ExportMenu::exportSpans(SpanExporter exporter, const QString& filter, const QString& suffix) {
    const FilePath path = m_askWhere(tr("Export"), filter, suffix);
    if (path.empty()) {
        return;
    }
    const auto write = [=, trace = m_session.trace.get(), inputs = m_session.files.inputFiles()] {
        OutputFile output(OutputTarget(path, inputs));
        exporter(*trace, std::bind_front(&OutputFile::write, &output));
        output.finish();
    };
    inBackground(
        this, [write] { return attemptExport(write); },
        [this, path](const QString& failure) { report(path, failure); });
}

void ExportMenu::report(const FilePath& path, const QString& failure) {
    constexpr int maxLines = 4;
    if (failure.isEmpty()) {
        emit exported(displayName(path));
    } else {
        emit m_session.messages.problem(
            tr("%1 was not exported. %2").arg(displayName(path.filename()), failure.section('\n', 0, maxLines - 1)));
    }
}

} // namespace heddle::ui
