#include "ui/panels/record/OutputPanel.h"

#include "ui/widgets/Boxes.h"
#include "ui/widgets/FlowLayout.h"
#include "ui/widgets/Widgets.h"

#include <QPlainTextEdit>
#include <QRegularExpression>
#include <QScrollBar>

namespace heddle::ui {
namespace {

constexpr qsizetype longestOutputLine = 4000;

/// Without colours, and with a progress bar in its last state.
QString asOnTerminal(QString line) {
    static const QRegularExpression escapes("\x1b\\[[0-9;?]*[A-Za-z]");
    line.remove(escapes);
    return line.section('\r', -1, -1, QString::SectionSkipEmpty).left(longestOutputLine);
}

/// `openLine` is the line that has not ended yet, as it was printed.
void appendOutput(QPlainTextEdit& text, QString& openLine, const QString& printed) {
    QStringList lines = (openLine + printed).split('\n');
    lines = lines.mid(std::max<qsizetype>(lines.size() - text.maximumBlockCount(), 0));
    openLine = lines.back().right(longestOutputLine);
    std::ranges::transform(lines, lines.begin(), asOnTerminal);
    QScrollBar* bar = text.verticalScrollBar();
    const bool wasAtEnd = bar->value() == bar->maximum();
    QTextCursor cursor(text.document());
    cursor.movePosition(QTextCursor::End);
    cursor.movePosition(QTextCursor::StartOfBlock, QTextCursor::KeepAnchor);
    cursor.insertText(lines.join('\n'));
    if (wasAtEnd) {
        bar->setValue(bar->maximum());
    }
}

} // namespace

QWidget* makeOutputPanel(ProgramRecorder& recorder) {
    constexpr int maxLines = 5000;
    auto* text = new QPlainTextEdit;
    identify(text, "output.text", QObject::tr("What the program prints"));
    text->setReadOnly(true);
    text->setFont(fontOf(TextStyle::Mono));
    text->setMaximumBlockCount(maxLines);
    text->setPlaceholderText(QObject::tr("The program has printed nothing."));
    text->document()->setDocumentMargin(12);
    auto* status = new ElidedLabel(TextStyle::Small, Role::Dim);
    status->setObjectName("output.status");
    QPushButton* start = makeButton(QObject::tr("Start tracing"), "output.startTracing");
    QPushButton* pause = makeButton(QObject::tr("Stop tracing"), "output.stopTracing");
    QPushButton* snapshot = makeButton(
        QObject::tr("Take a snapshot"), "output.snapshot", Role::Plain, [&recorder] { recorder.takeSnapshot(); },
        QObject::tr("Save the next launch of the graph on show, with its code and memory"));
    start->setToolTip(QObject::tr("Time each node from now on. Graphs, launches and memory are kept either way."));
    auto* header =
        flowLayout(nullptr, {spacing::margin, 6, spacing::margin, 6}, 6, {{status, 1}, snapshot, start, pause});
    auto* panel = new QWidget;
    panel->setFocusProxy(text);
    columnLayout(panel, {}, 0, {header, {text, 1}});

    const auto openLine = std::make_shared<QString>();
    QObject::connect(start, &QPushButton::clicked, &recorder, [&recorder] { recorder.setTracing(true); });
    QObject::connect(pause, &QPushButton::clicked, &recorder, [&recorder] { recorder.setTracing(false); });
    QObject::connect(&recorder, &ProgramRecorder::printed, panel,
                     [=](const QString& printed) { appendOutput(*text, *openLine, printed); });
    QObject::connect(&recorder, &ProgramRecorder::started, panel, [=] {
        text->clear();
        openLine->clear();
    });
    QObject::connect(&recorder, &ProgramRecorder::stateChanged, panel, [=, &recorder] {
        status->setText(recorder.status());
        for (QPushButton* button : {snapshot, start, pause}) {
            button->setEnabled(recorder.isRecording());
        }
    });
    return panel;
}

} // namespace heddle::ui
