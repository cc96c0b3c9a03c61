#include "tests/app/cli/Program.h"

#include <QDir>

using namespace heddle::test;

namespace {

/// The recordings are of the programs in tests/engine/gpu/recorder/workloads, on an H200.
Outcome inTestData(const QString& arguments) {
    return runIn(resourcePath("../tests/data"), arguments);
}

const char* const llama = "../../resources/examples/llama-decode.hrec";

/// "mistakes.py:60", for the one line of that workload that has this text.
QString lineWith(const QString& file, const QString& text) {
    QFile source(resourcePath("../tests/engine/gpu/recorder/workloads/" + file));
    source.open(QIODevice::ReadOnly);
    const QString whole = source.readAll();
    return whole.count(text) == 1 ? QString("%1:%2").arg(file).arg(whole.left(whole.indexOf(text)).count('\n') + 1)
                                  : "no one line";
}

} // namespace

class MistakesTest : public QObject {
    Q_OBJECT

private slots:
    void eachMistakeIsNamedWithItsLines_data() {
        QTest::addColumn<QString>("rule");
        QTest::addColumn<QStringList>("parts");
        const auto python = [](const char* text) { return lineWith("mistakes.py", text); };
        const auto cuda = [](const char* text) { return lineWith("mistakes.cu", text); };
        QTest::newRow("weights-rebound") << "stale-pointer"
                                         << QStringList{python("(x @ layer"), python("= trained.t().contiguous()"),
                                                        python("layer = {"), "In launch 4", "4 MiB"};
        QTest::newRow("pool-alias") << "pool-overwrite"
                                    << QStringList{python("out=first_out"), python("torch.empty(count")};
        QTest::newRow("side-stream-reuse")
            << "race"
            << QStringList{python("torch.add(part"), python("following = x *"), python("del part"), "record_stream"};
        QTest::newRow("pinned-overwrite")
            << "host-buffer-race" << QStringList{cuda("cudaMemcpyAsync(token, staging"), "yet to read"};
        QTest::newRow("sync-in-capture") << "capture-invalidated" << QStringList{python("scaled[used]")};
        QTest::newRow("unjoined-stream") << "capture-invalidated" << QStringList{"mistakes.cu:", "not joined back"};
        QTest::newRow("alloc-in-conditional") << "instantiate-failed" << QStringList{"mistakes.cu:", "body 1"};
        QTest::newRow("recapture-each-step") << "graph-churn" << QStringList{"mistakes.cu:"};
        QTest::newRow("shape-storm") << "graph-churn" << QStringList{python("compiled(batch)")};
        QTest::newRow("pool-ascending") << "pool-growth" << QStringList{python("with torch.cuda.graph(")};
    }
    void eachMistakeIsNamedWithItsLines() {
        QFETCH(QString, rule);
        QFETCH(QStringList, parts);
        const Outcome outcome = inTestData(QString("check --json mistakes/%1.hrec").arg(QTest::currentDataTag()));
        const QJsonObject first = outcome.json().value("findings")[0].toObject();
        QVERIFY2(first["rule"] == rule && first["severity"] != "note" && first["line"].toInt() > 0,
                 outcome.transcript());
        for (const QString& part : parts) {
            QVERIFY2((first["message"].toString() + first["reason"].toString()).contains(part),
                     qPrintable(part + outcome.transcript()));
        }
    }

    void correctProgramsRaiseNoAlarm() {
        QStringList files{llama};
        for (const auto& [folder, pattern] : {std::pair("mistakes", "*-fixed.hrec"), std::pair("programs", "*.hrec")}) {
            for (const QString& name : QDir(resourcePath("../tests/data/") + folder).entryList({pattern})) {
                files << QString("%1/%2").arg(folder, name);
            }
        }
        QVERIFY(files.size() > 15);
        for (const QString& file : std::as_const(files)) {
            const Outcome outcome = inTestData("check --json " + file);
            QVERIFY2(outcome.status == 0 && !outcome.out.contains("\"warning\"") && outcome.err.isEmpty(),
                     qPrintable(file + outcome.transcript()));
        }
    }

    /// The model has 33 norms of 8 operators, and in each of 16 layers two rotations of 5 and two repeats.
    void aLlamaStepIsCountedByFunction_data() {
        QTest::addColumn<QString>("file");
        QTest::newRow("plain segments") << llama;
        QTest::newRow("expandable segments") << "programs/decode-expandable.hrec";
    }
    void aLlamaStepIsCountedByFunction() {
        QFETCH(QString, file);
        const QJsonObject report = inTestData("report --json " + file).json();
        const auto function = [&](const char* name) { return rowWith(report["sources"], "function", name); };
        QCOMPARE(function("LlamaRMSNorm.forward").value("nodes").toInt(), 264);
        QCOMPARE(function("repeat_kv").value("nodes").toInt(), 32);
        QCOMPARE(function("apply_rotary_pos_emb").value("nodes_with_callees").toInt(), 160);
        QCOMPARE(function("rotate_half").value("nodes").toInt(), 64);
        const QJsonValue source = rowWith(report["node_times"], "id", "n12").value("source");
        QCOMPARE(source["file"].toString(), "transformers/models/llama/modeling_llama.py");
        QCOMPARE(source["line"].toInt(), 65);
        QCOMPARE(source["operator"].toString(), "aten::pow");

        int nodes = 0;
        for (const auto row : report["sources"].toArray()) {
            nodes += row.toObject().value("nodes").toInt();
        }
        QCOMPARE(nodes, 757);
        const QJsonValue pool = report["private_pool"];
        double alive = 0;
        for (const auto row : pool["alive_at_peak"].toArray()) {
            alive += row.toObject().value("bytes").toDouble();
        }
        QVERIFY(alive > 0 && alive == pool["peak_bytes"].toDouble() && alive <= pool["reserved_bytes"].toDouble());
    }

    void backwardAndCompiledNodesLeadToTheirOrigins() {
        QVERIFY(!rowWith(inTestData("report --json programs/callables.hrec").json().value("sources"), "function",
                         "ConvolutionBackward0")
                     .isEmpty());
        const QJsonValue first = inTestData("report --json programs/generate.hrec").json().value("node_times")[0];
        QVERIFY(first["source"]["operator"].toString().startsWith("aten.embedding"));
    }

    void exportsCarryTheSource() {
        QVERIFY(inTestData("export mistakes/side-stream-reuse.hrec --to csv -o -")
                    .out.contains(',' + lineWith("mistakes.py", "following = x *").replace(':', ',') +
                                  ",side_stream_reuse.<locals>.step,aten::mul\r\n"));
        QVERIFY(inTestData("export mistakes/side-stream-reuse.hrec --to trace -o -")
                    .out.contains("\"source file\":\"mistakes.py\""));
    }

    void twoRecordingsCompareBySource() {
        const QJsonValue rows = inTestData(QString("report --json programs/decode-expandable.hrec --compare ") + llama)
                                    .json()
                                    .value("comparison")["by_work"];
        QCOMPARE(rowWith(rows, "after_name", "LlamaRMSNorm · Mul").value("nodes").toInt(), 66);
        QCOMPARE(rowWith(rows, "after_name", "LlamaRMSNorm · Mul").value("before_name").toString(),
                 "LlamaRMSNorm · Mul");
    }
};

HEDDLE_TEST(MistakesTest)
#include "MistakesTest.moc"
