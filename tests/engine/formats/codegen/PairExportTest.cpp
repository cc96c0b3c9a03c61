#include "tests/engine/formats/codegen/Programs.h"
#include "tests/support/Suite.h"

#include <QTemporaryDir>
#include <QtConcurrent>

#include <memory>

using namespace heddle::test;

class PairExportTest : public QObject {
    Q_OBJECT

    QString path(const QString& name) const { return m_folder->filePath(name); }

    Outcome exportPair(const QString& document, const QString& header = "graph.cuh") const {
        return runHeddle({"export", document, "--to", "cpp", "-o", path(header)});
    }

    QString writeOneSet(const QString& name = "in.heddle") const {
        writeFile(path(name), R"({"heddle": 1, "constants": {"N": 8, "HALF": "N / 2", "VALUE": 7},
            "buffers": [{"id": "x", "type": "i32", "count": 8}, {"id": "y", "type": "i32", "count": 8}],
            "nodes": [{"id": "a", "kind": "memset", "buffer": "x", "value": "VALUE", "count": "HALF"},
                      {"id": "b", "kind": "memset", "buffer": "y", "value": 1}]})");
        return path(name);
    }

    static bool hasToolkit() { return !nvccPath().isEmpty() && QFile::exists(programPath("heddle-gpu")); }

    std::unique_ptr<QTemporaryDir> m_folder;

private slots:
    void init() { m_folder = std::make_unique<QTemporaryDir>(); }

    void aSetterUpdatesOnlyItsNodesUnlessNoNodeUpdateCan() {
        QCOMPARE(exportPair(writeOneSet()).status, 0);
        const QString source = contentsOf(path("graph.cu"));
        const auto bodyOf = [&](const QString& setter) {
            return source.section("Graph::" + setter, 1).section("\n}", 0, 0);
        };
        QVERIFY(bodyOf("setVALUE(").contains("{updateA}"));
        QVERIFY(bodyOf("setY(").contains("{updateB}"));
        QVERIFY(source.contains("return cudaGraphExecMemsetNodeSetParams(exec, nodes.a, &params);"));
        QVERIFY(bodyOf("setN(").contains("m_state->update(buffers, constants)"));
        QVERIFY(!source.contains("setHALF") && !source.contains("main("));
    }

    void onlyAnExportedSourceIsReplaced() {
        const QString document = writeOneSet();
        QCOMPARE(exportPair(document).status, 0);
        QCOMPARE(exportPair(document).status, 0);

        writeFile(path("mine.cu"), "// My own.\n");
        const Outcome outcome = exportPair(document, "mine.cuh");
        QVERIFY2(outcome.status == 2 && outcome.errors.contains("mine.cu is not a file that Heddle wrote"),
                 qPrintable(outcome.transcript));
        QCOMPARE(contentsOf(path("mine.cu")), QByteArray("// My own.\n"));
        QVERIFY(!QFile::exists(path("mine.cuh")));

        const QByteArray before = contentsOf(writeOneSet("input.cu"));
        QCOMPARE(exportPair(path("input.cu"), "input.cuh").status, 2);
        QCOMPARE(contentsOf(path("input.cu")), before);
    }

    void whatNoOtherFileCanReachIsNamed() {
        if (!hasToolkit()) {
            QSKIP("There is no CUDA toolkit.");
        }
        writeFile(path("k.cu"), R"(struct Size { int n; };
            __device__ int total;
            static __global__ void hidden(int* x) { *x = total; }
            __global__ void sized(Size size, int* x) { *x = size.n; })");
        writeFile(path("in.heddle"), R"({"heddle": 1, "files": ["k.cu"],
            "buffers": [{"id": "x", "type": "i32", "count": 1}, {"id": "sum", "type": "i32", "count": 1, "variable": "total"}],
            "nodes": [{"id": "a", "kind": "kernel", "function": "hidden", "grid": 1, "block": 1, "args": ["x"]},
                      {"id": "b", "kind": "kernel", "function": "sized", "grid": 1, "block": 1, "args": [{"struct": {"n": 1}}, "x"]}],
            "edges": [{"from": "a", "to": "b"}]})");
        const Outcome outcome = exportPair(path("in.heddle"));
        QVERIFY2(outcome.status == 1 && outcome.errors.contains("hidden is local to k.cu") &&
                     outcome.errors.contains("the type Size, which k.cu defines") &&
                     outcome.errors.contains("variable total of k.cu"),
                 qPrintable(outcome.transcript));
        QVERIFY(!QFile::exists(path("graph.cuh")) && !QFile::exists(path("graph.cu")));
    }

    void aCMakeProjectAtCpp17BuildsThePair() {
        if (!hasToolkit()) {
            QSKIP("There is no CUDA toolkit.");
        }
        const Outcome outcome = buildProject(m_folder->path());
        QVERIFY2(outcome.status == 0, qPrintable(outcome.transcript));
        QVERIFY(!contentsOf(path("graph.cu")).contains(R"(#include "kernels.cu")"));
    }

    void everyKindCompilesAndATemplateLinksAsItsCommentSays() {
        if (!hasToolkit()) {
            QSKIP("There is no CUDA toolkit.");
        }
        const QStringList documents{writeEveryKind(path("every kind")), resourcePath("examples/tensor-map.heddle"),
                                    resourcePath("examples/layer-norm.heddle")};
        const auto complaint = [&](const QString& document) {
            const QString stem = QFileInfo(document).baseName();
            Outcome outcome = exportPair(document, stem + ".cuh");
            if (outcome.status == 0) {
                outcome = buildAsItSays(path(stem + ".cu"), strictOptions, "c++17");
            }
            return outcome.status == 0 ? QString() : outcome.transcript;
        };
        const QString complaints = QtConcurrent::blockingMapped<QStringList>(documents, complaint).join("");
        QVERIFY2(complaints.isEmpty(), qPrintable(complaints));

        const QString instantiation =
            QString(contentsOf(path("layer-norm.cu"))).section("//     template", 1).section('\n', 0, 0);
        writeFile(path("main.cu"), QString("#include \"%1\"\ntemplate%2\nint main() {}\n")
                                       .arg(resourcePath("examples/layer-norm/kernels.cu"), instantiation)
                                       .toUtf8());
        const Outcome linked =
            runProgram(nvccPath(), {"-arch=sm_90", "-static-global-template-stub=false", "main.cu", "layer-norm.o"},
                       m_folder->path());
        QVERIFY2(linked.status == 0, qPrintable(linked.transcript));
    }
};

HEDDLE_TEST(PairExportTest)
#include "PairExportTest.moc"
