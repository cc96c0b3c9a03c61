#include "tests/engine/formats/codegen/Programs.h"

#include "tests/support/Suite.h"

#include <QDirIterator>
#include <QProcess>
#include <QStandardPaths>
#include <QtConcurrent>

namespace heddle::test {
namespace {

void writeEmbedded(const QDir& embedded, const QDir& folder) {
    for (QDirIterator file(embedded.path(), QDir::Files, QDirIterator::Subdirectories); file.hasNext();) {
        const QString path = file.next();
        writeFile(folder.filePath(embedded.relativeFilePath(path)), contentsOf(path));
    }
}

} // namespace

Outcome runProgram(const QString& program, const QStringList& arguments, const QString& folder) {
    constexpr int longestMilliseconds = 120'000;
    QProcess process;
    process.setWorkingDirectory(folder);
    process.start(program, arguments);
    const bool ended = process.waitForFinished(longestMilliseconds) && process.exitStatus() == QProcess::NormalExit;
    Outcome outcome{ended ? process.exitCode() : -1, process.readAllStandardOutput(), process.readAllStandardError()};
    outcome.transcript = QString("$ %1 %2\n%3%4[%5]\n")
                             .arg(program, arguments.join(' '), outcome.output, outcome.errors,
                                  ended ? QString("status %1").arg(outcome.status) : process.errorString());
    return outcome;
}

Outcome runHeddle(const QStringList& arguments) {
    return runProgram(programPath("heddle"), arguments);
}

Outcome buildAsItSays(const QString& file, const QString& extra, const QString& standard) {
    const QString options =
        QString(contentsOf(file)).section("//     nvcc ", 1).section('\n', 0, 0).replace("c++20", standard);
    return runProgram("sh", {"-c", R"("$0" )" + options + ' ' + extra, nvccPath()}, QFileInfo(file).path());
}

Outcome buildProject(const QDir& folder) {
    writeEmbedded(QDir(":/documents/project"), folder);
    Outcome outcome =
        runHeddle({"export", folder.filePath("project.heddle"), "--to", "cpp", "-o", folder.filePath("graph.cuh")});
    if (outcome.status == 0) {
        outcome = runProgram("cmake", {"-S", ".", "-B", "build", "-DCMAKE_CUDA_COMPILER=" + nvccPath()}, folder.path());
    }
    return outcome.status == 0 ? runProgram("cmake", {"--build", "build", "-j", "3"}, folder.path()) : outcome;
}

QString whyNoGpu() {
    constexpr int unavailable = 3;
    const Outcome probe = runHeddle({"run", resourcePath("examples/bisection.heddle"), "--launches", "1"});
    return probe.status == unavailable ? probe.errors : QString();
}

QString nvccPath() {
    const QString inToolkit =
        QStandardPaths::findExecutable("nvcc", {qEnvironmentVariable("CUDA_HOME", "/usr/local/cuda") + "/bin"});
    return inToolkit.isEmpty() ? QStandardPaths::findExecutable("nvcc") : inToolkit;
}

bool isBeyondPython(const QString& example) {
    return QStringList{"conjugate-gradient", "tensor-map"}.contains(QFileInfo(example).baseName());
}

QByteArray contentsOf(const QString& path) {
    QFile file(path);
    return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
}

void writeFile(const QString& path, const QByteArray& bytes) {
    QDir().mkpath(QFileInfo(path).path());
    if (QFile file(path); !file.open(QIODevice::WriteOnly) || file.write(bytes) != bytes.size()) {
        throw std::runtime_error("cannot write " + path.toStdString());
    }
}

QStringList exampleDocuments() {
    QStringList paths;
    for (const QFileInfo& file : QDir(resourcePath("examples")).entryInfoList({"*.heddle"}, QDir::Files, QDir::Name)) {
        if (file.baseName() != "snapshot") {
            paths << file.absoluteFilePath();
        }
    }
    return paths;
}

QString writeEveryKind(const QDir& folder) {
    writeEmbedded(QDir(":/documents"), folder);
    const QList<QStringList> builds{{"-cubin", "-DNAME=fromCubin", "-o", "one.cubin"},
                                    {"-ptx", "-DNAME=fromPtx", "-o", "two.ptx"},
                                    {"-fatbin", "-DNAME=fromFatbin", "-o", "three.fatbin"}};
    const auto build = [&](const QStringList& options) {
        return runProgram(nvccPath(), options + QStringList{"-arch=sm_90", "precompiled.cu"}, folder.path());
    };
    for (const Outcome& outcome : QtConcurrent::blockingMapped<QList<Outcome>>(builds, build)) {
        if (outcome.status != 0) {
            throw std::runtime_error(outcome.transcript.toStdString());
        }
    }
    return folder.filePath("every-kind.heddle");
}

} // namespace heddle::test
