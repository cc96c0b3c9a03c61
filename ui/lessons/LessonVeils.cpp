#include "ui/lessons/LessonVeils.h"

#include "ui/lessons/NamedPanels.h"
#include "ui/widgets/Text.h"
#include "ui/widgets/Widgets.h"

#include <QDockWidget>
#include <QEvent>
#include <QPainter>
#include <QPointer>

namespace heddle::ui {
namespace {

class Veil : public QWidget {
public:
    explicit Veil(QWidget* covered) : QWidget(covered) {
        identify(this, "lesson.veil", tr("Hidden until you have answered the question"));
        setAttribute(Qt::WA_NoMousePropagation);
        covered->installEventFilter(this);
        setGeometry(covered->rect());
        show();
    }

private:
    bool eventFilter(QObject* /*watched*/, QEvent* event) override {
        if (event->type() == QEvent::Resize || event->type() == QEvent::ChildPolished) {
            setGeometry(parentWidget()->rect());
            raise();
        }
        return false;
    }

    void paintEvent(QPaintEvent* /*event*/) override {
        QPainter painter(this);
        painter.fillRect(rect(), colours().panel);
        painter.setPen(colours().dim);
        painter.setFont(fontOf(TextStyle::Body));
        const QRect room = rect().adjusted(spacing::margin, 0, -spacing::margin, 0);
        constexpr int flags = Qt::AlignCenter | Qt::TextWordWrap;
        if (room.contains(painter.boundingRect(room, flags, accessibleName()))) {
            painter.drawText(room, flags, accessibleName());
        }
    }
};

} // namespace

void veilAnswers(LessonPlayer& player, QWidget& window) {
    const auto follow = [&player, &window, veils = QList<QPointer<QWidget>>()]() mutable {
        qDeleteAll(std::exchange(veils, {}));
        if (player.phase() != LessonPlayer::Phase::Predicting) {
            return;
        }
        for (const std::string& name : player.step().question->hides) {
            const QDockWidget* dock = findNamedPanel(window, name);
            QWidget* covered = dock != nullptr ? dock->widget() : window.findChild<QWidget*>(qt(name));
            // A script must not be able to cover the question itself.
            if (covered != nullptr && !name.empty() && !name.starts_with("lesson") &&
                covered->findChild<QWidget*>("lessonPanel") == nullptr) {
                veils << new Veil(covered);
            }
        }
    };
    QObject::connect(&player, &LessonPlayer::changed, &player, follow);
}

} // namespace heddle::ui
