#include "ui/model/ProgramCopier.h"

#include "engine/protocol/GpuProgram.h"
#include "engine/protocol/Ssh.h"

#include <QTimer>

namespace heddle::ui {

ProgramCopier::ProgramCopier(SshHost host, Prompts prompts, QObject* parent)
    : QObject(parent), m_host(std::move(host)), m_prompts(prompts) {
    connect(&m_packer, &QProcess::finished, this, &ProgramCopier::send);
    connect(&m_packer, &QProcess::errorOccurred, this, [this](QProcess::ProcessError error) {
        if (error == QProcess::FailedToStart) {
            finish("There are no GPU programs to copy. " + adviceToInstall(m_host));
        }
    });
    connect(&m_ssh, &QProcess::finished, this, [this] {
        const SshEnd end{m_ssh.exitStatus() == QProcess::NormalExit ? std::optional(m_ssh.exitCode()) : std::nullopt,
                         m_ssh.readAllStandardError().toStdString()};
        finish(end.status == 0 ? "" : explainFailedInstall(m_host, end).message);
    });
    connect(&m_ssh, &QProcess::errorOccurred, this, [this](QProcess::ProcessError error) {
        if (error == QProcess::FailedToStart) {
            finish(explainMissingSsh(m_host).message);
        }
    });
    m_packer.start(QString::fromStdString(findGpuProgram()), {"pack"});
}

ProgramCopier::~ProgramCopier() {
    for (QProcess* process : {&m_packer, &m_ssh}) {
        process->disconnect(this);
        process->kill();
        process->waitForFinished();
    }
}

void ProgramCopier::send() {
    if (m_packer.exitStatus() != QProcess::NormalExit || m_packer.exitCode() != 0) {
        finish("The GPU programs could not be packed. " + m_packer.readAllStandardError().trimmed().toStdString());
        return;
    }
    QStringList variables = QProcess::systemEnvironment();
    std::ranges::transform(sshVariables(m_prompts), std::back_inserter(variables), QString::fromStdString);
    QStringList words;
    std::ranges::transform(sshToInstall(m_host, m_prompts), std::back_inserter(words), QString::fromStdString);
    m_ssh.setEnvironment(variables);
    m_ssh.start("ssh", words);
    if (m_ssh.state() != QProcess::NotRunning) {
        m_ssh.write(m_packer.readAllStandardOutput());
        m_ssh.closeWriteChannel();
    }
}

void ProgramCopier::finish(const std::string& problem) {
    QTimer::singleShot(0, this, [this, problem] { emit finished(QString::fromStdString(problem)); });
}

} // namespace heddle::ui
