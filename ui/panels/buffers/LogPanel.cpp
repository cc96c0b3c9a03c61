#include "ui/panels/buffers/LogPanel.h"

#include "ui/widgets/Focus.h"
#include "ui/widgets/Text.h"
#include "ui/widgets/Widgets.h"

#include <QPlainTextEdit>
#include <QStackedWidget>

namespace heddle::ui {
namespace {

/// A printf in every thread can give far more lines than a text widget takes without a pause.
constexpr int maxLogLines = 5000;

void appendLogLine(QTextCursor& cursor, LogSource source, const QString& line) {
    constexpr std::array labels{"kernel  ", "host    ", "Heddle  "};
    const std::array tints{colours().kernel, colours().host, colours().dim};
    if (!cursor.atStart()) {
        cursor.insertBlock();
    }
    QTextCharFormat format;
    format.setForeground(tints.at(static_cast<std::size_t>(source)));
    cursor.insertText(labels.at(static_cast<std::size_t>(source)), format);
    cursor.insertText(line, QTextCharFormat());
}

void writeLog(QTextCursor cursor, const Run& run) {
    cursor.beginEditBlock();
    int printed = 0;
    for (const Logged& entry : run.log) {
        const QString text = qt(entry.text);
        for (const QStringView line : QStringView(text).chopped(text.endsWith('\n') ? 1 : 0).tokenize(u'\n')) {
            if (entry.source == LogSource::Heddle || ++printed <= maxLogLines) {
                appendLogLine(cursor, entry.source, line.toString());
            }
        }
    }
    if (printed > maxLogLines) {
        appendLogLine(cursor, LogSource::Heddle,
                      QObject::tr("%1 more lines are not shown. Save the recording, and heddle report prints them all.")
                          .arg(printed - maxLogLines));
    }
    cursor.endEditBlock();
}

} // namespace

QWidget* makeLogPanel(TraceState& trace) {
    auto* panel = identify(new QStackedWidget, "logPanel", QObject::tr("Log"));
    auto* empty = new EmptyMessage;
    auto* text = identify(new QPlainTextEdit, "logText", QObject::tr("Log of the run"));
    text->setReadOnly(true);
    text->setUndoRedoEnabled(false);
    text->setFont(fontOf(TextStyle::Mono));
    text->document()->setDocumentMargin(spacing::margin);
    panel->addWidget(empty);
    panel->addWidget(text);
    passFocusToPage(panel);

    const auto showLog = [&trace, panel, empty, text] {
        const RunPointer& run = trace.run();
        text->clear();
        empty->setMessage(
            run ? QObject::tr("This run printed nothing") : QObject::tr("No run yet"),
            QObject::tr("Call printf in a kernel, or add a host function that prints a pinned buffer, and press Run."));
        panel->setCurrentIndex(run && !run->log.empty() ? 1 : 0);
        if (run) {
            writeLog(QTextCursor(text->document()), *run);
            text->moveCursor(QTextCursor::Start);
        }
    };
    QObject::connect(&trace, &TraceState::runChanged, panel, showLog);
    QObject::connect(&theme(), &Theme::changed, panel, showLog);
    showLog();
    return panel;
}

} // namespace heddle::ui
