#pragma once

#include <QObject>

#include <functional>

namespace heddle::ui {

/// What views and the model ask of the window's shell. Any of them may emit these.
class Messages : public QObject {
    Q_OBJECT

signals:
    /// The window shows the message without blocking.
    void problem(const QString& message);
    /// The file is a linked one, hostCodeName, or empty for the document's own source.
    void sourceLineRequested(const std::string& file, int line);
    /// The window asks whether the document's host code may run. If the user agrees, it calls `proceed`.
    void hostCodeConsentNeeded(const std::function<void()>& proceed);
    void findingsRequested();
    void streamStepRequested(std::size_t program, std::size_t step);
    /// The panel is named by the title of its tab.
    void panelRequested(const QString& title);
};

} // namespace heddle::ui
