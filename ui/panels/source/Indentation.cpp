#include "ui/panels/source/Indentation.h"

#include <QTextBlock>
#include <QTextDocument>

#include <algorithm>

namespace heddle::ui {
namespace {

QString leadingSpace(const QString& line) {
    return line.left(std::ranges::find_if_not(line, [](QChar letter) { return letter.isSpace(); }) - line.begin());
}

std::vector<QTextBlock> selectedLines(const QTextCursor& cursor) {
    std::vector lines{cursor.document()->findBlock(cursor.selectionStart())};
    while (lines.back().next().isValid() && lines.back().next().position() < cursor.selectionEnd()) {
        lines.push_back(lines.back().next());
    }
    return lines;
}

void replaceInLine(const QTextBlock& line, qsizetype column, qsizetype length, const QString& text) {
    QTextCursor cursor(line);
    cursor.setPosition(line.position() + static_cast<int>(column));
    cursor.setPosition(cursor.position() + static_cast<int>(length), QTextCursor::KeepAnchor);
    cursor.insertText(text);
}

/// Starts a line as deep as this one, or deeper after an opening brace.
void breakLine(QTextCursor& cursor) {
    cursor.removeSelectedText();
    const QString before = cursor.block().text().left(cursor.positionInBlock());
    const bool closes = cursor.block().text().mid(cursor.positionInBlock()).startsWith('}');
    const bool opens = before.trimmed().endsWith('{');
    cursor.insertText('\n' + leadingSpace(before) + QString(opens ? indentWidth : 0, ' '));
    if (opens && closes) {
        const int inside = cursor.position();
        cursor.insertText('\n' + leadingSpace(before));
        cursor.setPosition(inside);
    }
}

/// Types a closing brace. On a line of its own it goes as deep as the line that opened it.
void closeBrace(QTextCursor& cursor) {
    if (const QTextBlock line = cursor.block(); !cursor.hasSelection() && line.text().trimmed().isEmpty()) {
        qsizetype open = 0;
        for (QTextBlock earlier = line.previous(); earlier.isValid() && open <= 0; earlier = earlier.previous()) {
            const QString text = earlier.text();
            for (qsizetype column = text.size(); column-- > 0 && open <= 0;) {
                open += text[column] == '{' ? 1 : text[column] == '}' ? -1 : 0;
            }
            if (open > 0) {
                replaceInLine(line, 0, line.text().size(), leadingSpace(text));
            }
        }
    }
    cursor.insertText("}");
}

/// Spaces up to the next stop, or one level more on each selected line.
void indent(QTextCursor& cursor) {
    if (!cursor.hasSelection()) {
        cursor.insertText(QString(indentWidth - cursor.positionInBlock() % indentWidth, ' '));
        return;
    }
    for (const QTextBlock& line : selectedLines(cursor)) {
        replaceInLine(line, 0, 0, QString(line.text().isEmpty() ? 0 : indentWidth, ' '));
    }
}

void unindent(QTextCursor& cursor) {
    for (const QTextBlock& line : selectedLines(cursor)) {
        replaceInLine(line, 0, std::min<qsizetype>(leadingSpace(line.text()).size(), indentWidth), {});
    }
}

/// Comments the selected lines out, or back in if all are comments.
void toggleComment(QTextCursor& cursor) {
    std::vector<QTextBlock> lines = selectedLines(cursor);
    std::erase_if(lines, [](const QTextBlock& line) { return line.text().trimmed().isEmpty(); });
    const bool commented =
        std::ranges::all_of(lines, [](const QTextBlock& line) { return line.text().trimmed().startsWith("//"); });
    for (const QTextBlock& line : lines) {
        const qsizetype column = leadingSpace(line.text()).size();
        const qsizetype marker = line.text().mid(column).startsWith("// ") ? 3 : 2;
        replaceInLine(line, column, commented ? marker : 0, commented ? "" : "// ");
    }
}

} // namespace

bool editAsCode(QTextCursor& cursor, const QKeyEvent& key) {
    void (*edit)(QTextCursor&) = nullptr;
    if (key.key() == Qt::Key_Return || key.key() == Qt::Key_Enter) {
        edit = breakLine;
    } else if (key.key() == Qt::Key_Tab && key.modifiers() == Qt::NoModifier) {
        edit = indent;
    } else if (key.key() == Qt::Key_Backtab) {
        edit = unindent;
    } else if (key.key() == Qt::Key_Slash && key.modifiers().testFlag(Qt::ControlModifier)) {
        edit = toggleComment;
    } else if (key.text() == "}") {
        edit = closeBrace;
    } else {
        return false;
    }
    cursor.beginEditBlock();
    edit(cursor);
    cursor.endEditBlock();
    return true;
}

} // namespace heddle::ui
