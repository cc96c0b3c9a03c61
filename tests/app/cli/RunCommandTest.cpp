#include "tests/app/cli/LinkedProject.h"
#include "tests/app/cli/Program.h"
#include "tests/app/cli/SampleDocument.h"
#include "tests/engine/gpu/RequireGpu.h"

namespace heddle::test {

/// `heddle run`, on a GPU.
class RunCommandTest : public QObject {
    Q_OBJECT

    Outcome heddle(const QString& arguments) const { return runIn(m_project->path({}), arguments); }

    static QJsonObject lastBuffer(const Outcome& run) {
        const QJsonArray buffers = run.json()["buffers"].toArray();
        return buffers.at(buffers.size() - 1).toObject();
    }

    std::optional<LinkedProject> m_project;

private slots:
    void initTestCase() {
        m_project.emplace();
        m_project->write("sample.heddle", sampleDocument);
        const Outcome probe = heddle("run sample.heddle --launches 1");
        HEDDLE_NEEDS_GPU(probe.status == 3 ? probe.err : QString());
    }

    void init() { m_project.emplace(); }

    void aRunAgainstABaselineIsReportedAndRecorded() {
        m_project->write("sample.heddle", sampleDocument);
        m_project->write("eight.heddle", QByteArray(sampleDocument).replace("\"value\": 0", "\"value\": 8"));
        const Outcome run = heddle("run eight.heddle --baseline sample.heddle --launches 5 -o run.hrec --json");
        QVERIFY2(run.status == 0, run.transcript());
        QVERIFY(lastBuffer(run)["id"] == "result" && lastBuffer(run)["changed"].toBool());
        QCOMPARE(lastBuffer(run)["mean"].toDouble(), 8 * 2 * 0.5);
        QCOMPARE(run.json()["update"].toObject()["route"], "node");
        QCOMPARE(run.json()["total"].toObject()["launches"], 5);
        QCOMPARE(heddle("report run.hrec --json").out, run.out);
    }

    void savedBuffersAreWholeAndFollowSet() {
        const Outcome run = heddle("run scale.heddle --set N=131072 --save y=y.npy --save-all all --launches 2");
        QVERIFY2(run.status == 0, run.transcript());
        QVERIFY(m_project->read("all/x.bin") == rampBytes(131072, 1, 0));
        QVERIFY(m_project->read("all/y.bin") == rampBytes(131072, 2, 1));
        const QByteArray npy = m_project->read("y.npy");
        QVERIFY(npy.mid(1, 5) == "NUMPY" && npy.left(128).contains("(4096, 32)"));
        QVERIFY(npy.endsWith(rampBytes(131072, 2, 1)));
    }

    void aStreamProgramUsesTheLinkedFiles() {
        for (const QString mode : {"", "--plain"}) {
            QFile::remove(m_project->path("y.bin"));
            const Outcome run = heddle("run scale.heddle --streams calls --save y=y.bin --launches 2 " + mode);
            QVERIFY2(run.status == 0, run.transcript());
            QVERIFY(m_project->read("y.bin") == rampBytes(1024, 2, 1));
        }
    }

    void whatAKernelPrintsIsInTheReportOnce() {
        m_project->replace("include/gain.cuh", "ANNOUNCE(i)", "ANNOUNCE(i) if (i == 7) printf(\"thread %d\\n\", i)");
        const Outcome run = heddle("run scale.heddle --launches 3");
        QVERIFY2(run.status == 0 && run.out.count("thread 7") == 1, run.transcript());
    }

    void aMatchingReferenceIsFine() {
        m_project->addReference();
        const Outcome run = heddle("run scale.heddle --launches 2");
        QVERIFY2(run.status == 0 && run.out.contains("agrees with expected.bin"), run.transcript());
    }

    void aMismatchExitsWith1AndNamesTheElement() {
        m_project->addReference(70);
        const Outcome run = heddle("run scale.heddle --launches 2 --json");
        QVERIFY2(run.status == 1 && run.err.contains("y differs from its reference"), run.transcript());
        const QJsonObject check = lastBuffer(run)["reference"].toObject();
        QCOMPARE(check["mismatches"], 1);
        QCOMPARE(check["worst_index"], 70);
        QCOMPARE(check["actual"].toDouble(), 141);
        QCOMPARE(check["expected"].toDouble(), 241);
    }

    void aSweepKeepsItsExecutableAndGoesOnPastARefusal() {
        const Outcome run = heddle("run scale.heddle --sweep T=2048:128:x2 --launches 5 --json");
        const QJsonArray points = run.json()["points"].toArray();
        QVERIFY2(run.status == 1 && points.size() == 5, run.transcript());
        QStringList methods;
        for (const auto point : points) {
            methods << point.toObject()["route"].toString("refused");
        }
        QCOMPARE(methods.join(' '), "refused instantiate node node node");
    }

    void aSweepOfTheSizeTakesLongerForMore() {
        m_project->replace("scale.heddle", ", \"columns\": 32", "");
        const Outcome run = heddle("run scale.heddle --sweep N=1024:16777216:x128 --launches 10 --json");
        const QJsonArray points = run.json()["points"].toArray();
        QVERIFY2(run.status == 0 && points.size() == 3, run.transcript());
        const QJsonObject last = points[2].toObject();
        QVERIFY2(last["median_us"].toDouble() > points[0].toObject()["median_us"].toDouble(), run.transcript());
        QVERIFY(last["p5_us"].toDouble() <= last["median_us"].toDouble());
        QVERIFY(last["p95_us"].toDouble() >= last["median_us"].toDouble());
    }

    void aLaunchFailureNamesTheDriverOnlyWhereItCouldBeTheCause() {
        const auto inALoop = [](const QString& id, const QString& node) {
            return QString(
                       R"({"id": "%1", "kind": "conditional", "type": "while", "default": 1, "bodies": [{"nodes": [%2]}]})")
                .arg(id, node);
        };
        const QString stop =
            R"({"id": "%1", "kind": "kernel", "function": "stop", "grid": 1, "block": 1, "args": [{"condition": "%2"}]})";
        const QString single = inALoop("left", stop.arg("k", "left"));
        for (const QString& node : {single, QString(single + ", " + inALoop("right", stop.arg("l", "right")))}) {
            m_project->write(
                "trap.heddle",
                R"({"heddle": 1, "source": ["__global__ void stop(cudaGraphConditionalHandle h) { cudaGraphSetConditional(h, 0); __trap(); }"], "nodes": [)" +
                    node.toUtf8() + "]}");
            const Outcome run = heddle("run trap.heddle --launches 1");
            QVERIFY2(run.status != 0 && run.err.contains("A kernel "), run.transcript());
            QVERIFY2(run.err.contains("Or the driver caused it") == (node != single), run.transcript());
        }
    }
};

HEDDLE_TEST(RunCommandTest)

} // namespace heddle::test

#include "RunCommandTest.moc"
