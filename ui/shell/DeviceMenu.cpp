#include "ui/shell/DeviceMenu.h"

#include "engine/protocol/GpuProgram.h"
#include "engine/protocol/Ssh.h"
#include "ui/model/ProgramCopier.h"
#include "ui/shell/HostDialog.h"
#include "ui/shell/Provenance.h"
#include "ui/widgets/Icons.h"
#include "ui/widgets/Text.h"
#include "ui/widgets/Widgets.h"

namespace heddle::ui {
namespace {

QString placeName(const std::optional<SshHost>& host) {
    return host ? qt(host->name()) : DeviceMenu::tr("this machine");
}

QString pillCaption(const Runner& runner) {
    const Machine& machine = runner.gpu().machine();
    const QString place = placeName(machine.host);
    if (runner.gpu().hostTrouble() != HostTrouble::None) {
        return DeviceMenu::tr("Not connected to %1").arg(place);
    }
    if (!runner.gpu().unavailableReason().isEmpty()) {
        return machine.gpu == 0 ? DeviceMenu::tr("No GPU on %1").arg(place)
                                : DeviceMenu::tr("No GPU %1 on %2").arg(machine.gpu).arg(place);
    }
    if (!runner.gpu().device()) {
        return !machine.host        ? DeviceMenu::tr("Looking for a GPU")
               : runner.isProbing() ? DeviceMenu::tr("Connecting to %1").arg(place)
                                    : DeviceMenu::tr("Not connected to %1").arg(place);
    }
    return qt(runner.gpu().device()->name) + (machine.gpu == 0 ? "" : QString(" #%1").arg(machine.gpu)) +
           (machine.host ? " · " + place : "");
}

QString machineDescription(const Runner& runner) {
    return !runner.gpu().unavailableReason().isEmpty() ? runner.gpu().unavailableReason()
           : runner.gpu().device()                     ? deviceDescription(*runner.gpu().device())
                                                       : pillCaption(runner) + '.';
}

} // namespace

DeviceMenu::DeviceMenu(Runner& runner, QWidget& window)
    : QMenu(tr("GPU"), &window), m_runner(runner), m_window(window) {
    setObjectName("deviceMenu");
    connect(this, &QMenu::aboutToShow, this, [this] {
        listGpus();
        fill();
    });
    connect(&m_lister, &GpuProcess::received, this, &DeviceMenu::receiveGpu);
    connect(&runner, &Runner::stateChanged, this, &DeviceMenu::followRunner);
    fill();
}

void DeviceMenu::fill() {
    // Later, since one of them may be in the middle of its signal.
    for (QAction* old : actions()) {
        removeAction(old);
        old->deleteLater();
    }
    const std::optional<SshHost>& current = m_runner.gpu().machine().host;
    std::vector<SshHost> hosts = recentHosts();
    if (current && std::ranges::count(hosts, *current) == 0) {
        hosts.insert(hosts.begin(), *current);
    }
    addMachine(std::nullopt);
    for (const SshHost& host : hosts) {
        addMachine(host);
    }
    addAction(tr("Use a remote GPU…"), this, &DeviceMenu::chooseHost);
    addGpus();
    addSeparator();
    if (current && !findGpuProgram().empty()) {
        addAction(tr("Copy the GPU programs to %1").arg(placeName(current)), this, &DeviceMenu::copyPrograms);
    }
    addAction(tr("About this GPU"), this, [this] { emit noticed({.text = machineDescription(m_runner)}); });
}

void DeviceMenu::addMachine(const std::optional<SshHost>& host) {
    QAction* choice = addAction(host ? placeName(host) : tr("This machine"), this, [this, host] {
        use({.host = host, .gpu = host == m_runner.gpu().machine().host ? m_runner.gpu().machine().gpu : 0});
    });
    choice->setCheckable(true);
    choice->setChecked(host == m_runner.gpu().machine().host);
}

void DeviceMenu::addGpus() {
    const Machine machine = m_runner.gpu().machine();
    if (m_gpus.empty() && !m_lister.isBusy()) {
        return;
    }
    addSeparator();
    if (m_lister.isBusy()) {
        addAction(tr("Listing the GPUs…"))->setEnabled(false);
        return;
    }
    for (std::uint32_t gpu = 0; gpu < m_gpus.size(); ++gpu) {
        const QString caption = tr("GPU %1: %2, %3").arg(gpu).arg(qt(m_gpus[gpu].name), qt(m_gpus[gpu].memory));
        QAction* choice = addAction(plainCaption(caption), this, [this, machine, gpu] { use({machine.host, gpu}); });
        choice->setCheckable(true);
        choice->setChecked(gpu == machine.gpu);
    }
}

void DeviceMenu::use(const Machine& machine) {
    const bool works =
        m_runner.gpu().device() && m_runner.gpu().unavailableReason().isEmpty() && m_trouble == HostTrouble::None;
    if (machine != m_runner.gpu().machine() || !works) {
        m_owesAnswer = true;
        m_runner.setMachine(machine);
    }
}

void DeviceMenu::chooseHost() {
    const std::optional<SshHost>& current = m_runner.gpu().machine().host;
    if (const auto host = askForHost(current ? placeName(current) : QString(), m_window)) {
        use({.host = host});
    }
}

void DeviceMenu::listGpus() {
    // Another GPU may be free where this one is not.
    if (m_gpus.empty() && !m_lister.isBusy() && !m_runner.isProbing() && m_trouble == HostTrouble::None) {
        m_lister.setMachine({.host = m_runner.gpu().machine().host});
        m_lister.send(DeviceRequest{});
    }
}

void DeviceMenu::receiveGpu(const Event& event) {
    if (const auto* gpu = std::get_if<DeviceInfo>(&event)) {
        m_gpus.push_back(*gpu);
    } else {
        m_lister.stop({});
        fill();
    }
}

void DeviceMenu::followRunner() {
    const Machine before = std::exchange(m_machine, m_runner.gpu().machine());
    m_owesAnswer = m_owesAnswer || before != m_machine;
    if (before.host != m_machine.host) {
        m_lister.stop({});
        m_gpus.clear();
        delete m_copier;
    }
    const bool hasDropped =
        std::exchange(m_trouble, m_runner.gpu().hostTrouble()) != m_trouble && m_trouble == HostTrouble::Dropped;
    const bool isAnswered = m_runner.gpu().device() || !m_runner.gpu().unavailableReason().isEmpty();
    if (hasDropped || (isAnswered && std::exchange(m_owesAnswer, false))) {
        if (m_machine.host && (m_trouble == HostTrouble::None || copyingWouldHelp(m_trouble))) {
            rememberHost(*m_machine.host);
        }
        fill();
        emit noticed(hostNotice());
    }
}

Notice DeviceMenu::hostNotice() {
    const QString place = placeName(m_machine.host);
    if (m_trouble == HostTrouble::Dropped) {
        return withOffer({Notice::Tone::Fault, tr("The connection to %1 dropped. Nothing is lost.").arg(place)},
                         {FailureKind::Lost});
    }
    if (m_runner.gpu().unavailableReason().isEmpty()) {
        return {Notice::Tone::Good, tr("Run now uses the %1 on %2.").arg(qt(m_runner.gpu().device()->name), place),
                deviceDescription(*m_runner.gpu().device())};
    }
    return withOffer({Notice::Tone::Fault, m_runner.gpu().unavailableReason()}, {FailureKind::Unavailable});
}

Notice DeviceMenu::withOffer(Notice notice, const Failed& failure) {
    const HostTrouble trouble = m_runner.gpu().hostTrouble();
    const auto offer = [&](const QString& caption, const std::function<void()>& take) {
        notice.showCaption = caption;
        notice.show = take;
    };
    if (trouble != HostTrouble::None) {
        notice.reasons.clear();
    }
    if (copyingWouldHelp(trouble) && !findGpuProgram().empty()) {
        notice.reasons = tr("Heddle would copy heddle-gpu, the recorder and their libraries into ~/.local/share/heddle "
                            "there. That needs no root, and changes nothing else.");
        offer(tr("Copy them there"), [this] { copyPrograms(); });
    } else if (trouble != HostTrouble::None) {
        if (copyingWouldHelp(trouble)) {
            notice.text += ' ' + qt(adviceToInstall(*m_machine.host));
        }
        offer(trouble == HostTrouble::Dropped ? tr("Reconnect") : tr("Try again"), [this] {
            emit noticed({.text = tr("Connecting to %1…").arg(placeName(m_machine.host))});
            use(Machine(m_machine));
        });
    } else if (failure.kind == FailureKind::Unavailable) {
        offer(m_machine.host ? tr("Use another host…") : tr("Use a remote GPU…"), [this] { chooseHost(); });
    }
    return notice;
}

void DeviceMenu::copyPrograms() {
    if (m_copier || !m_machine.host) {
        return;
    }
    m_copier = new ProgramCopier(*m_machine.host, m_machine.prompts, this);
    connect(m_copier, &ProgramCopier::finished, this, [this](const QString& problem) {
        std::exchange(m_copier, nullptr)->deleteLater();
        if (problem.isEmpty()) {
            m_owesAnswer = true;
            m_runner.setMachine(Machine(m_machine));
        } else {
            emit noticed({Notice::Tone::Fault, problem});
        }
    });
    emit noticed({.text = tr("Copying the GPU programs to %1…").arg(placeName(m_machine.host)),
                  .show =
                      [this] {
                          delete m_copier;
                          emit noticed({.text = tr("The copy was cancelled.")});
                      },
                  .showCaption = tr("Cancel")});
}

QWidget* DeviceMenu::makePill() {
    QPushButton* pill = makeButton(tr("GPU"), "device");
    pill->setFixedHeight(30);
    pill->setIconSize({14, 14});
    pill->setStyleSheet("QPushButton { padding-right: 26px; }");
    pill->setMenu(this);
    const auto follow = [this, pill] {
        const bool isTroubled = m_runner.gpu().hostTrouble() != HostTrouble::None;
        const bool isReady = !isTroubled && m_runner.gpu().unavailableReason().isEmpty() && m_runner.gpu().device();
        pill->setText(plainCaption(pill->fontMetrics().elidedText(pillCaption(m_runner), Qt::ElideMiddle, 220)));
        pill->setIcon(themedIcon("dot", isReady ? &Colours::good : isTroubled ? &Colours::fault : &Colours::dim));
        pill->setToolTip(plainToolTip(machineDescription(m_runner)));
    };
    connect(&m_runner, &Runner::stateChanged, pill, follow);
    follow();
    return pill;
}

} // namespace heddle::ui
