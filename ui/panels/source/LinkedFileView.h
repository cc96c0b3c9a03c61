#pragma once

#include "ui/model/Session.h"
#include "ui/panels/source/SourceEditor.h"
#include "ui/widgets/Widgets.h"

namespace heddle::ui {

/// One linked file: its text with the compiler's messages, the kernels of a binary, or why it was not read. It is
/// read-only, since the user's own editor owns the file.
class LinkedFileView : public QWidget {
public:
    explicit LinkedFileView(Session& session);

    void showFile(const std::string& path);
    void showLine(int line) { m_text->showLine(line); }

private:
    void refresh();
    void showText(const QString& text);
    void openInEditor();
    void unlink();

    Session& m_session;
    std::string m_path;
    QString m_shownText;
    QLabel* m_title;
    QLabel* m_remark;
    QPushButton* m_open;
    QPushButton* m_unlink;
    SourceEditor* m_text;
    EmptyMessage* m_message = new EmptyMessage;
};

} // namespace heddle::ui
