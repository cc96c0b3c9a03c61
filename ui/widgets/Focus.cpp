#include "ui/widgets/Focus.h"

#include "ui/widgets/Theme.h"

#include <QFocusEvent>
#include <QPainter>
#include <QStackedWidget>

namespace heddle::ui {
namespace {

class ViewOutline : public QWidget {
public:
    explicit ViewOutline(QWidget* view) : QWidget(view) {
        setObjectName("focusRing");
        setAttribute(Qt::WA_TransparentForMouseEvents);
        hide();
        view->installEventFilter(this);
    }

private:
    bool eventFilter(QObject* /*view*/, QEvent* event) override {
        if (event->type() == QEvent::FocusIn) {
            const Qt::FocusReason reason = static_cast<QFocusEvent*>(event)->reason();
            const bool comesBack = reason == Qt::ActiveWindowFocusReason || reason == Qt::PopupFocusReason;
            m_followsKeys = comesBack ? m_followsKeys : reason != Qt::MouseFocusReason;
        } else if (event->type() == QEvent::KeyPress) {
            m_followsKeys = m_followsKeys || !isModifier(static_cast<QKeyEvent*>(event)->key());
        } else if (event->type() == QEvent::MouseButtonPress) {
            m_followsKeys = false;
        } else if (event->type() != QEvent::FocusOut && event->type() != QEvent::Resize) {
            return false;
        }
        follow();
        return false;
    }

    static bool isModifier(int key) { return key >= Qt::Key_Shift && key <= Qt::Key_Alt; }

    void follow() {
        constexpr int thickness = 2;
        const bool shows = m_followsKeys && parentWidget()->hasFocus();
        if (shows) {
            setGeometry(parentWidget()->rect());
            // So that the view under it repaints as cheaply as without it.
            setMask(QRegion(rect()) - rect().adjusted(thickness, thickness, -thickness, -thickness));
            raise();
        }
        setVisible(shows);
    }

    void paintEvent(QPaintEvent* /*event*/) override {
        QPainter(this).fillRect(rect(), mix(colours().panel, colours().accent, 0.8));
    }

    bool m_followsKeys = false;
};

} // namespace

void addFocusRing(QWidget* view) {
    new ViewOutline(view);
}

void passFocusToPage(QStackedWidget* pages) {
    const auto follow = [pages] { pages->setFocusProxy(pages->currentWidget()); };
    QObject::connect(pages, &QStackedWidget::currentChanged, pages, follow);
    follow();
}

void bringForward(QWidget& window) {
    window.setWindowState(window.windowState() & ~Qt::WindowMinimized);
    window.show();
    window.raise();
    window.activateWindow();
}

} // namespace heddle::ui
