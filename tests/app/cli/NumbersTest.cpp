#include "tests/app/cli/Program.h"

#include <QRegularExpression>

using namespace heddle::test;

namespace {

/// The recordings there are of real programs on an H200. Other programs used the GPU during those named "shared-gpu".
Outcome onNumbers(const QString& arguments) {
    return runIn(resourcePath("../tests/data/numbers"), arguments);
}

QJsonObject reportOn(const QString& arguments) {
    return onNumbers("report --json " + arguments).json();
}

double idleIn(const QJsonObject& report, const QString& cause) {
    return rowWith(report["idle"]["causes"], "host", cause).value("total_us").toDouble();
}

bool liesIn(const QJsonValue& value, double low, double high) {
    if (value.isDouble() && value.toDouble() >= low && value.toDouble() <= high) {
        return true;
    }
    qWarning() << value << "is not within" << low << "to" << high;
    return false;
}

} // namespace

class NumbersTest : public QObject {
    Q_OBJECT

private slots:
    void aCopyThatOutlastsItsStreamIsLeftOutAndCounted() {
        const QJsonObject report = reportOn("callables.hrec");
        QVERIFY(liesIn(rowWith(report["kernel_totals"], "name", "Memcpy DtoD").value("reported_us"), 50, 2500));
        QVERIFY(report["warnings"][0].toString().contains("impossible times or unknown work: 1 span"));
    }

    /// Bare, the launch call takes 43 µs and the step 2.5 ms.
    void theProfilersTimeIsNotThePrograms() {
        const QJsonObject report = reportOn("decode.hrec");
        QVERIFY(liesIn(rowWith(report["idle"]["causes"], "host", "cuGraphLaunch").value("median_us"), 30, 60));
        QVERIFY(liesIn(idleIn(report, "profiler: CUPTI in the launch call"), 320e3, 357e3));
        QVERIFY(liesIn(report["steps"]["median_us"], 5100, 5500));
        QVERIFY(liesIn(report["steps"]["median_without_profiler_us"], 2400, 2650));
        QVERIFY(liesIn(report["steps"]["waiting_us"], 1500, 2400));
        QVERIFY(!onNumbers("check --json decode.hrec").rules().contains("host-bound"));
    }

    /// The captures last 130 ms in all, and the recorder's reading of graphs 204 ms.
    void anIdlePeriodIsDividedAmongWhatOverlapsIt() {
        const QJsonObject report = reportOn("recapture-each-step.hrec");
        QVERIFY(liesIn(idleIn(report, "capture"), 120e3, 131e3));
        QVERIFY(liesIn(idleIn(report, "Heddle: reading a graph"), 195e3, 205e3));
    }

    void aSharedGpuGivesTheTimesOfAQuietOne() {
        const QJsonObject quiet = reportOn("decode.hrec");
        for (const QString file : {"decode-shared-gpu.hrec", "decode-expandable-shared-gpu.hrec"}) {
            const QJsonObject shared = reportOn(file);
            for (int graph = 0; graph < 3; ++graph) {
                const double truth = quiet["graphs"][graph]["median_us"].toDouble();
                QVERIFY(liesIn(shared["graphs"][graph]["median_us"], truth * 0.99, truth * 1.03));
                QVERIFY(liesIn(shared["graphs"][graph]["min_us"], truth * 0.99, truth * 1.01));
                QVERIFY(liesIn(shared["graphs"][graph]["interrupted_launches"], 20, 39));
                QCOMPARE(quiet["graphs"][graph]["interrupted_launches"].toInt(-1), 0);
            }
        }
    }

    void gapsThatASlowHostLeavesAreNoInterruption() {
        QCOMPARE(reportOn("callables.hrec").value("graphs")[0]["interrupted_launches"].toInt(-1), 0);
    }

    void whatAnExecutableGraphTookOnASharedGpuIsUnknown() {
        for (const QString file : {"decode-shared-gpu.hrec", "decode-expandable-shared-gpu.hrec"}) {
            const QJsonObject report = reportOn(file);
            QVERIFY(report["graphs"][0]["instantiation_bytes"].isNull());
            QVERIFY(report["memory"]["processes"][0]["executable_bytes"].isNull());
            QVERIFY(report["memory"]["devices"][0]["executable_bytes"].isNull());
            QVERIFY(onNumbers("report " + file).out.contains(QRegularExpression("2.2 GiB +no +3")));
        }
    }

    void aRangeThatNeverEndsNamesNoGraph() { QCOMPARE(reportOn("nccl.hrec").value("graph").toString(), "graph 1"); }

    void graphsPairByContent() {
        const QString pair = "pool-ascending.hrec --compare pool-ascending-fixed.hrec --max-slowdown 5";
        QVERIFY(liesIn(reportOn(pair).value("comparison")["launch"]["percent"], -1, 1));
        QCOMPARE(onNumbers("report " + pair).status, 0);
        const QJsonValue unrelated = reportOn("decode.hrec --compare nccl.hrec").value("comparison");
        QCOMPARE(unrelated["related"], QJsonValue(false));
        QVERIFY(unrelated["launch"].isNull());
    }

    void aSlowerStepFailsThoughItsGraphIsNoSlower() {
        const QString slower = "report --json recapture-each-step.hrec --compare recapture-each-step-fixed.hrec";
        const Outcome outcome = onNumbers(slower + " --max-slowdown 50");
        const QJsonValue comparison = outcome.json().value("comparison");
        QCOMPARE(outcome.status, 1);
        QVERIFY(liesIn(comparison["step"]["percent"], 150, 250));
        QVERIFY(liesIn(comparison["launch"]["percent"], -2, 2));
        QCOMPARE(onNumbers(slower + " --max-slowdown 300").status, 0);
        QCOMPARE(onNumbers("report recapture-each-step-fixed.hrec --compare recapture-each-step.hrec --max-slowdown 0")
                     .status,
                 0);
    }

    void aStepHasItsEagerWorkAndWaits() {
        const QJsonValue steps = reportOn("generate-shared-gpu.hrec").value("steps");
        QCOMPARE(steps["eager_kernels"].toInt(), 49);
        QCOMPARE(steps["copies"].toInt(), 14);
        QCOMPARE(steps["waits"].toInt(), 1);
        QVERIFY(liesIn(steps["gpu_busy_us"], 375, 500));
        QCOMPARE(reportOn("callables.hrec").value("steps")["graph_launches"].toInt(), 2);
    }

    void twoGraphsOfOneFileAreSummedByKernel() {
        QProcess process;
        process.start(programPath("heddle"), {"report", "--json", resourcePath("../tests/data/numbers/decode.hrec"),
                                              "--compare-definition", "graph 3", "--max-slowdown", "20"});
        QVERIFY(process.waitForFinished(120'000));
        QCOMPARE(process.exitCode(), 1);
        const QJsonValue top = QJsonDocument::fromJson(process.readAllStandardOutput())["comparison"]["by_work"][0];
        QCOMPARE(top["after_name"].toString(), "copy");
        QCOMPARE(top["nodes"].toInt(), 67);
    }

    /// They are 46% of a chain, so half of that goes.
    void whatIfTakesAKernelsName() {
        const QJsonValue answer = reportOn("decode.hrec --what-if elementwise_kernel=2").value("what_if");
        QVERIFY(liesIn(answer["estimated_us"].toDouble() / answer["measured_us"].toDouble(), 0.76, 0.78));
    }

    void limitsGiveTheStatus_data() {
        QTest::addColumn<int>("status");
        for (const auto& [arguments, status] : std::initializer_list<std::pair<const char*, int>>{
                 {"nccl.hrec --budget nodes=3 --budget launch_us=7 --budget step_us=20 --budget captures=1", 0},
                 {"nccl.hrec --budget nodes=2", 1},
                 {"nccl.hrec --budget launch_us=6", 1},
                 {"nccl.hrec --budget step_us=10", 1},
                 {"shape-storm.hrec --budget captures=40", 1},
                 {"pool-ascending.hrec --budget pool_bytes=1e9", 1},
                 {"pool-ascending-fixed.hrec --budget pool_bytes=1e9", 0},
                 {"nccl.hrec --budget speed=1", 2},
                 {"nccl.hrec --budget nodes=nan", 2},
                 {"nccl.hrec --budget nodes", 2},
                 {"../corpus/dumps/pdl.plain.dot --budget step_us=1", 2},
                 {"nccl.hrec --max-slowdown 5", 2},
                 {"nccl.hrec --compare nccl.hrec --max-slowdown -5", 2}}) {
            QTest::newRow(arguments) << status;
        }
    }
    void limitsGiveTheStatus() {
        QFETCH(int, status);
        const Outcome outcome = onNumbers(QString("report ") + QTest::currentDataTag());
        QVERIFY2(outcome.status == status, outcome.transcript());
        QCOMPARE(outcome.out.contains("Over the limit"), status == 1);
    }

    void aCostlyHabitHasItsFinding_data() {
        QTest::addColumn<QString>("rule");
        QTest::addColumn<QString>("severity");
        QTest::addColumn<QString>("pattern");
        QTest::newRow("recapture-each-step")
            << "graph-churn" << "warning" << "^200 captures, 1 instantiation and 199 graph updates serve 200.*: n6";
        QTest::newRow("shape-storm") << "graph-churn" << "warning" << "^41 captures.*40 graphs.*launch size.*Pad";
        QTest::newRow("pool-ascending") << "pool-growth" << "warning" << "^12 captures.*384 MiB.*save about 2.1 GiB";
        QTest::newRow("generate-shared-gpu") << "host-bound" << "note" << "63 launches outside graphs";
        QTest::newRow("decode") << "tiny-kernels" << "note" << "Fuse";
    }
    void aCostlyHabitHasItsFinding() {
        QFETCH(QString, rule);
        QFETCH(QString, severity);
        QFETCH(QString, pattern);
        const Outcome outcome = onNumbers(QString("check --json %1.hrec").arg(QTest::currentDataTag()));
        const QJsonObject finding = rowWith(outcome.json().value("findings"), "rule", rule);
        const QString text = finding["message"].toString() + finding["reason"].toString();
        QVERIFY2(finding["severity"] == severity && text.contains(QRegularExpression(pattern)), outcome.transcript());
    }

    void correctProgramsGetNoWarning() {
        for (const QString name : {"recapture-each-step-fixed", "shape-storm-fixed", "pool-ascending-fixed", "decode",
                                   "decode-expandable-shared-gpu", "callables", "generate-shared-gpu", "nccl"}) {
            const Outcome outcome = onNumbers("check --json " + name + ".hrec");
            QVERIFY2(outcome.status == 0 && !outcome.out.contains("\"warning\"") &&
                         !outcome.rules().contains("graph-churn") && !outcome.rules().contains("pool-growth"),
                     outcome.transcript());
        }
    }
};

HEDDLE_TEST(NumbersTest)
#include "NumbersTest.moc"
