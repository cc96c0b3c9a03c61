#include "ui/panels/record/OutputPanel.h"

#include "ui/widgets/Boxes.h"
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

} // namespace

OutputPanel::OutputPanel(ProgramRecorder& recorder, QWidget* parent) : QWidget(parent), m_text(new QPlainTextEdit) {
    constexpr int maxLines = 5000;
    identify(m_text, "output.text", tr("What the program prints"));
    m_text->setReadOnly(true);
    m_text->setFont(fontOf(TextStyle::Mono));
    m_text->setMaximumBlockCount(maxLines);
    m_text->setPlaceholderText(tr("The program has printed nothing."));
    m_text->document()->setDocumentMargin(12);
    setFocusProxy(m_text);
    auto* status = new ElidedLabel(TextStyle::Small, Role::Dim);
    status->setObjectName("output.status");
    QPushButton* start = makeButton(tr("Start tracing"), "output.startTracing");
    QPushButton* pause = makeButton(tr("Stop tracing"), "output.stopTracing");
    start->setToolTip(tr("Time each node from now on. Graphs, launches and memory are kept either way."));
    auto* header = rowLayout(nullptr, {spacing::margin, 6, spacing::margin, 6}, 6, {{status, 1}, start, pause});
    columnLayout(this, {}, 0, {header, {m_text, 1}});

    connect(start, &QPushButton::clicked, &recorder, [&recorder] { recorder.setTracing(true); });
    connect(pause, &QPushButton::clicked, &recorder, [&recorder] { recorder.setTracing(false); });
    connect(&recorder, &ProgramRecorder::printed, this, &OutputPanel::append);
    connect(&recorder, &ProgramRecorder::started, this, [this] {
        m_text->clear();
        m_openLine.clear();
    });
    connect(&recorder, &ProgramRecorder::stateChanged, this, [=, &recorder] {
        status->setText(recorder.status());
        start->setEnabled(recorder.isRunning());
        pause->setEnabled(recorder.isRunning());
    });
}

void OutputPanel::append(const QString& printed) {
    QStringList lines = (m_openLine + printed).split('\n');
    lines = lines.mid(std::max<qsizetype>(lines.size() - m_text->maximumBlockCount(), 0));
    m_openLine = lines.back().right(longestOutputLine);
    std::ranges::transform(lines, lines.begin(), asOnTerminal);
    QScrollBar* bar = m_text->verticalScrollBar();
    const bool wasAtEnd = bar->value() == bar->maximum();
    QTextCursor cursor(m_text->document());
    cursor.movePosition(QTextCursor::End);
    cursor.movePosition(QTextCursor::StartOfBlock, QTextCursor::KeepAnchor);
    cursor.insertText(lines.join('\n'));
    if (wasAtEnd) {
        bar->setValue(bar->maximum());
    }
}

} // namespace heddle::ui
