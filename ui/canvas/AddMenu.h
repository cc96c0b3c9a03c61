#pragma once

#include "ui/canvas/Canvas.h"

#include <QMenu>

class QLineEdit;

namespace heddle::ui {

/// Offers every kind of node, and the document's kernels and host functions by name. Typing narrows the list.
class AddMenu : public QMenu {
public:
    /// The node goes to `point` of the canvas.
    AddMenu(const Session& session, Canvas& canvas, QPoint point, const Joint& joint, QWidget* parent);

protected:
    bool event(QEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    void list();
    void offer(const Stencil& stencil);

    Canvas& m_canvas;
    /// In the scene.
    QPointF m_point;
    Joint m_joint;
    std::vector<Stencil> m_functions;
    QLineEdit* m_query;
};

} // namespace heddle::ui
