#include "engine/formats/codegen/Term.h"
#include "tests/engine/formats/codegen/Programs.h"
#include "tests/support/Suite.h"

#include <QStandardPaths>
#include <QTemporaryDir>
#include <QtConcurrent>

using namespace heddle;
using namespace heddle::exporting;
using namespace heddle::test;

class ProgramExportTest : public QObject {
    Q_OBJECT

    Outcome exportText(const QByteArray& document, const QString& format, const QStringList& options = {}) const {
        QFile::remove(m_folder.filePath("out"));
        writeFile(m_folder.filePath("in.heddle"), document);
        return runHeddle(
            QStringList{"export", m_folder.filePath("in.heddle"), "--to", format, "-o", m_folder.filePath("out")} +
            options);
    }
    QByteArray exported() const { return contentsOf(m_folder.filePath("out")); }

    QTemporaryDir m_folder;
    const QByteArray m_oneSet =
        R"({"heddle": 1, "constants": {"N": 8}, "buffers": [{"id": "x", "type": "i32", "count": "N"}],
        "nodes": [{"id": "a", "kind": "memset", "buffer": "x", "value": 7, "count": "N - 4"}]})";

private slots:
    void formulasKeepTheirMeaning_data() {
        QTest::addColumn<QString>("cpp");
        QTest::addColumn<QString>("python");
        QTest::newRow("N / 4") << "N / 4.0" << "N / 4";
        QTest::newRow("4 / N") << "4 / static_cast<double>(N)" << "4 / N";
        QTest::newRow("N - (N - 1)") << "N - (N - 1)" << "N - (N - 1)";
        QTest::newRow("--N * (N + 1)") << "-(-N) * (N + 1)" << "-(-N) * (N + 1)";
        QTest::newRow("N % 3") << "N % 3" << "int(math.fmod(N, 3))";
        QTest::newRow("65536 * 65536 * N") << "4294967296 * N" << "4294967296 * N";
        QTest::newRow("min(N, 0.5)") << "std::min<double>(N, 0.5)" << "min(N, 0.5)";
    }

    void formulasKeepTheirMeaning() {
        const auto spelled = [](Language language) {
            const auto constant = [&](const std::string& name) { return Term{language, name}; };
            return QString::fromStdString(translate(language, parseExpression(QTest::currentDataTag()), constant).text);
        };
        QTEST(spelled(Language::Cpp), "cpp");
        QTEST(spelled(Language::Python), "python");
    }

    void identifiersAreValidAndDistinct() {
        Identifiers names(Language::Cpp, {"graph"});
        Texts claimed;
        for (const char* wanted : {"a b", "a-b", "a.b", "a_b_2", "double", "graph", "2nd", "__x__", "ü", "EOF"}) {
            claimed.push_back(names.claim(wanted));
        }
        QCOMPARE(claimed,
                 (Texts{"a_b", "a_b_", "a_b_2", "a_b_2_", "double_", "graph_", "the_2nd", "x", "item", "EOF_"}));
    }

    void onlyTheNeededHelpersAreWritten() {
        QCOMPARE(exportText(m_oneSet, "cpp", {"--set", "N=64"}).status, 0);
        QVERIFY(exported().contains("N = 64;"));
        QVERIFY(exported().contains("params.width = constants.N - 4;") &&
                exported().contains("cudaGraphAddMemsetNode(&aNode, graph, nullptr, 0, &params)"));
        for (const char* unneeded : {"checkArguments", "hostWork", "Resources", "cuda_fp16", "mt19937", "timeCopies"}) {
            QVERIFY2(!exported().contains(unneeded), unneeded);
        }
        QCOMPARE(exportText(m_oneSet, "python").status, 0);
        QVERIFY(exported().contains("graph.memset(buffers.x, np.int32(7), constants.N - 4)"));
        QVERIFY(!exported().contains("cuda.bindings") && !exported().contains("SOURCE") &&
                !exported().contains("time_copies"));
    }

    void aGraphThatCannotRunIsRefused() {
        const Outcome outcome = exportText(QByteArray(m_oneSet).replace("N - 4", "N + 4"), "cpp");
        QVERIFY2(outcome.status == 1 && outcome.errors.contains("cannot run"), qPrintable(outcome.transcript));
        QVERIFY(!QFile::exists(m_folder.filePath("out")));
    }

    void anInputIsNeverReplaced() {
        const QString path = m_folder.filePath("kept.heddle");
        writeFile(path, m_oneSet);
        QCOMPARE(runHeddle({"export", path, "--to", "cpp", "-o", path}).status, 2);
        QCOMPARE(contentsOf(path), m_oneSet);
    }

    void pythonRefusesByNodeAndFeature() {
        const Outcome outcome = exportText(R"({"heddle": 1,
            "buffers": [{"id": "x", "type": "i32", "count": 8}, {"id": "y", "type": "i32", "count": 8}],
            "nodes": [{"id": "tile", "kind": "memcpy", "from": "x", "to": "y", "rows": 2}]})",
                                           "python");
        QVERIFY2(outcome.status == 1 && outcome.errors.contains("Node tile needs a 2-D memcpy."),
                 qPrintable(outcome.transcript));
        QVERIFY(!QFile::exists(m_folder.filePath("out")));
    }

    void aConstantThatCountsRepeatsCannotBeSet() {
        const QByteArray repeated = R"({"heddle": 1, "constants": {"HALF": 2, "PARTS": "2 * HALF", "VALUE": 5},
            "buffers": [{"id": "x", "type": "i32", "count": 4}],
            "nodes": [{"id": "a", "kind": "memset", "buffer": {"buffer": "x", "offset": "i"}, "value": "VALUE", "count": 1}],
            "groups": [{"title": "parts", "nodes": ["a"], "repeat": "PARTS", "index": "i"}]})";
        QCOMPARE(exportText(repeated, "cpp").status, 0);
        QVERIFY(exported().contains("static constexpr std::int64_t HALF = 2;") &&
                exported().contains("    std::int64_t VALUE = 5;"));
        QVERIFY(exported().contains("params.dst = buffers.x + 3;"));
        QCOMPARE(exportText(repeated, "python").status, 0);
        QVERIFY(exported().contains("HALF: ClassVar[int] = 2") && exported().contains("VALUE: int = 5"));
    }

    void theBuildSettingsReachBothLanguages() {
        if (nvccPath().isEmpty() || !QFile::exists(programPath("heddle-gpu"))) {
            QSKIP("There is no CUDA toolkit.");
        }
        const QByteArray onAmpere = R"({"heddle": 1, "arch": "sm_80", "compiler_flags": ["--fmad=false", "-DSTEP=2"],
            "source": ["#include <cstdint>",
                       "__global__ void k(std::int32_t* x) { cudaGridDependencySynchronize(); *x += STEP; }"],
            "buffers": [{"id": "x", "type": "i32", "count": 1}],
            "nodes": [{"id": "a", "kind": "kernel", "function": "k", "grid": 1, "block": 1, "args": ["x"]},
                      {"id": "b", "kind": "kernel", "function": "k", "grid": 1, "block": 1, "args": ["x"]}],
            "edges": [{"from": "a", "to": "b", "type": "programmatic"}]})";
        Outcome outcome = exportText(onAmpere, "cpp");
        QVERIFY2(outcome.status == 0 && !exported().contains("cudaGraphEdgeData"), qPrintable(outcome.transcript));
        outcome = buildAsItSays(m_folder.filePath("out"), "-c -DHEDDLE_NO_MAIN");
        QVERIFY2(outcome.status == 0, qPrintable(outcome.transcript));
        QCOMPARE(exportText(onAmpere, "python").status, 0);
        for (const char* wanted :
             {"fma=False", R"(define_macro="STEP=2")", R"("cstdint": )", "@cache\ndef compile_source"}) {
            QVERIFY2(exported().contains(wanted), wanted);
        }
    }

    void everyExampleAndEveryKindCompiles() {
        if (nvccPath().isEmpty() || !QFile::exists(programPath("heddle-gpu"))) {
            QSKIP("There is no CUDA toolkit.");
        }
        const QString everyKind = writeEveryKind(m_folder.filePath("every kind"));
        QList<QStringList> inputs{
            {everyKind}, {everyKind, "--definition", "attributes"}, {everyKind, "--definition", "flags"}};
        for (const QString& example : exampleDocuments()) {
            inputs << QStringList{example};
        }
        const auto complaint = [&](const QStringList& input) {
            const QString stem = m_folder.filePath(QFileInfo(input.last()).baseName());
            Outcome outcome = runHeddle(QStringList{"export", "--to", "cpp", "-o", stem + ".cu"} + input);
            if (outcome.status == 0) {
                outcome = buildAsItSays(stem + ".cu", strictOptions, input.last() == "flags" ? "c++20" : "c++17");
            }
            if (outcome.status == 0 && input.last() != "attributes") {
                outcome = runHeddle(QStringList{"export", "--to", "python", "-o", stem + ".py"} + input);
                if (isBeyondPython(input.last())) {
                    return outcome.errors.contains("cuda.core cannot express") ? QString() : outcome.transcript;
                }
                if (outcome.status == 0 && !QStandardPaths::findExecutable("python3").isEmpty()) {
                    outcome = runProgram("python3", {"-W", "error", "-m", "py_compile", stem + ".py"});
                }
            }
            return outcome.status == 0 ? QString() : outcome.transcript;
        };
        const QString complaints = QtConcurrent::blockingMapped<QStringList>(inputs, complaint).join("");
        QVERIFY2(complaints.isEmpty(), qPrintable(complaints));
    }
};

HEDDLE_TEST(ProgramExportTest)
#include "ProgramExportTest.moc"
