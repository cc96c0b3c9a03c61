#include "engine/base/Error.h"
#include "tests/benchmarks/Measuring.h"
#include "tests/benchmarks/Rows.h"

#include <QCoreApplication>
#include <QJsonDocument>
#include <QJsonObject>

#include <fmt/format.h>

namespace heddle::benchmark {
namespace {

QString heddleProgram() {
    return QCoreApplication::applicationDirPath() + "/heddle";
}

QString unpacked(const QString& name, const QDir& scratch) {
    const QString packed = QDir(qEnvironmentVariable("HEDDLE_CORPUS", HEDDLE_TEST_DATA)).filePath(name + ".gz");
    QFile file(scratch.filePath(QFileInfo(name).fileName()));
    if (!file.open(QIODevice::WriteOnly) || file.write(runProgram("gzip", {"-dc", packed})) < 0) {
        throw Error(file.errorString().toStdString());
    }
    return file.fileName();
}

} // namespace

void measurePicture(const QDir& scratch) {
    const QString dump = unpacked("dumps/train.plain.dot", scratch);
    const Milliseconds own =
        medianRunOf(heddleProgram(), {"export", dump, "--to", "png", "-o", scratch.filePath("train.png")}, 7);
    const int cards =
        QJsonDocument::fromJson(runProgram(heddleProgram(), {"info", dump, "--json"}))["folded_nodes"].toInt();
    const Milliseconds peer = medianRunOf("dot", {"-Tsvg", dump, "-o", scratch.filePath("train.svg")}, 1);
    report("train.plain to PNG",
           fmt::format("{:.0f} ms, {} cards; dot -Tsvg {:.0f} ms: {:.0f} times as fast", own.count(), cards,
                       peer.count(), peer / own),
           peer / own >= 40 && cards > 0 && cards <= 60);
}

void measureInfo(const QDir& scratch) {
    const QString trace = unpacked("traces/train.json", scratch);
    const QStringList load{"-c",
                           "import json, sys, time; start = time.perf_counter(); trace = json.load(open(sys.argv[1])); "
                           "print(1000 * (time.perf_counter() - start))",
                           trace};
    std::vector<Milliseconds> calls(11);
    std::vector<Milliseconds> owns;
    owns.reserve(calls.size());
    std::vector<Milliseconds> processes;
    processes.reserve(calls.size());
    // They take turns, so that a change in the machine's speed touches both alike.
    for (Milliseconds& call : calls) {
        owns.push_back(medianRunOf(heddleProgram(), {"info", trace}, 3));
        processes.push_back(wallTimeOf([&] { call = Milliseconds(runProgram("python3", load).toDouble()); }));
    }
    const Milliseconds own = percentile(owns, 0.5);
    const Milliseconds peer = percentile(calls, 0.5);
    const Milliseconds process = percentile(processes, 0.5);
    report("heddle info of the train trace",
           fmt::format("{:.1f} ms; json.load {:.1f} ms: {:.1f} times as fast ({:.1f} times Python's whole {:.1f} ms)",
                       own.count(), peer.count(), peer / own, process / own, process.count()),
           peer / own >= 4);
}

void measureNsysExport(const QDir& scratch) {
    const QByteArray printed = runProgram(
        "python3", {HEDDLE_BENCHMARKS "/nsys_export.py", heddleProgram(), scratch.filePath("large.sqlite"), "5000000"});
    const QJsonObject figures = QJsonDocument::fromJson(printed).object();
    const double own = figures["heddle_s"].toDouble();
    const double megabytes = figures["heddle_mb"].toDouble();
    const double peer = figures["python_s"].toDouble();
    report(
        "heddle info of an Nsight Systems export of 5 million spans",
        fmt::format("{:.1f} s, {:.0f} MB; Python's sqlite3 {:.1f} s ({:.1f} s for only the columns that Heddle reads)",
                    own, megabytes, peer, figures["python_same_columns_s"].toDouble()),
        own < peer && megabytes < 1000);
}

} // namespace heddle::benchmark
