#pragma once

#include "ui/model/Session.h"

#include <QListView>

namespace heddle::ui {

class FindingsModel;

/// The session's findings, each with what, why, and buttons for its fix or its moments. A click or Enter reveals one;
/// Ctrl+Enter presses its first button.
class FindingsList : public QListView {
    Q_OBJECT

public:
    explicit FindingsList(Session& session, QWidget* parent = nullptr);

    /// Where a button of the row is in the viewport; empty if it has none such.
    QRect buttonRect(int row, std::size_t button = 0) const;

protected:
    void mouseMoveEvent(QMouseEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void leaveEvent(QEvent* event) override;

private:
    /// A row, and one of its buttons.
    using ButtonPlace = std::pair<int, std::size_t>;

    void followFindings();
    std::optional<ButtonPlace> buttonAt(QPoint point) const;
    void act(int row, std::size_t button);

    Session& m_session;
    FindingsModel* m_model;
    std::optional<ButtonPlace> m_pressed;
};

} // namespace heddle::ui
