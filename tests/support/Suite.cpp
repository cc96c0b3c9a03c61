#include "tests/support/Suite.h"

#include <QApplication>
#include <QFileInfo>
#include <QTemporaryDir>

#include <map>

namespace heddle::test {
namespace {

auto& suites() {
    static std::map<QString, std::function<std::unique_ptr<QObject>()>> all;
    return all;
}

} // namespace

bool registerSuite(const char* name, std::function<std::unique_ptr<QObject>()> make) {
    return suites().emplace(name, std::move(make)).second;
}

QString resourcePath(const QString& relative) {
    const QString bundled = QCoreApplication::applicationDirPath() + "/../../resources";
    return QFileInfo((QFileInfo::exists(bundled) ? bundled : HEDDLE_SOURCE_DIR "/resources") + '/' + relative)
        .absoluteFilePath();
}

QString programPath(const QString& name) {
    return QCoreApplication::applicationDirPath() + '/' + name;
}

} // namespace heddle::test

/// Usage: PROGRAM [SUITE [QtTest arguments]]. Without a suite it runs them all.
int main(int argc, char** argv) {
    const QTemporaryDir home;
    qputenv("XDG_CONFIG_HOME", home.filePath("config").toUtf8());
    qputenv("XDG_DATA_HOME", home.filePath("data").toUtf8());
    qputenv("XDG_RUNTIME_DIR", home.path().toUtf8());
    qputenv("QT_QPA_PLATFORM", qEnvironmentVariable("HEDDLE_TEST_PLATFORM", "offscreen").toUtf8());
    // Tests read single pixels of what they draw.
    qunsetenv("QT_SCALE_FACTOR");
    const QApplication application(argc, argv);

    QStringList arguments = QApplication::arguments();
    const QString only = arguments.size() > 1 ? arguments.takeAt(1) : QString();
    if (!only.isEmpty() && !heddle::test::suites().contains(only)) {
        qCritical("There is no suite called %s.", qPrintable(only));
        return 2;
    }
    bool failed = false;
    for (const auto& [name, make] : heddle::test::suites()) {
        if (only.isEmpty() || only == name) {
            try {
                failed |= QTest::qExec(make().get(), arguments) != 0;
            } catch (const std::exception& error) {
                // QtTest reports an exception and throws it on; left uncaught, its crash handler never ends.
                qCritical("%s ended early: %s", qPrintable(name), error.what());
                return 1;
            }
        }
    }
    return failed ? 1 : 0;
}
