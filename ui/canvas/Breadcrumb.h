#pragma once

#include "ui/session/Session.h"

#include <QMenu>

class QHBoxLayout;
class QPushButton;

namespace heddle::ui {

/// The way from the definition down to the scope on show. Each step leads back up, and the first and last choose
/// among definitions and bodies.
class Breadcrumb : public QWidget {
    Q_OBJECT

public:
    Breadcrumb(Session& session, QMenu* definitions, QWidget* parent);

private:
    struct Crumb {
        QString text;
        Scope scope;

        bool operator==(const Crumb&) const = default;
    };

    std::vector<Crumb> trail() const;
    void refresh();
    QPushButton* addCrumb(const QString& text, const QString& objectName, QMenu* menu = nullptr);
    void listBodies();

    Session& m_session;
    QMenu* m_definitions;
    QMenu* m_bodies;
    QHBoxLayout* m_layout;
    std::vector<Crumb> m_shown;
};

} // namespace heddle::ui
