#include "engine/formats/SpanExport.h"
#include "engine/base/Error.h"
#include "engine/formats/codegen/Export.h"
#include "tests/engine/formats/Files.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

#include <cmath>

namespace heddle::test {

class SpanExportTest : public QObject {
    Q_OBJECT

    static TracePointer joined(const std::string& name) {
        return openTogether(corpusPath("dumps/" + name + ".verbose.dot"), corpusPath("traces/" + name + ".json.gz"));
    }

    static FileContents designed() { return openFile(resourcePath("examples/pdl-overlap.hrec").toStdString()); }

    static std::string textOf(decltype(exportCsv) exporter, const FileContents& contents) {
        std::string text;
        exporter(*traceOf(contents), [&](std::string_view piece) { text += piece; });
        return text;
    }

    static QStringList rowsOf(const FileContents& contents) {
        return QString::fromStdString(textOf(exportCsv, contents)).split("\r\n", Qt::SkipEmptyParts);
    }

    /// The arrows between spans on the GPU; -1 if two spans of a track overlap, and -2 if an arrow ends on no span.
    static int arrowsIn(const FileContents& contents) {
        const QJsonArray events =
            QJsonDocument::fromJson(QByteArray::fromStdString(textOf(exportTrace, contents)))["traceEvents"].toArray();
        std::map<int, std::map<qint64, qint64>> tracks;
        int arrows = 0;
        for (const QJsonValue event : events) {
            const qint64 start = std::llround(event["ts"].toDouble() * 1000);
            auto& track = tracks[event["tid"].toInt()];
            if (event["ph"] == "X" && event["args"].toObject().contains("device")) {
                if (!track.empty() && track.rbegin()->second > start) {
                    return -1;
                }
                track[start] = start + std::llround(event["dur"].toDouble() * 1000);
            } else if (event["cat"] == "dependency" && event["name"] != "launch") {
                if (!track.contains(start)) {
                    return -2;
                }
                arrows += event["ph"] == "f" ? 1 : 0;
            }
        }
        return arrows;
    }

private slots:
    void noExportIsHeldWhole() {
        for (const auto exporter : {exportTrace, exportCsv}) {
            std::size_t longest = 0;
            std::size_t total = 0;
            exporter(*joined("pdl"), [&](std::string_view piece) {
                longest = std::max(longest, piece.size());
                total += piece.size();
            });
            QVERIFY(longest > 0 && longest < total / 10);
        }
    }

    void eachEdgeIsAnArrowAndNoTrackOverlaps() {
        QCOMPARE(arrowsIn(joined("branches")), 3 * 44);
        QCOMPARE(arrowsIn(joined("pdl")), 3 * 7);
        QCOMPARE(arrowsIn(traceAt(corpusPath("traces/pdl.json.gz"))), 0);
        QVERIFY(arrowsIn(designed()) > 0);
    }

    void anExportedTraceReadsBack() {
        for (const FileContents& contents : {FileContents(joined("encoder")), designed()}) {
            const Counts before = countsOf(contents);
            const Counts after = countsOf(traceFrom(textOf(exportTrace, contents)));
            QVERIFY(after.kernels == before.kernels && after.memsets == before.memsets &&
                    after.launches == before.launches);
            QCOMPARE(after.kernelTime.count(), before.kernelTime.count());
            QVERIFY(after.warnings.empty());
        }
    }

    void aTableHasARowForEachSpanOrNode() {
        const QStringList spans = rowsOf(joined("pdl"));
        QCOMPARE(spans.size(), 1 + 24);
        double total = 0;
        for (const QString& row : spans.mid(1)) {
            QCOMPARE(row.count(','), spans[0].count(','));
            total += row.section(',', 1, 1).toDouble();
        }
        QCOMPARE(total, 1665.465);
        QCOMPARE(rowsOf(traceAt(corpusPath("dumps/all-kinds.plain.dot"))).value(7),
                 "graph 4,n6,,n4 n5,empty,,,,,,,,,,,");
        QVERIFY(rowsOf(designed()).value(1).startsWith(','));
    }

    void namesStayText() {
        const TracePointer trace =
            traceFrom(traceOf({kernelEvent("=SUM(1,\\\"2\\\")", 0, 1, 1), kernelEvent("@x", 1, 1, 2)}));
        QVERIFY(rowsOf(trace).value(1).endsWith(",\"'=SUM(1,\"\"2\"\")\",,,,"));
        QVERIFY(!rowsOf(trace).join(',').contains(",=") && !rowsOf(trace).join(',').contains(",@"));
        QCOMPARE(traceFrom(textOf(exportTrace, trace))->names.at(0).whole, "=SUM(1,\"2\")");
    }

    void dotShowsOnlyWhatIsKnown() {
        const QString plain = exportDot(traceAt(corpusPath("dumps/pitched.plain.dot")), {0}).c_str();
        QVERIFY(plain.contains("Memcpy DtoD, 16 KiB") && !plain.contains("<<<"));
        QCOMPARE(QString(exportDot(joined("pdl"), {0}).c_str()).count("overlap"), 7);
    }

    void filesWithoutTimesAreRefused() {
        QVERIFY_THROWS_EXCEPTION(Error, textOf(exportTrace, traceAt(corpusPath("dumps/pdl.plain.dot"))));
        QVERIFY_THROWS_EXCEPTION(Error, textOf(exportCsv, share({})));
    }
};

HEDDLE_TEST(SpanExportTest)

} // namespace heddle::test

#include "SpanExportTest.moc"
