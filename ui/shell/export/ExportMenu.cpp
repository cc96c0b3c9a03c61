#include "ui/shell/export/ExportMenu.h"

#include "engine/base/OutputFile.h"
#include "ui/model/Background.h"
#include "ui/widgets/Text.h"

namespace heddle::ui {
namespace {

/// Why it failed; empty if it did not.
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
    const auto add = [this](const QString& name, const QString& label, const QString& suffix, auto write) {
        QAction* action = addAction(label + "…", this, [=, this] {
            if (const FilePath path = m_askWhere(tr("Export"), QString("%1 (*.%2)").arg(label, suffix), suffix);
                !path.empty()) {
                write(path);
            }
        });
        action->setObjectName("export-" + name);
        return action;
    };
    const auto addGraph = [&](ExportFormat format, const QString& label, const QString& suffix) {
        return add(qt(spell(format)), label, suffix, std::bind_front(&ExportMenu::exportAs, this, format));
    };
    const std::array programs{addGraph(ExportFormat::Cpp, tr("CUDA C++"), "cu"),
                              add("cpp-pair", tr("CUDA C++ header and source"), "cuh",
                                  std::bind_front(&ExportMenu::exportAs, this, ExportFormat::Cpp)),
                              addGraph(ExportFormat::Python, tr("Python with cuda.core"), "py")};
    addSeparator();
    addGraph(ExportFormat::Dot, tr("Graphviz DOT"), "dot");
    addGraph(ExportFormat::Svg, tr("SVG picture"), "svg");
    addGraph(ExportFormat::Png, tr("PNG picture"), "png");
    addSeparator();
    const std::array spans{
        add("trace", tr("Trace for Perfetto"), "json", std::bind_front(&ExportMenu::exportSpans, this, exportTrace)),
        add("csv", tr("CSV table"), "csv", std::bind_front(&ExportMenu::exportSpans, this, exportCsv))};
    const auto enable = [=, &session] {
        for (QAction* action : programs) {
            action->setEnabled(!session.document.isReadOnly());
        }
        for (QAction* action : spans) {
            action->setEnabled(!session.trace.get()->processes.empty());
        }
    };
    connect(&session.trace, &TraceState::runChanged, this, enable);
    enable();
}

void ExportMenu::exportAs(ExportFormat format, const FilePath& path) {
    const FilePath document = m_session.files.path().empty() ? FilePath("untitled.heddle") : m_session.files.path();
    const ExportJob job{format,
                        m_session.document.get(),
                        m_session.document.graphIndex(),
                        m_session.trace.runIsStale() ? nullptr : m_session.trace.run(),
                        {absolutePath(document), absolutePath(path)},
                        m_session.document.isReadOnly() ? m_session.trace.get() : nullptr};
    report(path, attemptExport([&] { writeExport(job, path, m_session.files.inputFiles()); }));
}

void ExportMenu::exportSpans(SpanExporter exporter, const FilePath& path) {
    const auto write = [exporter, path, trace = m_session.trace.get(), inputs = m_session.files.inputFiles()] {
        OutputFile output(OutputTarget(path, inputs));
        exporter(*trace, std::bind_front(&OutputFile::write, &output));
        output.finish();
    };
    inBackground(this, [write] { return attemptExport(write); }, std::bind_front(&ExportMenu::report, this, path));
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
