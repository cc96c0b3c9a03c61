#include "ui/canvas/Clipboard.h"
#include "engine/formats/heddle/DocumentFile.h"
#include "engine/model/Formulas.h"
#include "tests/ui/inspector/Bench.h"

using namespace heddle;
using namespace heddle::test;

namespace {

/// Copies a launch of a linked kernel from a document in /project/a, and pastes it into one in /project/b.
const Kernel& pasteLaunchInto(Document& target) {
    Document from = readDocument(R"json({"heddle": 1, "files": ["k.cu"], "defines": ["A=1"],
        "constants": {"N": 1024, "B": "N / 256", "Unused": 1},
        "buffers": [{"id": "x", "type": "f32", "count": "N", "file": "x.npy"}],
        "nodes": [{"id": "k", "kind": "kernel", "function": "f", "grid": ["B"], "block": [256], "args": ["x", "N"]}]
        })json",
                                 "from");
    from.facts = SourceFacts{from.codeHash(), {{.name = FunctionName("f"), .file = "k.cu"}}};
    const Graph& graph = from.graphs.front();
    ui::writeClipboard(ui::clipOf(from, graph, {graph.nodes[0]->id}), "/project/a");
    const Graph fragment = ui::adoptClip(target, ui::readClipboard("/project/b"));
    insertNodes(target.graphs.front(), fragment, {}, {});
    resolve(target);
    return *target.graphs.front().nodes.back()->as<Kernel>();
}

} // namespace

class ClipboardTest : public QObject {
    Q_OBJECT

private slots:
    void pastedNodesBringTheirConstantsAndFiles() {
        Document target{.source = std::string("__global__ void other() {}")};
        pasteLaunchInto(target);
        QVERIFY(target.constants == (std::vector<Constant>{{"B", "N / 256"}, {"N", "1024"}}));
        QVERIFY(target.build == (BuildSettings{{"../a/k.cu"}, {}, {"A=1"}}));
        QCOMPARE(target.buffers.at(0).file, "../a/x.npy");
        const Document once = target;
        pasteLaunchInto(target);
        QVERIFY(target.constants == once.constants && target.build == once.build && target.buffers == once.buffers);
        setConstant(target, "N", "512");
        QCOMPARE(target.graphs.front().nodes.back()->as<Kernel>()->grid.x, 2U);
    }

    void aNameWithAnotherMeaningChangesNoNumber() {
        Document target{.constants = {{"N", "7"}, {"x", "1"}}};
        const Kernel& pasted = pasteLaunchInto(target);
        QCOMPARE(pasted.grid.x, 4U);
        QVERIFY(pasted.arguments == (std::vector<Argument>{pointer("x2"), Number::integer(1024)}));
        QCOMPARE(target.buffers.at(0).count, 1024U);
        QCOMPARE(target.constants.at(0).formula, "7");
    }
};

HEDDLE_TEST(ClipboardTest)
#include "ClipboardTest.moc"
