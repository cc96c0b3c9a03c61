#include "app/cli/GpuClient.h"
#include "app/cli/Json.h"
#include "app/cli/Terminal.h"
#include "engine/protocol/GpuProgram.h"
#include "engine/protocol/Ssh.h"
#include "ui/model/ProgramCopier.h"

#include <QEventLoop>

#include <fmt/format.h>
#include <unistd.h>

namespace heddle::cli {

Exit devicesCommand(const Machine& machine, Format format) {
    const auto [events, failure] =
        GpuClient({.host = machine.host, .prompts = machine.prompts}, Client::Purpose::ListGpus)
            .ask(DeviceRequest{}, std::nullopt);
    if (failure) {
        throw CommandError(Exit::Unavailable, failure->message);
    }
    ReportTable table;
    for (const Event& event : events) {
        if (const auto* device = std::get_if<DeviceInfo>(&event)) {
            table.add(
                {{"GPU", "gpu", Identifier{table.rows.size()}},
                 {"Name", "name", device->name},
                 {"Capability", "capability", fmt::format("{}.{}", device->capability / 10, device->capability % 10)},
                 {"Multiprocessors", "multiprocessors", static_cast<std::uint64_t>(device->multiprocessors)},
                 {"Memory", "memory_bytes", device->memory}});
        }
    }
    printResult(format == Format::Json ? jsonOf("devices", table) : textOf(table, table.rows.size()));
    return Exit::Fine;
}

Exit copyCommand(const Machine& machine) {
    QEventLoop loop;
    QString problem;
    ui::ProgramCopier copier(*machine.host, machine.prompts);
    QObject::connect(&copier, &ui::ProgramCopier::finished, &loop, [&](const QString& found) {
        problem = found;
        loop.quit();
    });
    loop.exec();
    if (!problem.isEmpty()) {
        throw CommandError(Exit::Unavailable, problem.toStdString());
    }
    printMessage(fmt::format("heddle: {} now has the GPU programs of Heddle {}", machine.host->name(), HEDDLE_VERSION));
    return Exit::Fine;
}

Prompts terminalPrompts() {
    return isatty(STDIN_FILENO) != 0 ? Prompts::OnTerminal : Prompts::Never;
}

std::string withRemedy(const std::string& message, const SshHost& host, HostTrouble trouble) {
    if (!copyingWouldHelp(trouble)) {
        return message;
    }
    return !findGpuProgram().empty()
               ? fmt::format("{} To copy them there, type: heddle copy-to {}", message, host.name())
               : fmt::format("{} {}", message, adviceToInstall(host));
}

} // namespace heddle::cli
