#include "engine/analysis/report/Report.h"
#include "engine/analysis/report/TraceTables.h"
#include "engine/base/Error.h"
#include "engine/base/Files.h"
#include "tests/engine/formats/Files.h"

#include <QScopeGuard>
#include <QTemporaryDir>
#include <fstream>
#include <sqlite3.h>

namespace heddle::test {

namespace {

using namespace std::chrono_literals;

/// Process 1 has the global id 16777216 and process 2 has 33554432. A node's id is its graph's times 2^32, plus its
/// own.
constexpr std::string_view nsysSchema =
    "CREATE TABLE StringIds (id INTEGER PRIMARY KEY, value);"
    "INSERT INTO StringIds VALUES (1, 'cudaGraphLaunch_v10000'), (2, '_Z5firstPf'), (3, 'second'), (4, 'attention');"
    "CREATE TABLE CUPTI_ACTIVITY_KIND_RUNTIME (start, end, globalTid, correlationId, nameId, returnValue);";

constexpr std::string_view kernelTable = "CREATE TABLE CUPTI_ACTIVITY_KIND_KERNEL (start, end, globalPid, "
                                         "correlationId, graphNodeId, mangledName, demangledName);";

std::string databaseOf(const std::string& sql) {
    const std::string path = fileWith("");
    sqlite3* connection = nullptr;
    sqlite3_open(path.c_str(), &connection);
    const auto close = qScopeGuard([&] { sqlite3_close(connection); });
    if (sqlite3_exec(connection, ("PRAGMA synchronous = OFF;" + sql).c_str(), nullptr, nullptr, nullptr) != SQLITE_OK) {
        throw Error(sqlite3_errmsg(connection));
    }
    return readExactly(path);
}

std::string exportOf(const std::string& sql) {
    return databaseOf(std::string(nsysSchema) + sql);
}

/// Two launches of a graph of two kernels, and one kernel outside it, in no order.
std::string twoLaunches(const std::string& more = {}) {
    return exportOf(std::string(kernelTable) +
                    "INSERT INTO CUPTI_ACTIVITY_KIND_RUNTIME VALUES (2000, 2010, 16777217, 8, 1, 0),"
                    " (1000, 1010, 16777217, 7, 1, 0);"
                    "INSERT INTO CUPTI_ACTIVITY_KIND_KERNEL VALUES (2200, 2300, 16777216, 8, (2 << 32) + 1, NULL, 3),"
                    " (1100, 1150, 16777216, 7, 2 << 32, 2, 3), (3000, 3007, 16777216, 9, NULL, NULL, 3),"
                    " (1200, 1300, 16777216, 7, (2 << 32) + 1, NULL, 3), (2100, 2150, 16777216, 8, 2 << 32, 2, 3);" +
                    more);
}

std::string wholeLaunches(const std::string& more = {}) {
    return exportOf("CREATE TABLE CUPTI_ACTIVITY_KIND_GRAPH_TRACE (start, end, globalPid, correlationId, graphId, "
                    "graphExecId);"
                    "INSERT INTO CUPTI_ACTIVITY_KIND_RUNTIME VALUES (10, 20, 16777217, 7, 1, 0);"
                    "INSERT INTO CUPTI_ACTIVITY_KIND_GRAPH_TRACE VALUES (100, 400, 16777216, 7, 1, 2),"
                    " (500, 1000, 16777216, 8, 1, 2), (2000, 2400, 16777216, 0, 1, 2);" +
                    more);
}

std::vector<std::string> rangesOf(const Trace& trace, NodeIndex node) {
    std::vector<std::string> names;
    std::ranges::transform(trace.sources.framesOf(trace.graphs.at(0).nodes.at(node).stack), std::back_inserter(names),
                           [&](Ref<Frame> frame) { return trace[frame].function; });
    return names;
}

/// Opens a report while PATH has only an `nsys` with this script, or none. Gives the refusal, or the fingerprint.
QString reportOpenedWith(const std::string& script) {
    const QTemporaryDir programs;
    const QTemporaryDir scratch;
    if (const std::string nsys = programs.filePath("nsys").toStdString(); !script.empty()) {
        std::ofstream(nsys) << "#!/bin/sh\n" << script << '\n';
        std::filesystem::permissions(nsys, std::filesystem::perms::owner_all);
    }
    const std::string report = fileWith("NVIDIA Tegra Profiler Report 2025@3@1\n");
    const auto restore = qScopeGuard([path = qgetenv("PATH"), temporary = QDir::tempPath().toLocal8Bit()] {
        qputenv("PATH", path);
        qputenv("TMPDIR", temporary);
    });
    qputenv("PATH", programs.path().toLocal8Bit());
    qputenv("TMPDIR", scratch.path().toLocal8Bit());
    QString result;
    try {
        result = fingerprintOf(openFile(report));
    } catch (const FileError& error) {
        result = error.what();
    }
    return QDir(scratch.path()).isEmpty() ? result : "the temporary folder was left";
}

} // namespace

class NsysTest : public QObject {
    Q_OBJECT

private slots:
    void rowsInAnyOrderBecomeLaunchesOfOneGraph() {
        const TracePointer trace = traceFrom(twoLaunches());
        const Counts counts = countsOf(trace);
        QVERIFY(counts.source == "nsys" && counts.warnings.empty());
        QCOMPARE(counts.graphs, 1U);
        QCOMPARE(counts.nodes, 2U);
        QCOMPARE(counts.launches, 2U);
        QCOMPARE(counts.kernels, 5U);
        QCOMPARE(counts.kernelTime, 307ns);
        QCOMPARE((*trace)[trace->graphs[0].nodes[0].name].brief, "first");
        QCOMPARE((*trace)[(*trace)[trace->launches[1].call].label], "cudaGraphLaunch");
        QCOMPARE(extentOf(*trace, trace->launches[1]).value().length(), 200ns);
        QVERIFY(!trace->spans.back().launch);
    }

    void gzipAndOddNamesChangeNothing() {
        const std::string bytes = twoLaunches();
        const QTemporaryDir folder;
        const std::string odd = folder.filePath("a?mode=rw%41 #'.db").toStdString();
        std::ofstream(odd, std::ios::binary) << bytes;
        QCOMPARE(fingerprintOf(openFile(odd)), fingerprintOf(traceFrom(gzipped(bytes))));
        QCOMPARE(readExactly(odd), bytes);
        QCOMPARE(QDir(folder.path()).entryList(QDir::Files).size(), 1);
    }

    void processesKeepTheirCorrelationIdsApart() {
        const TracePointer trace = traceFrom(
            twoLaunches("INSERT INTO CUPTI_ACTIVITY_KIND_RUNTIME VALUES (1020, 1030, 33554434, 7, 1, 0);"
                        "INSERT INTO CUPTI_ACTIVITY_KIND_KERNEL VALUES (1400, 1500, 33554432, 7, 2 << 32, NULL, 3);"));
        QCOMPARE(trace->graphs.size(), 2U);
        QCOMPARE(trace->launches.at(0).spans.size(), 2U);
        QCOMPARE(trace->launches.at(1).spans.size(), 1U);
        QCOMPARE((*trace)[(*trace)[trace->launches[1].graph].process].id, 2U);
    }

    void workInABodyGoesToALaunchOfItsOwnProcess() {
        const TracePointer trace = traceFrom(
            twoLaunches("INSERT INTO CUPTI_ACTIVITY_KIND_RUNTIME VALUES (1020, 1030, 33554434, 7, 1, 0);"
                        "INSERT INTO CUPTI_ACTIVITY_KIND_KERNEL VALUES (1400, 1500, 33554432, 7, 2 << 32, NULL, 3),"
                        " (1450, 1460, 16777216, 0, 3 << 32, NULL, 3);"));
        QCOMPARE(trace->launches.at(0).spans.size(), 3U);
        QCOMPARE(trace->launches.at(1).spans.size(), 1U);
    }

    void aRefusedLaunchIsNotCounted() {
        const TracePointer trace = traceFrom(
            twoLaunches("INSERT INTO CUPTI_ACTIVITY_KIND_RUNTIME VALUES (4000, 4010, 16777217, 10, 1, 700);"));
        QCOMPARE(countsOf(trace).launches, 2U);
        QCOMPARE(trace->launches.at(2).error, "CUDA error 700");
    }

    void aNodeTakesTheRangesInWhichItsOriginalWasCaptured() {
        const TracePointer trace = traceFrom(twoLaunches(
            "CREATE TABLE NVTX_EVENTS (start, end, eventType, globalTid, text, textId);"
            "INSERT INTO NVTX_EVENTS VALUES (30, 50, 59, 16777217, NULL, 4), (10, 100, 59, 16777217, 'decode', NULL),"
            " (15, 90, 59, 16777218, 'other thread', NULL), (200, NULL, 59, 16777217, 'instantiate', NULL),"
            " (18, NULL, 34, 16777217, 'mark', NULL);"
            "CREATE TABLE CUDA_GRAPH_NODE_EVENTS (start, globalTid, graphNodeId, originalGraphNodeId);"
            "INSERT INTO CUDA_GRAPH_NODE_EVENTS VALUES (211, 16777217, 2 << 32, 1 << 32), (210, 16777217, 2 << 32, "
            "NULL),"
            " (220, 16777217, (2 << 32) + 1, (1 << 32) + 1), (20, 16777217, 1 << 32, NULL),"
            " (40, 16777217, (1 << 32) + 1, NULL);"));
        QCOMPARE(rangesOf(*trace, 0), std::vector<std::string>{"decode"});
        QCOMPARE(rangesOf(*trace, 1), (std::vector<std::string>{"decode", "attention"}));
        QCOMPARE(trace->graphs[0].topology.graph().name.text, "decode");
        QCOMPARE(std::ranges::count(trace->hostSpans, HostSpanKind::Range, &HostSpan::kind), 4);
    }

    void nodesThatAreCopiesOfEachOtherHaveNoRange() {
        const TracePointer trace = traceFrom(twoLaunches(
            "CREATE TABLE NVTX_EVENTS (start, end, eventType, globalTid, text);"
            "INSERT INTO NVTX_EVENTS VALUES (0, 100, 59, 16777217, 'all');"
            "CREATE TABLE CUDA_GRAPH_NODE_EVENTS (start, globalTid, graphNodeId, originalGraphNodeId);"
            "INSERT INTO CUDA_GRAPH_NODE_EVENTS VALUES (1, 16777217, 2 << 32, 5), (2, 16777217, 5, 2 << 32),"
            " (3, 16777217, (2 << 32) + 1, NULL);"));
        QVERIFY(rangesOf(*trace, 0).empty());
        QCOMPARE(rangesOf(*trace, 1), std::vector<std::string>{"all"});
    }

    void aWholeGraphLaunchHasATimeAndIsNoKernel() {
        const TracePointer trace = traceFrom(wholeLaunches());
        const Counts counts = countsOf(trace);
        QCOMPARE(counts.launches, 3U);
        QCOMPARE(counts.graphs, 1U);
        QCOMPARE(counts.kernels + counts.memcpys + counts.memsets + counts.nodes, 0U);
        const Report report = reportOn(trace, busiestGraph(*trace));
        QCOMPARE(report.times.value().spread.median, 400ns);
        QCOMPARE(report.busy.value(), 1200ns);
        QVERIFY(sourceName(*trace) == "Nsight Systems export");
    }

    void aDumpGivesTheEdges() {
        const std::string dump = fileWith(dumpOf(clusterOf(1, {"_Z5firstPf", "second"}, {{0, 1}})));
        const TracePointer joined = openTogether(dump, fileWith(twoLaunches()));
        QCOMPARE(reportOn(joined, busiestGraph(*joined)).analysis.criticalPath.size(), 2U);
        QString refusal;
        try {
            const std::string refused = "INSERT INTO CUPTI_ACTIVITY_KIND_RUNTIME VALUES (30, 40, 16777217, 9, 1, 700);";
            openTogether(fileWith(wholeLaunches(refused)), dump);
        } catch (const FileError& error) {
            refusal = error.what();
        }
        QVERIFY2(refusal.contains("--cuda-graph-trace=node"), qPrintable(refusal));
    }

    void aProcessKnowsItsHostRankAndGpu() {
        const TracePointer trace = traceFrom(
            twoLaunches("CREATE TABLE PROCESSES (globalPid, name);"
                        "INSERT INTO PROCESSES VALUES (16777216, 'train'), (33554432, 'sshd');"
                        "CREATE TABLE TARGET_INFO_SYSTEM_ENV (name, value);"
                        "INSERT INTO TARGET_INFO_SYSTEM_ENV VALUES ('Hostname', 'node7');"
                        "CREATE TABLE TARGET_INFO_SESSION_START_TIME AS SELECT 1700000000000000000 AS utcEpochNs;"
                        "CREATE TABLE TARGET_INFO_GPU (id, name, computeMajor, computeMinor);"
                        "INSERT INTO TARGET_INFO_GPU VALUES (0, 'hidden', 8, 0), (3, 'H100', 9, 0);"
                        "CREATE TABLE TARGET_INFO_CUDA_DEVICE AS SELECT 1 AS pid, 0 AS cudaId, 3 AS gpuId;"
                        "CREATE TABLE META_DATA_CAPTURE (name DEFAULT 'PROCESS_0:ENVIRONMENT_VARIABLE', value);"
                        "INSERT INTO META_DATA_CAPTURE (value) VALUES ('LOCAL_RANK=1'), ('RANK=' || char(34, 53, 34)),"
                        " ('WORLD_SIZE=8');"));
        QCOMPARE(trace->processes.size(), 1U);
        const ObservedProcess& process = trace->processes[0];
        QCOMPARE(process.command, "train");
        QCOMPARE(process.host, "node7");
        QCOMPARE(process.rank.value().index, 5U);
        QCOMPARE(process.rank.value().count.value(), 8U);
        QCOMPARE(process.devices.at(0).name, "H100");
        QCOMPARE(process.devices.at(0).capability, 90);
        QCOMPARE(trace->clockStart.value() + trace->origin, 1700000000000001000ns);
    }

    void rowsWithImpossibleTimesAreCounted() {
        const Counts counts = countsOf(traceFrom(
            twoLaunches("INSERT INTO CUPTI_ACTIVITY_KIND_KERNEL (start, end) VALUES (9, 8), (NULL, 8), ('soon', 8),"
                        " (-9000000000000000000, 9000000000000000000);")));
        QCOMPARE(counts.kernels, 5U);
        QCOMPARE(counts.warnings, std::vector<std::string>{"Left out 4 rows with impossible times."});
    }

    void viewsAndGeneratedColumnsAreNotRun() {
        const Counts counts =
            countsOf(traceFrom(twoLaunches("CREATE VIEW CUPTI_ACTIVITY_KIND_MEMSET AS WITH RECURSIVE n(start, end) AS"
                                           " (SELECT 1, 2 UNION ALL SELECT 1, 2 FROM n) SELECT * FROM n;")));
        QCOMPARE(counts.memsets, 0U);
        QVERIFY(counts.warnings.at(0).find("CUPTI_ACTIVITY_KIND_MEMSET, which is a view") != std::string::npos);
        QVERIFY(refusalOf(exportOf("CREATE TABLE CUPTI_ACTIVITY_KIND_KERNEL (start, end AS (start + 1));"))
                    .contains("has no column"));
    }

    void anExportWithoutGpuWorkSaysSo() {
        QVERIFY(traceFrom(exportOf(""))->warnings.at(0).find("no GPU work") != std::string::npos);
    }

    void badDatabasesAreRefusedWithTheirCause() {
        const std::string good = twoLaunches();
        const std::string packed = gzipped(good);
        constexpr std::size_t page = 4096;
        const std::vector<std::pair<std::string, const char*>> files{
            {databaseOf("CREATE TABLE contacts (name);"), "not an export of Nsight Systems"},
            {databaseOf("CREATE TABLE StringTable (value);"), "nvprof"},
            {good.substr(0, good.size() - page), "damaged or cut short"},
            {good.substr(0, good.size() - 100), "damaged or cut short"},
            {good.substr(0, good.size() - page) + std::string(page, 'x'), "damaged or cut short"},
            {packed.substr(0, packed.size() - 30), "cut short"}};
        for (const auto& [bytes, expected] : files) {
            QVERIFY2(refusalOf(bytes).contains(expected), qPrintable(expected + (" is not in " + refusalOf(bytes))));
        }
    }

    void aReportIsConvertedByTheUsersNsys() {
        const std::string database = fileWith(twoLaunches());
        QCOMPARE(reportOpenedWith("test $1$2$3$4 = export--typesqlite--output && test -s $6 && /bin/cp '" + database +
                                  "' $5"),
                 fingerprintOf(openFile(database)));
        QVERIFY(reportOpenedWith("echo busy; echo too new >&2; exit 1").contains("(too new)"));
        QVERIFY(reportOpenedWith("").contains("nsys export --type sqlite '"));
    }
};

HEDDLE_TEST(NsysTest)

} // namespace heddle::test

#include "NsysTest.moc"
