#pragma once

#include "ui/session/Compiler.h"

#include <QWidget>

class QLabel;
class QListWidget;

namespace heddle::ui {

class SourceEditor;
struct LibraryKernel;

/// The document's kernel source, with what the compiler says of it and the library of ready kernels.
class SourcePanel : public QWidget {
    Q_OBJECT

public:
    SourcePanel(Session& session, Compiler& compiler, QWidget* parent = nullptr);

private:
    QWidget* makeSidebar();
    void addKernel(const LibraryKernel& entry);
    void storeText();
    void followDocument();
    void showState();
    void showOutline();
    void showSelectedKernel();
    void showKernel(const FunctionName& name);

    Session& m_session;
    Compiler& m_compiler;
    SourceEditor* m_editor;
    QLabel* m_state;
    QListWidget* m_outline;
    /// What the editor holds, and the facts that its marks and the outline come from.
    Shared<std::string> m_source;
    std::optional<Shared<SourceFacts>> m_facts;
    bool m_following = false;
};

} // namespace heddle::ui
