#include "engine/analysis/report/JobTables.h"
#include "engine/analysis/report/Report.h"
#include "engine/base/Descriptor.h"
#include "engine/base/Files.h"
#include "engine/formats/GraphNames.h"
#include "engine/formats/OpenJob.h"
#include "engine/trace/Observations.h"
#include "tests/engine/formats/Files.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QTemporaryDir>

#include <fmt/format.h>

#include <fstream>
#include <unistd.h>

namespace heddle::test {
namespace {

struct MadeUpRank {
    int rank = 0;
    int ranks = 2;
    std::string host = "a";
    /// In microseconds, as is all that follows.
    int clockAhead = 0;
    int lateBy = 0;
    int firstStep = 0;
    bool communicates = true;
};

/// Four launches, 1000 apart. Each computes from 0 to 100, and reduces from 80 to 300 or, on other hosts, up to 3 more.
std::string textOfRank(const MadeUpRank& made) {
    std::vector<std::string> events;
    for (int step = made.firstStep; step < 4; ++step) {
        const int start = 5000 + made.clockAhead + 1000 * step;
        events.push_back(callEvent("cudaGraphLaunch", start - 10, step + 1));
        events.push_back(kernelEvent("gemm", start, 100 + made.lateBy, step + 1));
        if (made.communicates) {
            events.push_back(kernelEvent("ncclDevKernel_AllReduce_Sum_f32_RING_LL", start + 80 + made.lateBy,
                                         220 - made.lateBy + (made.host == "a" ? 0 : step), step + 1, 8));
        }
    }
    return fmt::format("{{\"host_name\": \"{}\", \"distributedInfo\": {{\"rank\": {}, \"world_size\": {}}}, {}",
                       made.host, made.rank, made.ranks, traceOf(events).substr(1));
}

TracePointer jobOfRanks(const MadeUpRank& first, const MadeUpRank& second) {
    return traceOf(openFiles(fileWith(textOfRank(first)), {fileWith(textOfRank(second))}));
}

QString refusalOfJob(const std::string& first, const Paths& others) {
    try {
        openFiles(first, others);
    } catch (const FileError& error) {
        return error.what();
    }
    return "opened";
}

std::string arrowEvents(int number, int fromStream, int from, int toStream, int to) {
    const auto end = [&](char phase, int stream, int time) {
        return fmt::format(
            "{{\"ph\":\"{}\",\"id\":{},\"pid\":0,\"tid\":{},\"ts\":{},\"cat\":\"ac2g\",\"name\":\"ac2g\"}}", phase,
            (1LL << 40) + number, stream, time);
    };
    return end('s', fromStream, from) + ',' + end('f', toStream, to);
}

std::string nodeEvent(const std::string& category, int node, int stream, int start, int duration) {
    return replacedIn(kernelEvent(fmt::format("k{}", node), start, duration, 1, stream,
                                  fmt::format(",\"graph id\":2,\"graph node id\":{},\"name\":\"layer{}\"", node, node)),
                      "\"kernel\"", '"' + category + '"');
}

} // namespace

class JobTest : public QObject {
    Q_OBJECT

    static double us(std::optional<Nanoseconds> time) { return time ? toMicroseconds(*time) : -1; }

private slots:
    void theRankThatComesLastIsTheStraggler() {
        const TracePointer trace = jobOfRanks({.rank = 1, .lateBy = 150}, {.rank = 0});
        QVERIFY(trace->warnings.empty());
        const JobTimes job = jobTimesOf(*trace);
        QCOMPARE(job.ranks.size(), 2U);
        QCOMPARE(us(job.ranks[0].compute), 400.0);
        QCOMPARE(us(job.ranks[0].communication), 880.0);
        QCOMPARE(us(job.ranks[0].exposed), 800.0);
        QCOMPARE(us(job.ranks[0].waited), 600.0);
        QCOMPARE(us(job.ranks[1].exposed), 200.0);
        QCOMPARE(job.straggler, std::optional(1U));
        const ReportTable table = collectiveTable(*trace, job, 10);
        QCOMPARE(table.rows.size(), 4U);
        QCOMPARE(table.rows[0].cells[1].text(), "graph 1 (rank 1)");
        QCOMPARE(table.rows[0].cells.back().number(), std::optional(150'000.0));
    }

    void aRankMayBeInQuotes() {
        const TracePointer trace = traceFrom(replacedIn(textOfRank({.rank = 1}), "\"rank\": 1", "\"rank\": \"1\""));
        QCOMPARE(trace->processes.at(0).rank.value().index, 1U);
    }

    void equalRanksHaveNoStraggler() {
        const JobTimes job = jobTimesOf(*jobOfRanks({}, {.rank = 1}));
        QCOMPARE(job.collectives.size(), 4U);
        QVERIFY(!job.straggler);
    }

    void anotherHostIsAlignedByTheEndsOfCollectives() {
        const JobTimes job = jobTimesOf(*jobOfRanks({}, {.rank = 1, .host = "b", .clockAhead = -3000, .lateBy = 150}));
        QCOMPARE(us(job.ranks[1].clockUncertainty), 2.0);
        QCOMPARE(job.collectives.size(), 4U);
        QCOMPARE(us(job.collectives[0].longestWait), 148.0);
        QCOMPARE(job.straggler, std::optional(1U));
    }

    void aClockThatCannotBeAlignedIsSaidToBeSo() {
        const TracePointer trace = jobOfRanks({}, {.rank = 1, .host = "b", .communicates = false});
        QVERIFY(trace->warnings.at(0).ends_with("its clock is not aligned."));
        QVERIFY(!jobTimesOf(*trace).ranks[1].clockUncertainty);
    }

    void aClockThatIsNotAlignedMakesNoStraggler() {
        const JobTimes job = jobTimesOf(*jobOfRanks({}, {.rank = 1, .host = "b", .clockAhead = 90, .firstStep = 1}));
        QCOMPARE(job.collectives.size(), 3U);
        QVERIFY(!job.straggler);
    }

    void aRankThatWasTracedLaterStillMatches() {
        const JobTimes job = jobTimesOf(*jobOfRanks({}, {.rank = 1, .lateBy = 50, .firstStep = 1}));
        QCOMPARE(job.collectives.size(), 3U);
        QCOMPARE(job.unmatched, 1U);
        QCOMPARE(us(job.ranks[0].waited), 150.0);
    }

    void aFolderOpensAndNamesWhatIsMissing() {
        const QTemporaryDir folder;
        const std::filesystem::path path = folder.path().toStdString();
        QVERIFY(refusalOfJob(path, {}).contains("no recording or trace"));
        std::ofstream(path / "a.json") << textOfRank({.rank = 2, .ranks = 3});
        std::ofstream(path / "b.json") << textOfRank({.rank = 0, .ranks = 3});
        std::ofstream(path / "config.json") << "[1]";
        std::ofstream(path / "log.txt") << "text";
        const TracePointer trace = traceOf(openFiles(path));
        QCOMPARE(trace->spans.size(), 16U);
        QCOMPARE(trace->warnings.size(), 2U);
        QVERIFY(trace->warnings[0].find("config.json") != std::string::npos);
        QVERIFY(trace->warnings[1].starts_with("Rank 1 of 3 is missing"));
    }

    void filesOfDifferentJobsAreRefused() {
        const std::string first = fileWith(textOfRank({}));
        const auto beside = [&](const MadeUpRank& other) { return refusalOfJob(first, {fileWith(textOfRank(other))}); };
        QVERIFY(beside({}).endsWith("different jobs: both are rank 0"));
        QVERIFY(beside({.rank = 1, .ranks = 4}).endsWith("different jobs: they have 4 and 2 ranks"));
        QVERIFY(beside({.rank = 1, .clockAhead = 900'000'000}).contains("different jobs: they ran"));
        QVERIFY(refusalOfJob(first, {resourcePath("examples/pdl-overlap.heddle").toStdString()}).contains("document"));
    }

    void aDumpAndItsTraceStillJoin() {
        const FileContents both = openFiles(corpusPath("traces/pdl.json.gz"), {corpusPath("dumps/pdl.verbose.dot")});
        QCOMPARE(traceOf(both)->source, TraceSource::DumpAndTrace);
    }

    void aDumpAndItsTraceAreReadOnceSoEitherMayBeAPipe() {
        std::array<int, 2> ends{};
        QCOMPARE(pipe(ends.data()), 0);
        const Descriptor reading(ends[0]);
        QVERIFY(Descriptor(ends[1]).write(corpusText("dumps/pdl.plain.dot")));
        const FileContents both = openFiles(corpusPath("traces/pdl.json.gz"), {fmt::format("/dev/fd/{}", ends[0])});
        QCOMPARE(traceOf(both)->source, TraceSource::DumpAndTrace);
    }

    void aReportIsPassedOverForItsGzippedExport() {
        const QTemporaryDir folder;
        const std::filesystem::path path = folder.path().toStdString();
        for (const char* name : {"a.nsys-rep", "a.sqlite.gz", "b.nsys-rep.gz", "b.sqlite", "c.nsys-rep"}) {
            std::ofstream(path / name) << "x";
        }
        QVERIFY(filesNamedBy(path, {}) == (Paths{path, path / "b.sqlite", path / "c.nsys-rep", path / "a.sqlite.gz"}));
    }

    void aFolderKeepsItsGraphNamesWithOrWithoutASlash() {
        const QTemporaryDir parent;
        const std::filesystem::path path = parent.filePath("job").toStdString();
        std::filesystem::create_directory(path);
        std::ofstream(path / "a.json") << textOfRank({});
        giveName(*traceOf(openFiles(path)), {0}, GraphName("decode"), path / "");
        QCOMPARE(traceOf(openFiles(path))->graphs.at(0).topology.graph().name.text, "decode");
    }

    void recordingsKeepAllThatTheyHold() {
        const std::string first = corpusPath("../workloads/server.hrec");
        const std::string second = corpusPath("../workloads/branches.hrec");
        const TracePointer alone = traceAt(second);
        const TracePointer job = traceOf(openFiles(first, {second}));
        QCOMPARE(job->spans.size(), traceAt(first)->spans.size() + alone->spans.size());
        const Ref<ObservedGraph> graph = busiestGraph(*alone);
        const Report own = reportOn(alone, graph);
        const Report merged = reportOn(job, {static_cast<std::uint32_t>(traceAt(first)->graphs.size() + graph.index)});
        QCOMPARE(merged.times.value().spread.median, own.times.value().spread.median);
        QCOMPARE(merged.analysis.criticalPath, own.analysis.criticalPath);
        QCOMPARE(merged.kernels.rows.at(0).name, own.kernels.rows.at(0).name);
        QCOMPARE(merged.memory.processes.back().captured.value, own.memory.processes.back().captured.value);
        for (const ObservedCapture& capture : job->observations->captures) {
            QCOMPARE((*job)[capture.thread].process.index, capture.process.index);
            QVERIFY(!capture.graph || (*job)[capture.graph].process == capture.process);
        }
    }

    void publicRanksGiveTheExpectedTimes() {
        const std::filesystem::path corpus = qEnvironmentVariable("HEDDLE_CORPUS").toStdString();
        if (corpus.empty()) {
            QSKIP("HEDDLE_CORPUS names no folder of other projects' files");
        }
        const QJsonObject all =
            QJsonDocument::fromJson(QByteArray::fromStdString(readFile(corpus / "expected-imports.json"))).object();
        const QJsonArray expected = all.value("public/dlrm_ranks").toObject().value("ranks").toArray();
        const JobTimes job = jobTimesOf(*traceOf(openFiles(corpus / "public/dlrm_ranks")));
        QCOMPARE(job.ranks.size(), 8U);
        for (const RankTimes& rank : job.ranks) {
            const QJsonObject row = expected.at(rank.rank).toObject();
            QCOMPARE(us(rank.compute), row.value("compute_us").toDouble());
            QCOMPARE(us(rank.communication), row.value("communication_us").toDouble());
            QCOMPARE(us(rank.exposed), row.value("exposed_communication_us").toDouble());
        }
    }

    void arrowsBecomeEdgesEvenWhereTimesCoincide() {
        const TracePointer trace = traceFrom(traceOf(
            {callEvent("cudaGraphLaunch", 0, 1), nodeEvent("kernel", 0, 7, 10, 10), nodeEvent("kernel", 1, 8, 15, 2),
             nodeEvent("graph_event_node", 2, 7, 20, 0), nodeEvent("graph_host_node", 3, 7, 20, 100),
             nodeEvent("kernel", 4, 7, 121, 5), arrowEvents(0, 7, 20, 7, 20), arrowEvents(1, 7, 20, 7, 20),
             arrowEvents(2, 7, 120, 7, 121), arrowEvents(3, 8, 17, 7, 121), arrowEvents(4, 9, 1, 7, 121)}));
        const ObservedGraph& graph = trace->graphs.at(0);
        std::string edges;
        for (const Edge& edge : graph.topology.graph().edges) {
            edges += fmt::format("{}>{} ", edge.from.value - 1, edge.to.value - 1);
        }
        QCOMPARE(edges, "0>2 2>3 1>4 3>4 ");
        QCOMPARE(graph.topology.node(2).kind(), Kind::EventRecord);
        QCOMPARE(graph.topology.node(3).kind(), Kind::Host);
        QCOMPARE(graph.nodes[4].notes.at(0).second, "layer4");
        QCOMPARE(us(reportOn(trace, {0}).kernels.gaps), 1.0);
    }
};

HEDDLE_TEST(JobTest)

} // namespace heddle::test

#include "JobTest.moc"
