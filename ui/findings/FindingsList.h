#pragma once

#include "ui/session/Session.h"

#include <QListView>

namespace heddle::ui {

class FindingsModel;

/// The session's findings, each with what, why and a Fix button. A click or Enter reveals one; Ctrl+Enter fixes it.
class FindingsList : public QListView {
    Q_OBJECT

public:
    explicit FindingsList(Session& session, QWidget* parent = nullptr);

    /// Where the row's Fix button is in the viewport; empty if it has none.
    QRect fixRect(int row) const;

protected:
    void mouseMoveEvent(QMouseEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void leaveEvent(QEvent* event) override;

private:
    void followFindings();

    Session& m_session;
    FindingsModel* m_model;
    int m_pressedFix = -1;
};

} // namespace heddle::ui
