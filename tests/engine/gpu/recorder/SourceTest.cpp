#include "engine/analysis/Tensors.h"
#include "engine/base/Demangle.h"
#include "engine/formats/OpenFile.h"
#include "engine/rules/program/Diagnose.h"
#include "tests/engine/gpu/recorder/RecordRun.h"
#include "tests/support/Suite.h"

#include <QFileInfo>

using namespace heddle;
using heddle::test::RecordRun;

/// Stacks and tensors, from the real recorder and a real Python, over the mock driver and allocator.
class SourceTest : public QObject {
    Q_OBJECT

    static TracePointer traceIn(const RecordRun& run) { return traceOf(openFile(run.path("run.hrec").toStdString())); }

    /// The program's files are gone by the time that the recording is read.
    static TracePointer recordModel(RecordRun& run, const QString& python, const QStringList& options = {}) {
        QFile::copy(MOCK_MODEL, run.path("mock_model.py"));
        run.writeFile("model.py", "def gate(x):\r\n    return silu(x) * x\r\n");
        run.run({python, "mock_model.py", QFileInfo(test::mockProgram()).path()}, options);
        QFile::remove(run.path("mock_model.py"));
        QFile::remove(run.path("model.py"));
        return traceIn(run);
    }

private slots:
    void aNativeNodeHasItsFunctionAndLine() {
        RecordRun run;
        QCOMPARE(run.runMock("graph"), 0);
        const TracePointer trace = traceIn(run);
        const std::vector<Ref<Frame>> frames = trace->sources.ownFramesOf(trace->graphs.at(0).nodes.at(1).stack);
        QVERIFY(std::ranges::any_of(frames, [&](Ref<Frame> ref) {
            const Frame& frame = (*trace)[ref];
            return frame.function == "buildAndUpdate" && frame.file.ends_with("MockProgram.cpp") &&
                   frame.text.starts_with("CUgraphNode waiting = add(");
        }));
    }

    void aPythonNodeHasItsStackAndTensors_data() {
        QTest::addColumn<QString>("python");
        for (const QString& python : qEnvironmentVariable("HEDDLE_PYTHONS", HEDDLE_PYTHON).split(':')) {
            QTest::newRow(qPrintable(python)) << python;
        }
    }
    void aPythonNodeHasItsStackAndTensors() {
        QFETCH(QString, python);
        RecordRun run;
        const TracePointer trace = recordModel(run, python);
        QCOMPARE(run.process.readAllStandardOutput(), "2004 reports\n");
        const ObservedGraph& graph = trace->graphs.at(0);
        std::vector<std::string> functions;
        for (const Ref<Frame> frame : trace->sources.ownFramesOf(graph.nodes.at(1).stack)) {
            functions.push_back((*trace)[frame].function);
        }
        QCOMPARE(functions, (std::vector<std::string>{"<module>", "steps", "Größe.forward", "launch"}));
        const Frame& layer = (*trace)[trace->sources.ownFramesOf(graph.nodes[1].stack)[2]];
        QCOMPARE(placeName(layer), "mock_model.py:27");
        QCOMPARE(layer.file, "mock_model.py");
        QVERIFY(layer.text.starts_with("launch(") && layer.text.ends_with("# in the layer"));
        QCOMPARE(graph.topology.graph().name.text, "mock_model.py:50");

        QCOMPARE((*trace)[graph.nodes.at(2).line].text, "return silu(x) * x");
        QCOMPARE((*trace)[graph.nodes[2].frameworkOperator], "aten.mul, aten.silu");

        // The thousand that came and went before the capture are not in the file.
        QCOMPARE(trace->observations->tensors.size(), 2U);
        const GraphTensors tensors(*trace, {0});
        QVERIFY(!tensors.usesOf(0).at(0).tensor->capture && tensors.usesOf(1).at(0).tensor->capture);
        QCOMPARE(tensors.pool().used, (std::vector<Bytes>{{1024}, {1024}, {0}}));
        const Finding stale = check(*trace).front();
        QCOMPARE(stale.rule, Rule::StalePointer);
        QCOMPARE(std::ranges::count(check(*trace), Rule::StalePointer, &Finding::rule), 1);
    }

    void noSourceRecordsNeitherStacksNorTensors() {
        RecordRun run;
        const TracePointer trace = recordModel(run, HEDDLE_PYTHON, {"--no-source"});
        QCOMPARE(trace->graphs.at(0).nodes.size(), 3U);
        QVERIFY(trace->sources.frames.empty() && trace->observations->tensors.empty());
        QCOMPARE(trace->graphs[0].topology.graph().name.text, "graph 1");
    }

    void aFunctionIsNamedWithoutItsSignature() {
        QCOMPARE(withoutSignature(
                     "at::Tensor at::_ops::add::call<std::pair<int, int> >(at::Tensor const&) const [clone .cold]"),
                 "at::_ops::add::call");
        QCOMPARE(withoutSignature("(anonymous namespace)::build(bool)::{lambda()#2}::operator()() const"),
                 "build::lambda");
        QCOMPARE(withoutSignature("Matrix::operator<<(int)"), "Matrix::operator<<");
        QCOMPARE(withoutSignature("main"), "main");
    }
};

HEDDLE_TEST(SourceTest)
#include "SourceTest.moc"
