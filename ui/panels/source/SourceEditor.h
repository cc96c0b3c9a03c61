#pragma once

#include "engine/model/KernelFacts.h"

#include <QPlainTextEdit>
#include <QUndoStack>

namespace heddle::ui {

/// A code editor with line numbers and the compiler's messages on their lines. Undo and redo go to `history`, or to its
/// own if that is null.
class SourceEditor : public QPlainTextEdit {
    Q_OBJECT

public:
    explicit SourceEditor(QUndoStack* history);

    /// Changes only the part that differs, and leaves the cursor at its end.
    void replaceText(const QString& text);
    /// Marks those that are in `file`. The marks follow their lines until the next call.
    void setDiagnostics(std::span<const Diagnostic> diagnostics, const std::string& file = {});
    /// The messages on a line, counted from 1.
    QString messageAt(int line) const;
    void showLine(int line);

signals:
    /// What is typed next belongs to another undo step.
    void phraseEnded();

private:
    void keyPressEvent(QKeyEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void focusOutEvent(QFocusEvent* event) override;
    void contextMenuEvent(QContextMenuEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    bool viewportEvent(QEvent* event) override;
    bool eventFilter(QObject* watched, QEvent* event) override;

    struct Mark {
        QTextCursor place;
        Severity severity = Severity::Error;
        QString message;
    };

    const Mark* worstMark(const QTextBlock& line) const;
    void placeGutter();
    void paintGutter();
    void tintLines();
    void forEachVisibleLine(const std::function<void(const QTextBlock&, const QRectF&)>& visit) const;

    QUndoStack* m_history;
    QWidget* m_gutter;
    std::vector<Mark> m_marks;
};

} // namespace heddle::ui
