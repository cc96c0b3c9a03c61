#include "ui/panels/source/SourceEditor.h"

#include "ui/panels/source/CudaHighlighter.h"
#include "ui/panels/source/Indentation.h"
#include "ui/widgets/Icons.h"
#include "ui/widgets/Text.h"
#include "ui/widgets/Widgets.h"

#include <QMenu>
#include <QPainter>
#include <QScrollBar>
#include <QTextBlock>
#include <QToolTip>

#include <algorithm>

namespace heddle::ui {

SourceEditor::SourceEditor(QUndoStack* history) : m_history(history), m_gutter(new QWidget(this)) {
    identify(this, "sourceEditor", tr("Kernel source"));
    QFont code = fontOf(TextStyle::Mono);
    // A ligature draws "/=" as if it meant "not equal".
    code.setStyleStrategy(QFont::PreferNoShaping);
    setFont(code);
    setLineWrapMode(NoWrap);
    setUndoRedoEnabled(history == nullptr);
    setTabStopDistance(indentWidth * QFontMetricsF(font()).horizontalAdvance(' '));
    document()->setDocumentMargin(spacing::normal);
    highlightAsCuda(document());
    m_gutter->installEventFilter(this);
    connect(this, &QPlainTextEdit::blockCountChanged, this, &SourceEditor::placeGutter);
    connect(this, &QPlainTextEdit::updateRequest, m_gutter, qOverload<>(&QWidget::update));
    connect(this, &QPlainTextEdit::cursorPositionChanged, this, &SourceEditor::tintLines);
    connect(&theme(), &Theme::changed, this, &SourceEditor::tintLines);
    placeGutter();
}

void SourceEditor::replaceText(const QString& text) {
    const QString old = toPlainText();
    const auto prefix = std::ranges::mismatch(old, text).in1 - old.begin();
    const auto suffix =
        std::mismatch(old.rbegin(), old.rend() - prefix, text.rbegin(), text.rend() - prefix).first - old.rbegin();
    QTextCursor cursor(document());
    cursor.setPosition(static_cast<int>(prefix));
    cursor.setPosition(static_cast<int>(old.size() - suffix), QTextCursor::KeepAnchor);
    cursor.insertText(text.mid(prefix, text.size() - suffix - prefix));
    setTextCursor(cursor);
}

void SourceEditor::setDiagnostics(std::span<const Diagnostic> diagnostics, const std::string& file) {
    m_marks.clear();
    for (const Diagnostic& diagnostic : diagnostics) {
        if (diagnostic.line > 0 && diagnostic.file == file) {
            const QTextBlock line = document()->findBlockByNumber(std::min(diagnostic.line, blockCount()) - 1);
            m_marks.push_back({QTextCursor(line), diagnostic.severity, qt(diagnostic.message)});
        }
    }
    std::ranges::stable_sort(m_marks, {}, &Mark::severity);
    tintLines();
    viewport()->update();
    m_gutter->update();
}

QString SourceEditor::messageAt(int line) const {
    QStringList messages;
    for (const Mark& mark : m_marks) {
        if (mark.place.blockNumber() == line - 1) {
            messages << mark.message;
        }
    }
    return messages.join('\n');
}

const SourceEditor::Mark* SourceEditor::worstMark(const QTextBlock& line) const {
    const auto found = std::ranges::find_if(m_marks, [&](const Mark& mark) { return mark.place.block() == line; });
    return found == m_marks.end() ? nullptr : &*found;
}

void SourceEditor::showLine(int line) {
    const int index = std::clamp(line, 1, blockCount()) - 1;
    setTextCursor(QTextCursor(document()->findBlockByNumber(index)));
    verticalScrollBar()->setValue(index - 2);
    emit phraseEnded();
}

void SourceEditor::keyPressEvent(QKeyEvent* event) {
    const bool isLetter = !event->text().isEmpty() && event->text().front().isPrint();
    const bool isModifier = event->key() >= Qt::Key_Shift && event->key() <= Qt::Key_CapsLock;
    if (!isLetter && !isModifier && event->key() != Qt::Key_Backspace && event->key() != Qt::Key_Delete) {
        emit phraseEnded();
    }
    if (event->matches(QKeySequence::Undo)) {
        m_history != nullptr ? m_history->undo() : undo();
    } else if (event->matches(QKeySequence::Redo) ||
               event->keyCombination() == (Qt::ControlModifier | Qt::ShiftModifier | Qt::Key_Z)) {
        m_history != nullptr ? m_history->redo() : redo();
    } else if (event->key() == Qt::Key_Escape) {
        // Tab indents here, so this is the keyboard's way out.
        QWidget::focusNextPrevChild(true); // NOLINT(bugprone-parent-virtual-call): the parent's keeps the focus
    } else if (QTextCursor cursor = textCursor(); !isReadOnly() && editAsCode(cursor, *event)) {
        setTextCursor(cursor);
    } else {
        QPlainTextEdit::keyPressEvent(event);
    }
}

void SourceEditor::mousePressEvent(QMouseEvent* event) {
    emit phraseEnded();
    QPlainTextEdit::mousePressEvent(event);
}

void SourceEditor::focusOutEvent(QFocusEvent* event) {
    emit phraseEnded();
    QPlainTextEdit::focusOutEvent(event);
}

void SourceEditor::contextMenuEvent(QContextMenuEvent* event) {
    QMenu* menu = createStandardContextMenu();
    menu->setAttribute(Qt::WA_DeleteOnClose);
    for (const auto& [name, slot] :
         {std::pair{"edit-undo", &QUndoStack::undo}, std::pair{"edit-redo", &QUndoStack::redo}}) {
        if (auto* action = menu->findChild<QAction*>(name); action != nullptr && m_history != nullptr) {
            action->setEnabled(true);
            connect(action, &QAction::triggered, m_history, slot);
        }
    }
    menu->popup(event->globalPos());
}

void SourceEditor::tintLines() {
    QList<QTextEdit::ExtraSelection> tints;
    const auto tint = [&](QTextCursor cursor, const QColor& colour) {
        cursor.clearSelection();
        QTextCharFormat format;
        format.setBackground(colour);
        format.setProperty(QTextFormat::FullWidthSelection, true);
        tints.push_back({cursor, format});
    };
    tint(textCursor(), mix(colours().canvas, colours().text, 0.05));
    for (auto mark = m_marks.rbegin(); mark != m_marks.rend(); ++mark) {
        tint(mark->place, mix(colours().canvas, severityColour(mark->severity), 0.13));
    }
    setExtraSelections(tints);
}

void SourceEditor::forEachVisibleLine(const std::function<void(const QTextBlock&, const QRectF&)>& visit) const {
    for (QTextBlock line = firstVisibleBlock(); line.isValid(); line = line.next()) {
        QRectF box = blockBoundingGeometry(line).translated(contentOffset());
        if (box.top() > viewport()->height()) {
            break;
        }
        box.setHeight(line.layout()->boundingRect().height());
        visit(line, box);
    }
}

void SourceEditor::paintEvent(QPaintEvent* event) {
    QPlainTextEdit::paintEvent(event);
    QPainter painter(viewport());
    painter.setFont(fontOf(TextStyle::Small));
    forEachVisibleLine([&](const QTextBlock& line, QRectF box) {
        const Mark* mark = worstMark(line);
        if (mark == nullptr || line.layout()->lineCount() == 0) {
            return;
        }
        box.setLeft(box.left() + line.layout()->lineAt(0).naturalTextRect().right() + 2 * spacing::margin);
        box.setRight(viewport()->width() - spacing::normal);
        painter.setPen(severityColour(mark->severity));
        painter.drawText(
            box, Qt::AlignVCenter,
            painter.fontMetrics().elidedText(mark->message.section('\n', 0, 0), Qt::ElideRight, qRound(box.width())));
    });
}

void SourceEditor::resizeEvent(QResizeEvent* event) {
    QPlainTextEdit::resizeEvent(event);
    placeGutter();
}

void SourceEditor::placeGutter() {
    const int width = fontMetrics().horizontalAdvance(QString::number(std::max(blockCount(), 100))) + 30;
    if (viewportMargins().left() != width) {
        setViewportMargins(width, 0, 0, 0);
    }
    m_gutter->setGeometry(0, 0, width, height());
}

void SourceEditor::paintGutter() {
    QPainter painter(m_gutter);
    painter.setFont(font());
    painter.fillRect(m_gutter->rect(), colours().canvas);
    forEachVisibleLine([&](const QTextBlock& line, const QRectF& box) {
        const Mark* mark = worstMark(line);
        const QColor plain = line == textCursor().block() ? colours().text : withAlpha(colours().dim, 0.75);
        painter.setPen(mark != nullptr ? severityColour(mark->severity) : plain);
        painter.drawText(QRectF(0, box.top(), m_gutter->width() - 6, box.height()), Qt::AlignRight | Qt::AlignVCenter,
                         QString::number(line.blockNumber() + 1));
        if (mark != nullptr) {
            severityIcon(mark->severity).paint(&painter, 8, qRound(box.center().y()) - 7, 14, 14);
        }
    });
}

bool SourceEditor::viewportEvent(QEvent* event) {
    if (event->type() != QEvent::ToolTip) {
        return QPlainTextEdit::viewportEvent(event);
    }
    const auto* help = static_cast<QHelpEvent*>(event);
    QToolTip::showText(help->globalPos(), plainToolTip(messageAt(cursorForPosition(help->pos()).blockNumber() + 1)),
                       this);
    return true;
}

bool SourceEditor::eventFilter(QObject* watched, QEvent* event) {
    if (watched == m_gutter && event->type() == QEvent::Paint) {
        paintGutter();
        return true;
    }
    if (watched == m_gutter && event->type() == QEvent::ToolTip) {
        return viewportEvent(event);
    }
    return QPlainTextEdit::eventFilter(watched, event);
}

} // namespace heddle::ui
