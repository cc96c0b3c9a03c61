#include "app/cli/Commands.h"
#include "ui/shell/Windows.h"

#include <QApplication>
#include <QStandardPaths>

namespace heddle::cli {

void prepareForWindow(const std::optional<std::string>& file, const std::vector<std::string>& others) {
    if (file && !ui::fileExists(*file)) {
        throw FileError(*file, "no such file or subcommand; see heddle --help");
    }
    for (const std::string& other : others) {
        if (!ui::fileExists(other)) {
            throw FileError(other, "no such file");
        }
    }
#ifdef Q_OS_LINUX
    // Qt would abort, with advice to reinstall the application.
    if (std::ranges::all_of(std::array{"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"}, qEnvironmentVariableIsEmpty)) {
        throw CommandError(Exit::BadInput, "there is no display to open the window on. The subcommands need none; see "
                                           "heddle --help");
    }
#endif
}

Exit windowCommand(const std::optional<std::string>& file, const std::vector<std::string>& others,
                   const Machine& machine) {
    ui::MainWindow& window = ui::openWindow(
        machine, QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation) + "/heddle/drafts");
    if (file) {
        window.openAll(file->c_str(), Paths(others.begin(), others.end()));
    }
    return QApplication::exec() == 0 ? Exit::Fine : Exit::Failed;
}

} // namespace heddle::cli
