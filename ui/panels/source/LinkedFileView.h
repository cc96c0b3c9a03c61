#pragma once

#include "ui/model/Session.h"
#include "ui/panels/source/SourceEditor.h"
#include "ui/widgets/Widgets.h"

namespace heddle::ui {

/// One linked file: its text with the compiler's messages, the kernels of a binary, or why it was not read. What is
/// typed goes to the session's LinkedEdits.
class LinkedFileView : public QWidget {
public:
    explicit LinkedFileView(Session& session);

    void showFile(const std::string& path);
    /// Null for a file that was not read.
    SourceEditor* editor() const { return m_text->isHidden() ? nullptr : m_text; }

private:
    void refresh();
    void showText(const QString& text);
    void storeText();
    QString whyNotEdit(const LinkedFile& file) const;
    void openInEditor();
    void unlink();

    Session& m_session;
    std::string m_path;
    QString m_shownText;
    bool m_following = false;
    QLabel* m_title;
    QLabel* m_remark;
    QPushButton* m_save;
    QPushButton* m_revert;
    QPushButton* m_open;
    QPushButton* m_unlink;
    SourceEditor* m_text;
    EmptyMessage* m_message = new EmptyMessage;
};

} // namespace heddle::ui
