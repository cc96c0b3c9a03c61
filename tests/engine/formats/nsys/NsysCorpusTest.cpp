#include "engine/analysis/report/Report.h"
#include "engine/layout/folding/Folding.h"
#include "tests/engine/formats/Files.h"

#include <QJsonDocument>
#include <QJsonObject>

namespace heddle::test {

class NsysCorpusTest : public QObject {
    Q_OBJECT

    static std::string pathOf(const QString& name) {
        return (qEnvironmentVariable("HEDDLE_CORPUS") + "/" + name).toStdString();
    }
    static Report busiestOf(const TracePointer& trace) { return reportOn(trace, busiestGraph(*trace)); }
    static double medianOf(const Report& report) { return toMicroseconds(report.times.value().spread.median); }

private slots:
    void initTestCase() {
        if (qEnvironmentVariableIsEmpty("HEDDLE_CORPUS")) {
            QSKIP("HEDDLE_CORPUS names no folder of exports");
        }
    }

    void everyExportGivesTheExpectedCounts_data() {
        QTest::addColumn<QJsonObject>("expected");
        QFile list(pathOf("expected-imports.json").c_str());
        QVERIFY2(list.open(QIODevice::ReadOnly), qPrintable(list.fileName()));
        const QJsonObject entries = QJsonDocument::fromJson(list.readAll()).object();
        for (const QString& name : entries.keys()) {
            if (!std::filesystem::is_directory(pathOf(name))) {
                QTest::newRow(qPrintable(name)) << entries[name].toObject();
            }
        }
    }
    void everyExportGivesTheExpectedCounts() {
        QFETCH(QJsonObject, expected);
        const Counts counts = countsOf(openFile(pathOf(QTest::currentDataTag())));
        const QJsonObject actual{{"kernels", qint64(counts.kernels)},
                                 {"memcpys", qint64(counts.memcpys)},
                                 {"memsets", qint64(counts.memsets)},
                                 {"launches", qint64(counts.launches)},
                                 {"kernel_time_us", static_cast<double>(counts.kernelTime.count()) / 1000}};
        QCOMPARE(actual, expected);
        QVERIFY(counts.source == "nsys" && counts.warnings.empty());
    }

    void theEncoderFoldsAndTimesAsItsRecordingDoes() {
        const TracePointer recorded = traceAt(corpusPath("../programs/encoder.hrec"));
        const TracePointer exported = traceAt(pathOf("nsys/encoder.sqlite.gz"));
        QCOMPARE(exported->graphs.size(), 1U);
        const ObservedGraph& ours = exported->graphs[0];
        const ObservedGraph& theirs = (*recorded)[busiestGraph(*recorded)];
        QCOMPARE(ours.topology.size(), theirs.topology.size());
        for (NodeIndex node = 0; node < ours.topology.size(); ++node) {
            QCOMPARE(ours.topology.node(node).kind(), theirs.topology.node(node).kind());
            if (ours.topology.node(node).kind() == Kind::Kernel) {
                QCOMPARE((*exported)[ours.nodes[node].name].brief, (*recorded)[theirs.nodes[node].name].brief);
            }
        }
        QCOMPARE(fold(ours).cardsOf().size(), fold(theirs).cardsOf().size());
        // They are two runs of the program.
        const double expected = medianOf(busiestOf(recorded));
        QVERIFY(std::abs(medianOf(busiestOf(exported)) / expected - 1) < 0.1);
        QVERIFY(std::abs(medianOf(busiestOf(traceAt(pathOf("nsys/encoder-graph-level.sqlite.gz")))) / expected - 1) <
                0.1);
    }

    void theEncoderJoinsItsDumpWhereTheirKernelsAgree() {
        const Report report =
            busiestOf(openTogether(pathOf("nsys/encoder.sqlite.gz"), corpusPath("dumps/encoder.verbose.dot")));
        // In the dump's run, cuBLAS chose other kernels for two gemms of each of the 12 layers.
        QCOMPARE(report.spans.matched, 100U * (120 - 24));
        QCOMPARE(report.spans.unmatched, 100U * 24);
        QVERIFY(report.knowsEdges());
    }

    void everySpanOfThePdlExportFindsItsNode() {
        const Report report =
            busiestOf(openTogether(pathOf("nsys/pdl.sqlite.gz"), corpusPath("dumps/pdl.verbose.dot")));
        QCOMPARE(report.spans.matched, 10 * report.run->topology.size());
        QCOMPARE(report.spans.unmatched, 0U);
    }

    void theServersGraphsAreNamedByTheirRanges() {
        const TracePointer trace = traceAt(pathOf("nsys/server.sqlite.gz"));
        QCOMPARE(trace->processes.size(), 2U);
        QCOMPARE(trace->processes[1].devices.at(0).name, "NVIDIA H200");
        QCOMPARE(trace->graphs.size(), 48U);
        for (const ObservedGraph& graph : trace->graphs) {
            QVERIFY(graph.topology.graph().name.text.starts_with("batch "));
        }
    }
};

HEDDLE_TEST(NsysCorpusTest)

} // namespace heddle::test

#include "NsysCorpusTest.moc"
