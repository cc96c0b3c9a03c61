#pragma once

#include "ui/panels/source/SourceEditor.h"

#include <functional>

class QCheckBox;
class QLabel;
class QLineEdit;

namespace heddle::ui {

/// Finds and replaces plain text in the editor that is on show.
class FindBar : public QWidget {
    Q_OBJECT

public:
    /// Null while the panel shows no text.
    using CurrentEditor = std::function<SourceEditor*()>;

    /// Ctrl+F, Ctrl+H, F3 and Shift+F3 work while the focus is inside `panel`.
    FindBar(QWidget& panel, CurrentEditor editor);

    /// For when another text is on show.
    void refresh();

private:
    void keyPressEvent(QKeyEvent* event) override;

    void open(bool withReplace);
    void dismiss();
    QTextDocument::FindFlags flags() const;
    /// From the selection, round the end of the text.
    void step(bool backward);
    void findFromSelection();
    void replaceOne();
    void replaceAll();

    CurrentEditor m_editor;
    QLineEdit* m_wanted;
    QLineEdit* m_replacement;
    QCheckBox* m_matchCase;
    QLabel* m_count;
    QWidget* m_replaceRow;
};

} // namespace heddle::ui
