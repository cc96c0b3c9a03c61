#include "ui/shell/Palette.h"

#include "ui/canvas/Drawing.h"
#include "ui/shell/BufferList.h"
#include "ui/widgets/Boxes.h"
#include "ui/widgets/Icons.h"
#include "ui/widgets/Text.h"
#include "ui/widgets/TextSize.h"
#include "ui/widgets/Widgets.h"

#include <QApplication>
#include <QGridLayout>
#include <QMouseEvent>

namespace heddle::ui {
namespace {

/// It keeps the mouse grab instead of starting a QDrag, so that the canvas can show the card at its own scale.
class StencilButton : public QAbstractButton {
public:
    StencilButton(const Stencil& stencil, Canvas& canvas) : m_stencil(stencil), m_canvas(canvas) {
        setText(stencil.label);
        identify(this, "palette." + qt(stencil.name), tr("Add a node: %1").arg(stencil.label));
        setToolTip(plainToolTip(kindLabel(stencil.kind()) + '\n' + stencil.help));
        setAttribute(Qt::WA_Hover);
        setFocusPolicy(Qt::TabFocus);
        setCursor(Qt::OpenHandCursor);
        followTextSize(this, [this] {
            setFixedHeight(forText(spacing::rowHeight - 1));
            setMinimumWidth(30 + forText(54));
        });
        connect(this, &QAbstractButton::clicked, &canvas, [&canvas, &stencil] { canvas.addInView(stencil); });
    }

protected:
    void paintEvent(QPaintEvent* /*event*/) override {
        QPainter painter(this);
        painter.setRenderHint(QPainter::Antialiasing);
        if (underMouse() || hasFocus()) {
            drawPlate(painter, QRectF(rect()).adjusted(0.5, 0.5, -0.5, -0.5), spacing::radius, colours().card,
                      QPen(hasFocus() ? colours().accent : colours().line, 1));
        }
        paintKindIcon(painter, QRect(spacing::normal - 1, (height() - 15) / 2, 15, 15), m_stencil.kind());
        drawCaption(painter, rect().adjusted(30, 0, 0, 0), text(), fontOf(TextStyle::Body), colours().text);
    }
    void mousePressEvent(QMouseEvent* event) override {
        m_pressed = event->position();
        QAbstractButton::mousePressEvent(event);
    }
    void mouseMoveEvent(QMouseEvent* event) override {
        m_dragging =
            m_dragging || (event->buttons().testFlag(Qt::LeftButton) &&
                           (event->position() - m_pressed).manhattanLength() > QApplication::startDragDistance());
        if (m_dragging) {
            m_canvas.previewDrop(m_stencil, m_canvas.mapFromGlobal(event->globalPosition()));
        }
    }
    void mouseReleaseEvent(QMouseEvent* event) override {
        if (std::exchange(m_dragging, false)) {
            setDown(false);
            m_canvas.drop(m_stencil, m_canvas.mapFromGlobal(event->globalPosition()));
        }
        QAbstractButton::mouseReleaseEvent(event);
    }

private:
    const Stencil& m_stencil;
    Canvas& m_canvas;
    QPointF m_pressed;
    bool m_dragging = false;
};

} // namespace

Palette::Palette(Session& session, Canvas& canvas, QWidget* parent) : QWidget(parent) {
    setObjectName("palette");
    auto* grid = new QGridLayout;
    grid->setSpacing(0);
    for (const Stencil& stencil : stencils()) {
        const int place = grid->count();
        grid->addWidget(new StencilButton(stencil, canvas), place / 2, place % 2);
    }
    QLabel* heading = makeHeading(tr("Add a node"));
    heading->setIndent(spacing::normal);

    auto* layout = columnLayout(this, {spacing::normal, 14, spacing::normal, spacing::tight}, 6, {heading, grid});
    layout->addSpacing(spacing::tight);
    layout->addWidget(new BufferList(session.selection), 1);
}

} // namespace heddle::ui
