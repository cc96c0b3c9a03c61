#include "ui/window/TopBar.h"

#include "ui/theme/Icons.h"
#include "ui/theme/Text.h"
#include "ui/theme/Widgets.h"
#include "ui/window/Provenance.h"

#include <QAction>
#include <QHBoxLayout>

namespace heddle::ui {
namespace {

QPushButton* buttonFor(QAction* action, const QString& text, const QString& objectName, Role role = Role::Plain) {
    QPushButton* button = makeButton(text, objectName, role);
    button->setFixedHeight(30);
    button->setIconSize({14, 14});
    button->setCheckable(action->isCheckable());
    const auto follow = [action, button] {
        button->setEnabled(action->isEnabled());
        button->setChecked(action->isChecked());
        button->setToolTip(plainToolTip(
            QString("%1 (%2)").arg(action->toolTip(), action->shortcut().toString(QKeySequence::NativeText))));
    };
    QObject::connect(action, &QAction::changed, button, follow);
    QObject::connect(button, &QPushButton::clicked, action, [action, button, follow] {
        // A field that is still being typed in commits when it loses the focus.
        if (QWidget* focused = button->window()->focusWidget(); focused != nullptr && focused->inherits("QLineEdit")) {
            focused->clearFocus();
        }
        action->trigger();
        follow();
    });
    follow();
    return button;
}

/// Stop takes Run's place only once a run has lasted a moment, so that Live does not make it flicker.
void swapWhileRunning(QPushButton* run, QPushButton* stop, Runner& runner) {
    auto* delay = new QTimer(run);
    delay->setSingleShot(true);
    delay->setInterval(std::chrono::milliseconds(300));
    const auto show = [run, stop](bool running) {
        (running ? run : stop)->hide();
        (running ? stop : run)->show();
    };
    QObject::connect(delay, &QTimer::timeout, run, [show] { show(true); });
    QObject::connect(&runner, &Runner::stateChanged, run, [&runner, delay, show] {
        if (!runner.isRunning()) {
            delay->stop();
            show(false);
        } else if (!delay->isActive()) {
            delay->start();
        }
    });
    stop->hide();
}

} // namespace

TopBar::TopBar(Runner& runner, const Commands& commands, QWidget* search, QWidget* parent)
    : QWidget(parent), m_fileName(new ElidedLabel(TextStyle::Strong)) {
    m_fileName->setObjectName("fileName");
    m_fileName->setFixedWidth(208);
    QPushButton* run = buttonFor(commands.running.run, tr("Run"), "run", Role::Primary);
    QPushButton* stop = buttonFor(commands.running.stop, tr("Stop"), "stop", Role::Fault);
    QPushButton* live = buttonFor(commands.running.live, tr("Live"), "live");
    run->setIcon(themedIcon("play", &Colours::onAccent));
    stop->setIcon(themedIcon("stop", &Colours::onAccent));
    run->setFixedWidth(84);
    stop->setFixedWidth(84);
    const auto lightLive = [live](bool on) { live->setIcon(themedIcon("dot", on ? &Colours::good : &Colours::dim)); };
    connect(live, &QPushButton::toggled, live, lightLive);
    lightLive(false);

    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(spacing::margin, 6, spacing::margin, 9);
    layout->setSpacing(6);
    layout->addWidget(m_fileName);
    const std::initializer_list<std::vector<QPushButton*>> groups{
        {run, stop, live},
        {buttonFor(commands.undo, tr("Undo"), "undo"), buttonFor(commands.redo, tr("Redo"), "redo")},
        {buttonFor(commands.tidy, tr("Tidy"), "tidy"), buttonFor(commands.fit, tr("Fit"), "fit")},
        {buttonFor(commands.running.pin, tr("Pin as baseline"), "pin")}};
    for (const auto& group : groups) {
        for (QPushButton* button : group) {
            layout->addWidget(button);
        }
        layout->addSpacing(spacing::normal);
    }
    layout->addStretch(1);
    search->setFixedHeight(30);
    layout->addWidget(search);
    layout->addSpacing(spacing::normal);
    layout->addWidget(makeDevicePill(runner));
    swapWhileRunning(run, stop, runner);
}

QWidget* TopBar::makeDevicePill(Runner& runner) {
    QPushButton* pill = makeButton(tr("GPU"), "device");
    pill->setFixedHeight(30);
    pill->setIconSize({14, 14});
    const auto describeIt = [&runner] {
        if (!runner.unavailableReason().isEmpty()) {
            return runner.unavailableReason();
        }
        return runner.device() ? deviceDescription(*runner.device()) : tr("Heddle is asking the driver for a GPU.");
    };
    const auto follow = [&runner, pill, describeIt] {
        const bool missing = !runner.unavailableReason().isEmpty();
        const bool found = !missing && runner.device();
        const QString name = found     ? qt(runner.device()->name)
                             : missing ? tr("No GPU on this machine")
                                       : tr("Looking for a GPU");
        pill->setText(plainCaption(name));
        pill->setIcon(themedIcon("dot", found ? &Colours::good : &Colours::dim));
        pill->setToolTip(plainToolTip(describeIt()));
    };
    connect(&runner, &Runner::stateChanged, pill, follow);
    connect(pill, &QPushButton::clicked, this, [this, describeIt] { emit deviceAsked(describeIt()); });
    follow();
    return pill;
}

void TopBar::setFileName(const QString& name) {
    m_fileName->setText(name);
}

} // namespace heddle::ui
