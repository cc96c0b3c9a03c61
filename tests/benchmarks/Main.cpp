#include "tests/benchmarks/Measuring.h"
#include "tests/benchmarks/Rows.h"
#include "ui/widgets/Theme.h"

#include <QApplication>
#include <QProcess>
#include <QTemporaryDir>

#include <fmt/format.h>

#include <map>

namespace heddle::benchmark {
namespace {

int runRows(const QStringList& names, const QDir& scratch) {
    const std::map<QString, void (*)(const QDir&)> rows{
        {"picture", measurePicture},   {"info", measureInfo},    {"open", measureOpening}, {"canvas", measureCanvas},
        {"timeline", measureTimeline}, {"edit", measureEditing}, {"rules", measureRules},  {"nsys", measureNsysExport}};
    if (names.size() == 2 && names.front() == "--open") {
        openToFirstPicture(names.back());
        return 0;
    }
    if (!std::ranges::all_of(names, [&](const QString& name) { return rows.contains(name); })) {
        fmt::print(stderr, "Usage: benchmark [picture] [info] [open] [canvas] [timeline] [edit] [rules] [nsys]\n");
        return 2;
    }
    if (names.size() == 1) {
        rows.at(names.front())(scratch);
        return anyWasMissed() ? 1 : 0;
    }
    // Each row has a process of its own, so that its peak memory is its own.
    int status = 0;
    for (const auto& [name, measure] : rows) {
        if (names.isEmpty() || names.contains(name)) {
            status = std::max(status, std::abs(QProcess::execute(QCoreApplication::applicationFilePath(), {name})));
        }
    }
    return status;
}

} // namespace
} // namespace heddle::benchmark

/// Exits with 1 if a target is missed, and with 2 if a row cannot be measured.
int main(int argc, char** argv) {
    const QTemporaryDir scratch;
    qputenv("XDG_CONFIG_HOME", scratch.filePath("config").toUtf8());
    qputenv("XDG_RUNTIME_DIR", scratch.path().toUtf8());
    qputenv("QT_QPA_PLATFORM", "offscreen");
    const QApplication application(argc, argv);
    heddle::ui::theme().setMode(heddle::ui::ThemeMode::Dark);
    try {
        return heddle::benchmark::runRows(QApplication::arguments().mid(1), scratch.path());
    } catch (const std::exception& error) {
        qCritical("%s", error.what());
        return 2;
    }
}
