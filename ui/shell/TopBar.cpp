#include "ui/shell/TopBar.h"

#include "engine/analysis/report/TraceTables.h"
#include "ui/widgets/Boxes.h"
#include "ui/widgets/Icons.h"
#include "ui/widgets/Text.h"
#include "ui/widgets/Widgets.h"

#include <QAction>

namespace heddle::ui {
namespace {

QPushButton* buttonFor(QAction* action, const QString& text, const QString& objectName, Role role = Role::Plain) {
    QPushButton* button = makeButton(text, objectName, role);
    button->setMinimumHeight(30);
    button->setIconSize({14, 14});
    button->setCheckable(action->isCheckable());
    const auto follow = [action, button] {
        button->setEnabled(action->isEnabled());
        button->setChecked(action->isChecked());
        const QString keys = action->shortcut().toString(QKeySequence::NativeText);
        button->setToolTip(plainToolTip(action->toolTip() + (keys.isEmpty() ? "" : " (" + keys + ')')));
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

QWidget* makeButtonGroups(std::initializer_list<std::vector<QPushButton*>> groups) {
    auto* row = new QWidget;
    auto* layout = rowLayout(row, {}, 6);
    for (const auto& group : groups) {
        for (QPushButton* button : group) {
            layout->addWidget(button);
        }
        layout->addSpacing(spacing::normal);
    }
    return row;
}

QWidget* makeDesigningButtons(const TopBar::Commands& commands, Runner& runner) {
    QPushButton* run = buttonFor(commands.running.run, TopBar::tr("Run"), "run", Role::Primary);
    QPushButton* stop = buttonFor(commands.running.stop, TopBar::tr("Stop"), "stop", Role::Fault);
    QPushButton* live = buttonFor(commands.running.live, TopBar::tr("Live"), "live");
    run->setIcon(themedIcon("play", &Colours::onAccent));
    stop->setIcon(themedIcon("stop", &Colours::onAccent));
    run->setMinimumWidth(84);
    stop->setMinimumWidth(84);
    const auto lightLive = [live](bool on) { live->setIcon(themedIcon("dot", on ? &Colours::good : &Colours::dim)); };
    QObject::connect(live, &QPushButton::toggled, live, lightLive);
    lightLive(false);

    QWidget* row = makeButtonGroups(
        {{run, stop, live},
         {buttonFor(commands.undo, TopBar::tr("Undo"), "undo"), buttonFor(commands.redo, TopBar::tr("Redo"), "redo")},
         {buttonFor(commands.tidy, TopBar::tr("Tidy"), "tidy"), buttonFor(commands.fit, TopBar::tr("Fit"), "fit")},
         {buttonFor(commands.running.pin, TopBar::tr("Pin as baseline"), "pin")}});
    swapWhileRunning(run, stop, runner);
    return row;
}

QWidget* makeObservingButtons(const TopBar::Commands& commands, const ProgramRecorder& recorder) {
    QPushButton* record =
        buttonFor(commands.recording.record, commands.recording.record->text(), "record", Role::Primary);
    QPushButton* stop = buttonFor(commands.recording.stop, commands.recording.stop->text(), "stopProgram", Role::Fault);
    stop->setIcon(themedIcon("stop", &Colours::onAccent));
    QWidget* row = makeButtonGroups(
        {{record, stop},
         {buttonFor(commands.fold, TopBar::tr("Fold all"), "fold"), buttonFor(commands.fit, TopBar::tr("Fit"), "fit")},
         {buttonFor(commands.colour, TopBar::tr("Colour by time"), "colour")},
         {buttonFor(commands.running.pin, TopBar::tr("Pin as baseline"), "pinGraph")}});
    stop->hide();
    QObject::connect(&recorder, &ProgramRecorder::stateChanged, row, [=, &recorder, action = commands.recording.stop] {
        record->setVisible(!recorder.isRunning());
        stop->setVisible(recorder.isRunning());
        stop->setText(action->text());
    });
    return row;
}

QWidget* makeSourcePill(Session& session, const ProgramRecorder& recorder) {
    QPushButton* pill = makeButton(TopBar::tr("Source of the numbers"), "profileSource");
    pill->setMinimumHeight(30);
    pill->setIconSize({14, 14});
    const auto follow = [&session, &recorder, pill] {
        if (!session.document.isReadOnly()) {
            return;
        }
        const bool isLive = recorder.isRunning() && recorder.isShown();
        const QString devices = qt(deviceNames(*session.trace.get()));
        const QString text = (isLive ? TopBar::tr("Recording now") : qt(sourceName(*session.trace.get()))) +
                             (devices.isEmpty() ? "" : " · " + devices);
        pill->setText(plainCaption(pill->fontMetrics().elidedText(text, Qt::ElideRight, 270)));
        pill->setIcon(themedIcon("dot", isLive ? &Colours::good : &Colours::dim));
    };
    QObject::connect(&session.trace, &TraceState::loaded, pill, follow);
    QObject::connect(&recorder, &ProgramRecorder::stateChanged, pill, follow);
    QObject::connect(pill, &QPushButton::clicked, &session,
                     [&session] { emit session.messages.panelRequested("about"); });
    return pill;
}

} // namespace

TopBar::TopBar(Session& session, Runner& runner, const ProgramRecorder& recorder, const Commands& commands,
               QWidget* search, QWidget* devicePill)
    : m_fileName(new ElidedLabel(TextStyle::Strong)) {
    m_fileName->setObjectName("fileName");
    m_fileName->setMinimumWidth(90);
    m_fileName->setMaximumWidth(178);
    m_fileName->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    QPushButton* home = buttonFor(commands.backToStart, {}, "backToStart", Role::Flat);
    home->setAccessibleName(commands.backToStart->text());
    home->setIcon(themedIcon("home"));
    home->setIconSize({16, 16});
    home->setFixedSize(30, 30);
    search->setMinimumHeight(30);
    const std::array designing{makeDesigningButtons(commands, runner), devicePill};
    const std::array observing{makeObservingButtons(commands, recorder), makeSourcePill(session, recorder)};
    auto* layout = rowLayout(this, {spacing::normal + 2, 6, spacing::margin, 9}, 6,
                             {home, {m_fileName, 100}, designing.front(), observing.front(), Spring{1}, search});
    layout->addSpacing(spacing::normal);
    fillBox(layout, {designing.back(), observing.back()});
    const auto follow = [=, &session] {
        std::ranges::for_each(session.document.isReadOnly() ? designing : observing, &QWidget::hide);
        std::ranges::for_each(session.document.isReadOnly() ? observing : designing, &QWidget::show);
    };
    connect(&session.trace, &TraceState::loaded, this, follow);
    follow();
}

void TopBar::setFileName(const QString& name) {
    m_fileName->setText(name);
}

} // namespace heddle::ui
