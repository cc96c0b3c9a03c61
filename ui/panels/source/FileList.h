#pragma once

#include "ui/model/Session.h"

#include <QListWidget>

namespace heddle::ui {

/// The document's own source, its linked code with the headers that it includes, its host code, and the way to the
/// build settings.
class FileList : public QWidget {
    Q_OBJECT

public:
    explicit FileList(Session& session);

    /// The empty path is the document's own source. So is any that is not listed.
    void choose(const std::string& path);

signals:
    void fileChosen(const std::string& path);
    void settingsChosen();

private:
    void refresh();
    void announce();
    void chooseAndLink();

    Session& m_session;
    QListWidget* m_list;
};

/// The panel's two lists have small text and icons.
QListWidget* makeSideList(const QString& objectName, const QString& accessibleName);

} // namespace heddle::ui
