#include "ui/shell/docks/Dock.h"

#include "ui/widgets/Boxes.h"
#include "ui/widgets/Widgets.h"

#include <QApplication>
#include <QEvent>
#include <QPainter>

namespace heddle::ui {
namespace {

/// No one panel may dictate how small the window can be, so its own size hints stop here.
class ContentsFrame : public QWidget {
public:
    ContentsFrame(QWidget* contents, QSize preferred) : m_preferred(preferred) {
        columnLayout(this, {}, 0, {contents})->setSizeConstraint(QLayout::SetNoConstraint);
        contents->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
        setMinimumSize(std::max(contents->minimumWidth(), 180), 90);
    }
    QSize sizeHint() const override { return m_preferred; }

private:
    QSize m_preferred;
};

} // namespace

Dock::Dock(const QString& name, const QString& title, QWidget* contents, QSize preferred)
    : QDockWidget(title), m_name(name), m_contents(contents), m_title(new QFrame) {
    identify(this, "panel." + name, tr("%1 panel").arg(title));
    setWidget(new ContentsFrame(contents, preferred));
    QLabel* label = new ElidedLabel(TextStyle::Body);
    label->setText(title);
    m_title->setObjectName("dockTitle");
    rowLayout(m_title, {spacing::margin, 5, spacing::tight, 5}, 0, {{label, 1}});
    m_title->installEventFilter(this);
    // Qt asks the title bar for its height even while that is hidden, but an empty layout has none.
    setTitleBarWidget(widgetWith(columnLayout(nullptr, {}, 0, {m_title})));
}

/// Qt does not hide a dock that is behind another tab. It moves it out of the window, up and to the left.
bool Dock::isInFront() const {
    return !isHidden() && (isFloating() || geometry().right() >= 0);
}

void Dock::setHasTab(bool hasTab) {
    if (m_title->isHidden() != hasTab) {
        m_title->setHidden(hasTab);
        titleBarWidget()->layout()->activate();
        layout()->activate();
    }
}

void Dock::setButtons(QWidget* buttons) {
    m_title->layout()->addWidget(buttons);
}

void Dock::takeFocus() {
    if (isFloating()) {
        activateWindow();
    }
    if (m_contents->isAncestorOf(QApplication::focusWidget())) {
        return;
    }
    const auto takesFocus = [](const QWidget* widget) {
        return widget->isVisible() && widget->isEnabled() && (widget->focusPolicy() & Qt::TabFocus) != 0;
    };
    QWidget* target = m_contents;
    while (target->focusProxy() != nullptr) {
        target = target->focusProxy();
    }
    if (!takesFocus(target)) {
        const QList<QWidget*> inside = m_contents->findChildren<QWidget*>();
        const auto first = std::ranges::find_if(inside, takesFocus);
        target = first != inside.end() ? *first : m_contents;
    }
    target->setFocus(Qt::ShortcutFocusReason);
}

bool Dock::event(QEvent* event) {
    const bool result = QDockWidget::event(event);
    if (event->type() == QEvent::Move || event->type() == QEvent::Show) {
        // Panels do no work while they are hidden, and Tab must pass them by.
        m_contents->setVisible(isFloating() || geometry().right() >= 0);
    } else if (event->type() == QEvent::Paint && isFloating()) {
        // Qt leaves room for the frame of a dock with a title of its own, but does not draw it.
        QPainter painter(this);
        painter.setPen(colours().dim);
        painter.drawRect(rect().adjusted(0, 0, -1, -1));
    } else if (event->type() == QEvent::Close) {
        emit closedByUser();
    }
    return result;
}

bool Dock::eventFilter(QObject* /*watched*/, QEvent* event) {
    if (event->type() == QEvent::MouseButtonDblClick) {
        emit titleDoubleClicked();
        return true;
    }
    return false;
}

} // namespace heddle::ui
