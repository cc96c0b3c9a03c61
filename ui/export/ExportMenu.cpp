#include "ui/export/ExportMenu.h"

#include "engine/base/Error.h"
#include "engine/exchange/SpanExport.h"
#include "ui/session/AtomicFile.h"
#include "ui/session/Background.h"
#include "ui/theme/Text.h"

#include <QFileInfo>

namespace heddle::ui {
namespace {

void writeExport(const QString& path, const std::string& bytes) {
    if (const QString trouble = replaceFile(path, bytes); !trouble.isEmpty()) {
        throw Error(utf8(trouble) + '.');
    }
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
    const auto addSpans = [this](auto write, const QString& name, const QString& label, const QString& suffix) {
        m_spans << addAction(label + "…", this,
                             [=, this] { exportSpans(write, QString("%1 (*.%2)").arg(label, suffix), suffix); });
        m_spans.back()->setObjectName("export-" + name);
    };
    addSpans(exportTrace, "trace", tr("Trace for Perfetto"), "json");
    addSpans(exportCsv, "csv", tr("CSV table"), "csv");
    connect(&session, &Session::runChanged, this, &ExportMenu::enableFormats);
    enableFormats();
}

void ExportMenu::enableFormats() {
    for (QAction* action : std::as_const(m_programs)) {
        action->setEnabled(!m_session.isReadOnly());
    }
    for (QAction* action : std::as_const(m_spans)) {
        action->setEnabled(m_session.profile() || m_session.run());
    }
}

ExportJob ExportMenu::jobFor(ExportFormat format, const QString& output) const {
    const QString document = m_session.path().isEmpty() ? "untitled.heddle" : m_session.path();
    return {format,
            m_session.document(),
            m_session.definitionIndex(),
            m_session.runIsStale() ? nullptr : m_session.run(),
            {QFileInfo(document).filesystemAbsoluteFilePath(), QFileInfo(output).filesystemAbsoluteFilePath()},
            m_session.profile()};
}

/// The suggested name of a C++ export may well be that of the document's own kernels.
void ExportMenu::requireNoInput(const QString& output) const {
    const auto isOutput = [&](const LinkedFile& file) {
        return QFileInfo(m_session.folder() / file.path) == QFileInfo(output);
    };
    if (QFileInfo::exists(output) &&
        (QFileInfo(m_session.path()) == QFileInfo(output) || QFileInfo(m_session.joinedPath()) == QFileInfo(output) ||
         std::ranges::any_of(m_session.document().linked.files, isOutput))) {
        throw Error("The document needs that file, and the export would replace it.");
    }
}

void ExportMenu::exportAs(ExportFormat format, const QString& filter, const QString& suffix) {
    const QString path = m_askWhere(tr("Export"), filter, suffix);
    if (path.isEmpty()) {
        return;
    }
    try {
        requireNoInput(path);
        writeExport(path, exportedBytes(jobFor(format, path)));
        emit exported(path);
    } catch (const std::runtime_error& error) {
        reportFailure(path, error.what());
    }
}

void ExportMenu::exportSpans(std::string (*write)(const FileContents&), const QString& filter, const QString& suffix) {
    const QString path = m_askWhere(tr("Export"), filter, suffix);
    if (path.isEmpty()) {
        return;
    }
    try {
        requireNoInput(path);
    } catch (const Error& error) {
        reportFailure(path, error.what());
        return;
    }
    const FileContents contents =
        m_session.profile() ? FileContents(m_session.profile()) : Recording{{m_session.run()}};
    const auto work = [=]() -> QString {
        try {
            writeExport(path, write(contents));
            return {};
        } catch (const std::exception& error) {
            return error.what();
        }
    };
    inBackground(this, work, [this, path](const QString& cause) {
        if (cause.isEmpty()) {
            emit exported(path);
        } else {
            reportFailure(path, cause);
        }
    });
}

void ExportMenu::reportFailure(const QString& path, const QString& cause) {
    constexpr int mostLines = 4;
    emit m_session.problem(
        tr("%1 was not exported. %2").arg(QFileInfo(path).fileName(), cause.section('\n', 0, mostLines - 1)));
}

} // namespace heddle::ui
