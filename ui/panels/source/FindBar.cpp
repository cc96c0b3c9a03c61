#include "ui/panels/source/FindBar.h"

#include "ui/widgets/Boxes.h"
#include "ui/widgets/CodeField.h"
#include "ui/widgets/FlowLayout.h"
#include "ui/widgets/Text.h"
#include "ui/widgets/Widgets.h"

#include <QCheckBox>
#include <QKeyEvent>
#include <QLineEdit>
#include <QShortcut>

namespace heddle::ui {

FindBar::FindBar(QWidget& panel, CurrentEditor editor)
    : m_editor(std::move(editor)),
      m_wanted(makeCodeField("findText", tr("Find"), 190)),
      m_replacement(makeCodeField("replaceText", tr("Replace with"), 190)),
      m_matchCase(makeCheckBox(tr("Match case"), "findMatchCase", [this](bool) { findFromSelection(); })),
      m_count(identify(new ElidedLabel(TextStyle::Small, Role::Dim), "findCount", tr("Matches"))),
      m_replaceRow(widgetWith(
          flowLayout(nullptr, {}, 12,
                     {m_replacement, makeButton(tr("Replace"), "replaceOne", Role::Link, [this] { replaceOne(); }),
                      makeButton(tr("Replace all"), "replaceAll", Role::Link, [this] { replaceAll(); }), Spring{1}}))) {
    auto* findRow = flowLayout(nullptr, {}, 12,
                               {m_wanted, m_count,
                                makeButton(
                                    tr("Next"), "findNext", Role::Link, [this] { step(false); }, "F3"),
                                makeButton(
                                    tr("Previous"), "findPrevious", Role::Link, [this] { step(true); }, "Shift+F3"),
                                m_matchCase, Spring{},
                                makeButton(tr("Close"), "findClose", Role::Link, [this] { dismiss(); }, "Esc")});
    columnLayout(
        this, {}, 0,
        {makeDivider(), columnLayout(nullptr, {spacing::margin, spacing::tight, spacing::margin, spacing::tight},
                                     spacing::tight, {findRow, m_replaceRow})});
    setTextWidth(m_count, 70);
    const auto bind = [&](QKeyCombination keys, const std::function<void()>& act) {
        connect(new QShortcut(keys, &panel, nullptr, nullptr, Qt::WidgetWithChildrenShortcut), &QShortcut::activated,
                this, act);
    };
    bind(Qt::CTRL | Qt::Key_F, [this] { open(false); });
    bind(Qt::CTRL | Qt::Key_H, [this] { open(true); });
    bind(Qt::Key_F3, [this] { step(false); });
    bind(Qt::SHIFT | Qt::Key_F3, [this] { step(true); });
    connect(m_wanted, &QLineEdit::textEdited, this, &FindBar::findFromSelection);
    hide();
}

void FindBar::keyPressEvent(QKeyEvent* event) {
    const bool isEnter = event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter;
    if (event->key() == Qt::Key_Escape) {
        dismiss();
    } else if (isEnter && m_replacement->hasFocus()) {
        replaceOne();
    } else if (isEnter) {
        step(event->modifiers().testFlag(Qt::ShiftModifier));
    } else {
        QWidget::keyPressEvent(event);
    }
}

void FindBar::open(bool withReplace) {
    const SourceEditor* editor = m_editor();
    if (editor == nullptr) {
        return;
    }
    if (const QString selected = editor->textCursor().selectedText();
        !selected.isEmpty() && !selected.contains(QChar::ParagraphSeparator)) {
        m_wanted->setText(selected);
    }
    m_replaceRow->setVisible(withReplace);
    show();
    refresh();
    m_wanted->setFocus();
    m_wanted->selectAll();
}

void FindBar::dismiss() {
    if (SourceEditor* editor = m_editor()) {
        editor->setFocus();
    }
    hide();
}

void FindBar::refresh() {
    const SourceEditor* editor = m_editor();
    if (editor == nullptr || isHidden()) {
        hide();
        return;
    }
    m_replaceRow->setEnabled(!editor->isReadOnly());
    const QString wanted = m_wanted->text();
    int count = 0;
    int current = 0;
    for (QTextCursor match = editor->document()->find(wanted, 0, flags()); !match.isNull();
         match = editor->document()->find(wanted, match, flags())) {
        ++count;
        current = match.selectionStart() == editor->textCursor().selectionStart() ? count : current;
    }
    setRole(m_wanted, count == 0 && !wanted.isEmpty() ? Role::Fault : Role::Plain);
    m_count->setText(wanted.isEmpty() ? QString()
                     : count == 0     ? tr("No match")
                     : current == 0   ? tr("%1 found").arg(count)
                                      : tr("%1 of %2").arg(current).arg(count));
}

QTextDocument::FindFlags FindBar::flags() const {
    return m_matchCase->isChecked() ? QTextDocument::FindCaseSensitively : QTextDocument::FindFlags();
}

void FindBar::step(bool backward) {
    SourceEditor* editor = m_editor();
    if (editor == nullptr || m_wanted->text().isEmpty()) {
        open(!m_replaceRow->isHidden() && isVisible());
        return;
    }
    const QTextDocument::FindFlags how = flags().setFlag(QTextDocument::FindBackward, backward);
    if (!editor->find(m_wanted->text(), how)) {
        const QTextDocument* text = editor->document();
        if (const QTextCursor match = text->find(m_wanted->text(), backward ? text->characterCount() - 1 : 0, how);
            !match.isNull()) {
            editor->setTextCursor(match);
        }
    }
    emit editor->phraseEnded();
    refresh();
}

void FindBar::findFromSelection() {
    if (SourceEditor* editor = m_editor()) {
        QTextCursor start = editor->textCursor();
        start.setPosition(start.selectionStart());
        editor->setTextCursor(start);
        step(false);
    }
}

void FindBar::replaceOne() {
    SourceEditor* editor = m_editor();
    if (editor == nullptr || editor->isReadOnly() || m_wanted->text().isEmpty()) {
        return;
    }
    if (editor->textCursor().selectedText().compare(
            m_wanted->text(), m_matchCase->isChecked() ? Qt::CaseSensitive : Qt::CaseInsensitive) == 0) {
        emit editor->phraseEnded();
        editor->insertPlainText(m_replacement->text());
    }
    step(false);
}

void FindBar::replaceAll() {
    SourceEditor* editor = m_editor();
    if (editor == nullptr || editor->isReadOnly()) {
        return;
    }
    emit editor->phraseEnded();
    QTextDocument* text = editor->document();
    QTextCursor whole(text);
    whole.beginEditBlock();
    int count = 0;
    for (QTextCursor match = text->find(m_wanted->text(), 0, flags()); !match.isNull();
         match = text->find(m_wanted->text(), match, flags())) {
        match.insertText(m_replacement->text());
        ++count;
    }
    whole.endEditBlock();
    emit editor->phraseEnded();
    m_count->setText(tr("%1 replaced").arg(count));
}

} // namespace heddle::ui
