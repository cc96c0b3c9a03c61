#include "engine/formats/hrec/RecordingFile.h"
#include "engine/trace/Trace.h"
#include "tests/app/cli/Program.h"
#include "tests/ui/model/Files.h"

#include <QCryptographicHash>
#include <QTemporaryDir>

namespace heddle::test {

/// The files in tests/data/format-1 stand for what users have saved. When one stops opening, mend the reader.
class FormatTest : public QObject {
    Q_OBJECT

private slots:
    void theFixturesAreAsTheyWereFirstWritten() {
        for (const auto& [name, hash] : {std::pair{"every-kind.heddle", "3cab48cad2ae806d"},
                                         {"streams-and-facts.heddle", "11ab9d1e7c9dfb01"},
                                         {"run.hrec", "47c913a29e441dc1"},
                                         {"program.hrec", "af73b1137668f58d"}}) {
            const auto bytes = QByteArray::fromStdString(bytesIn(QString(HEDDLE_FORMAT_ONE) + name));
            QCOMPARE(QCryptographicHash::hash(bytes, QCryptographicHash::Sha256).toHex().left(16), hash);
        }
    }

    void documentsOfFormatOneOpen() {
        const auto kinds = std::get<Document>(openFile(HEDDLE_FORMAT_ONE "every-kind.heddle"));
        QCOMPARE(kinds.graphs.size(), 4U);
        QCOMPARE(kinds.buffers.size(), 16U);
        QCOMPARE(kinds.find(BufferName("out"))->count, 1024U);
        const Graph& graph = kinds.graphs.front();
        std::set<Kind> seen;
        for (const auto& node : graph.nodes) {
            seen.insert(node->kind());
        }
        QCOMPARE(seen.size(), 11U);
        QCOMPARE(graph.find(EdgeEnds{graph.find(NodeName("a b"))->id, graph.find(NodeName("a-b"))->id})->type,
                 EdgeType::Programmatic);

        const auto streams = std::get<Document>(openFile(HEDDLE_FORMAT_ONE "streams-and-facts.heddle"));
        QCOMPARE(streams.streamPrograms.at(0).steps.size(), 9U);
        QCOMPARE(streams.currentFacts()->find(FunctionName("multiply"))->parameters.size(), 3U);
    }

    /// Its kernels were written to trigger after 20 µs, and to do 30 µs of work before they wait.
    void aRecordingOfARunOfFormatOneOpens() {
        const Outcome outcome = runIn(HEDDLE_FORMAT_ONE, "report run.hrec --json");
        QVERIFY2(outcome.status == 0 && outcome.err.isEmpty(), outcome.transcript());
        const QJsonObject overlap = outcome.json()["overlaps"][0].toObject();
        QCOMPARE(overlap["to"], "consume");
        QVERIFY(std::abs(overlap["trigger_us"].toDouble() - 20) < 3 &&
                std::abs(overlap["work_us"].toDouble() - 30) < 3);
        QCOMPARE(outcome.json()["unmatched_spans"], 0);
        QVERIFY(outcome.json()["baseline"].isObject());
    }

    /// tests/engine/gpu/recorder/workloads/features.cu launches its graph four times.
    void aRecordingOfAProgramOfFormatOneOpens() {
        WindowDriver driver;
        openAndSettle(driver, HEDDLE_FORMAT_ONE "program.hrec");
        const TracePointer& trace = driver.session().trace.get();
        QVERIFY(trace && trace->warnings.empty());
        QCOMPARE(trace->launches.size(), 4U);
        QCOMPARE(driver.session().trace.analysis()->unmatchedSpans, 0U);
    }

    void aNewerFileIsRefusedByVersionAndNoneOfItIsShown_data() {
        QTest::addColumn<QByteArray>("bytes");
        const auto newer = [](const char* name) {
            QByteArray bytes = QByteArray::fromStdString(bytesIn(QString(HEDDLE_FORMAT_ONE) + name));
            bytes[static_cast<qsizetype>(writeRecording({}).size()) - 1] = 2;
            return bytes;
        };
        QTest::addRow("document") << QByteArray::fromStdString(bytesIn(HEDDLE_FORMAT_ONE "every-kind.heddle"))
                                         .replace("\"heddle\": 1", "\"heddle\": 2");
        QTest::addRow("version last") << QByteArray(R"({"nodes": [{"id": "a", "kind": "warp"}], "heddle": 2})");
        QTest::addRow("run") << newer("run.hrec");
        QTest::addRow("program") << newer("program.hrec");

        const RunPointer first = latestRun(readRecording(bytesIn(HEDDLE_FORMAT_ONE "run.hrec"), "run"));
        const auto last = std::make_shared<Run>(*first);
        last->started.document = R"({"heddle": 2})";
        QTest::addRow("document in a later run") << QByteArray::fromStdString(writeRecording(last, first));
    }

    void aNewerFileIsRefusedByVersionAndNoneOfItIsShown() {
        QFETCH(QByteArray, bytes);
        const QTemporaryDir folder;
        overwrite(folder.filePath("newer"), bytes.toStdString());
        const Outcome outcome = runIn(folder.path(), "info newer");
        QVERIFY2(outcome.status == 2 && outcome.out.isEmpty() && outcome.err.contains("format version 2"),
                 outcome.transcript());
        ui::Session session;
        session.reset(chainSample());
        QString problem;
        connect(&session.messages, &ui::Messages::problem, this, [&](const QString& message) { problem = message; });
        session.files.open(folder.filePath("newer"));
        QTRY_VERIFY(problem.contains("format version 2"));
        QVERIFY(session.document.graph().nodes.size() == 5 && session.files.path().empty() && !session.trace.run());
    }
};

HEDDLE_TEST(FormatTest)

} // namespace heddle::test

#include "FormatTest.moc"
