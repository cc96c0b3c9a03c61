#include "tests/engine/formats/codegen/Programs.h"
#include "tests/engine/gpu/RequireGpu.h"
#include "tests/support/Suite.h"

#include <QTemporaryDir>
#include <QtConcurrent>

using namespace heddle::test;

namespace {

/// One graph, and one way to run it outside Heddle.
struct Trial {
    QString document;
    QString definition;
    bool isPython = false;
    /// Builds the graph with other constants first, so that `update` has to bring it right.
    bool updates = false;

    QString name() const {
        return QStringList{QFileInfo(document).baseName(), definition, isPython ? "python" : "cpp"}.join('-') +
               (updates ? "-updated" : "");
    }
};

struct Verdict {
    bool passed = false;
    QString usage;
};

QByteArray withUpdateFirst(QByteArray program, bool isPython) {
    const QByteArray made = isPython ? "graph = Graph(device, buffers, constants)" : "Graph graph(buffers, constants);";
    const QByteArray updated = isPython ? R"(first = Constants(N=512, GAIN=9.0)
    graph = Graph(device, buffers, first)
    print("in place:", graph.update(buffers, constants)))"
                                        : R"(Constants first;
    first.N = 512;
    first.GAIN = 9;
    first.CLUSTER = 4;
    Graph graph(buffers, first);
    std::printf("in place: %d\n", graph.update(buffers, constants));)";
    return program.contains(made) ? program.replace(made, updated) : "The program no longer makes its graph so.";
}

QString differences(const QDir& expected, const QDir& actual) {
    const QStringList names = expected.entryList(QDir::Files);
    if (names.isEmpty() || names != actual.entryList(QDir::Files)) {
        return QString("Heddle saved [%1], and the program [%2].\n")
            .arg(names.join(", "), actual.entryList(QDir::Files).join(", "));
    }
    QString found;
    for (const QString& name : names) {
        const QByteArray wanted = contentsOf(expected.filePath(name));
        const QByteArray got = contentsOf(actual.filePath(name));
        if (const qsizetype at = std::ranges::mismatch(wanted, got).in1 - wanted.begin(); wanted != got) {
            found += QString("%1 differs from byte %2: Heddle has %3, and the program %4.\n")
                         .arg(name, QString::number(at), wanted.mid(at, 16).toHex(), got.mid(at, 16).toHex());
        }
    }
    return found;
}

Verdict judge(const Trial& trial, const QDir& folder) {
    Verdict verdict;
    const auto step = [&](const Outcome& outcome) {
        verdict.usage += outcome.transcript;
        return outcome.status == 0;
    };
    folder.mkpath(".");
    const QString file = folder.filePath(trial.isPython ? "exported.py" : "exported.cu");
    const QStringList input{trial.document, "--definition", trial.definition};
    if (!step(runHeddle(QStringList{"export", "--to", trial.isPython ? "python" : "cpp", "-o", file} + input))) {
        return verdict;
    }
    if (trial.updates) {
        writeFile(file, withUpdateFirst(contentsOf(file), trial.isPython));
    }
    const QStringList options{"--launches", "3", "--save-all"};
    const bool heddleRan = step(
        runHeddle(QStringList{"run", "--allow-host-code"} + input + options + QStringList{folder.filePath("heddle")}));
    const QStringList saving = options + QStringList{"program"};
    const bool programRan = trial.isPython ? step(runProgram("python3", QStringList{file} + saving, folder.path()))
                                           : step(buildAsItSays(file)) &&
                                                 step(runProgram(folder.filePath("exported"), saving, folder.path()));
    const QString found = differences(folder.filePath("heddle"), folder.filePath("program"));
    verdict.usage += found;
    verdict.passed = heddleRan && programRan && found.isEmpty();
    return verdict;
}

} // namespace

class SameBuffersTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase() {
        HEDDLE_NEEDS_GPU(whyNoGpu());
        QVERIFY2(!nvccPath().isEmpty(), "There is no nvcc.");

        const QDir folder(qEnvironmentVariable("HEDDLE_FAILURES", m_scratch.path()) + "/export");
        const QString everyKind = writeEveryKind(folder.absoluteFilePath("document"));
        for (const bool isPython : {false, true}) {
            m_trials << Trial{everyKind, "main", isPython, true};
            for (const char* definition : {"main", "flags", "device"}) {
                m_trials << Trial{everyKind, definition, isPython};
            }
            for (const QString& example : exampleDocuments()) {
                if (!isPython || !isBeyondPython(example)) {
                    m_trials << Trial{example, "main", isPython};
                }
            }
        }
        m_trials << Trial{folder.absoluteFilePath("document/standard.heddle"), "main", true};
        m_trials << Trial{everyKind, "attributes"} << Trial{everyKind, "attributes", false, true};
        m_verdicts = QtConcurrent::blockingMapped<QList<Verdict>>(
            m_trials, [&](const Trial& trial) { return judge(trial, folder.absoluteFilePath(trial.name())); });
    }

    void exportedProgramsGiveHeddlesBytes_data() {
        QTest::addColumn<int>("trial");
        for (int index = 0; index < m_trials.size(); ++index) {
            QTest::newRow(qPrintable(m_trials[index].name())) << index;
        }
    }

    void exportedProgramsGiveHeddlesBytes() {
        QFETCH(int, trial);
        const Verdict& verdict = m_verdicts[trial];
        if (!verdict.passed) {
            // QtTest would cut it short.
            std::fputs(qUtf8Printable(verdict.usage), stdout);
        }
        QVERIFY(verdict.passed);
    }

    void aProgramFailsIfABufferDiffersFromItsReference() {
        const QDir folder(m_scratch.filePath("reference"));
        writeFile(folder.filePath("sevens.bin"), QByteArray::fromHex("0700000007000000"));
        writeFile(folder.filePath("in.heddle"), contentsOf(":/documents/references.heddle"));
        QCOMPARE(
            runHeddle({"export", folder.filePath("in.heddle"), "--to", "cpp", "-o", folder.filePath("a.cu")}).status,
            0);
        QCOMPARE(
            runHeddle({"export", folder.filePath("in.heddle"), "--to", "python", "-o", folder.filePath("a.py")}).status,
            0);
        QCOMPARE(buildAsItSays(folder.filePath("a.cu")).status, 0);
        for (const Outcome& outcome :
             {runProgram(folder.filePath("a"), {}, folder.path()), runProgram("python3", {"a.py"}, folder.path())}) {
            QVERIFY2(outcome.status == 1 && outcome.output.contains("near matches") &&
                         outcome.errors.contains("far: 2 of 2 elements differ"),
                     qPrintable(outcome.transcript));
        }
    }

    void thePairGivesHeddlesBytesAlsoAfterSetters() {
        const QDir folder(qEnvironmentVariable("HEDDLE_FAILURES", m_scratch.path()) + "/export/project");
        const auto passes = [](const Outcome& outcome) {
            std::fputs(outcome.status == 0 ? "" : qUtf8Printable(outcome.transcript), stdout);
            return outcome.status == 0;
        };
        QVERIFY(passes(buildProject(folder.absolutePath())));
        QVERIFY(passes(runHeddle({"run", folder.filePath("project.heddle"), "--allow-host-code", "--launches", "3",
                                  "--save-all", folder.filePath("heddle")})));
        QVERIFY(passes(runProgram(folder.absoluteFilePath("build/program"), {}, folder.path())));
        QCOMPARE(differences(folder.filePath("heddle"), folder.filePath("fresh")), QString());
        QCOMPARE(differences(folder.filePath("heddle"), folder.filePath("set")), QString());
    }

private:
    QTemporaryDir m_scratch;
    QList<Trial> m_trials;
    QList<Verdict> m_verdicts;
};

HEDDLE_TEST(SameBuffersTest)
#include "SameBuffersTest.moc"
