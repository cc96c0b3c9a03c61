#include "ui/panels/source/SourcePanel.h"
#include "tests/ui/inspector/Bench.h"
#include "ui/panels/source/KernelLibrary.h"
#include "ui/panels/source/SourceEditor.h"

#include <QTextBlock>

using namespace heddle;
using namespace heddle::test;

namespace {

struct SourceBench {
    ui::Session session;
    ui::Compiler compiler{session.document};
    std::unique_ptr<QWidget> owned{ui::makeSourcePanel(session, compiler)};
    QWidget& panel = *owned;
    ui::SourceEditor& editor = *panel.findChild<ui::SourceEditor*>("sourceEditor");

    SourceBench() {
        present(panel, {1200, 300});
        editor.setFocus();
    }

    void type(const QString& text) {
        for (const QChar letter : text) {
            if (letter == '\n') {
                QTest::keyClick(&editor, Qt::Key_Return);
            } else {
                QTest::keyClick(&editor, letter.toLatin1());
            }
        }
    }
    QString source() const { return QString::fromStdString(*session.document.get().source); }

    /// False on a machine without the toolkit.
    bool compile() {
        require(QTest::qWaitFor(
                    [&] {
                        return session.document.get().currentFacts() != nullptr ||
                               !compiler.unavailableReason().isEmpty();
                    },
                    60'000),
                "The compiler never answered");
        return compiler.unavailableReason().isEmpty();
    }
};

} // namespace

class SourcePanelTest : public QObject {
    Q_OBJECT

private slots:
    void typingIndentsItself() {
        SourceBench bench;
        bench.type("void f() {\nif (a) {\nb();\n}\n}");
        QCOMPARE(bench.source(), "void f() {\n    if (a) {\n        b();\n    }\n}");
        QTest::keySequence(&bench.editor, QKeySequence::SelectAll);
        QTest::keyClick(&bench.editor, Qt::Key_Backtab);
        QTest::keyClick(&bench.editor, Qt::Key_Slash, Qt::ControlModifier);
        QCOMPARE(bench.source(), "// void f() {\n// if (a) {\n    // b();\n// }\n// }");
    }

    void linesAndGraphEditsShareOneHistory() {
        SourceBench bench;
        bench.type("int a;");
        bench.session.document.edit("Add", [](Document&, Graph& graph) { addNode(graph, {.operation = Empty{}}); });
        bench.type("\nint b;\nint c;");
        QCOMPARE(bench.session.document.undoStack().count(), 4);
        QTest::keySequence(&bench.editor, QKeySequence::Undo);
        QCOMPARE(bench.editor.toPlainText(), "int a;\nint b;");
        QTest::keySequence(&bench.editor, QKeySequence::Undo);
        QTest::keySequence(&bench.editor, QKeySequence::Undo);
        QVERIFY(bench.session.document.graph().nodes.empty());
        QCOMPARE(bench.editor.toPlainText(), "int a;");
        bench.session.document.undoStack().setIndex(4);
        QCOMPARE(bench.editor.toPlainText(), "int a;\nint b;\nint c;");
    }

    void openingADocumentEditsNothing() {
        SourceBench bench;
        bench.session.reset(Document{.source = std::string("/* one\r\n two */\u00a0int a;\r\n")});
        QTest::qWait(20);
        QCOMPARE(bench.session.document.undoStack().count(), 0);
    }

    void selectingAKernelNodeShowsItsFunction() {
        SourceBench bench;
        Sketch sketch;
        const NodeId node = sketch.add("node", maps("x", "y"));
        bench.session.reset(withSource(sketch));
        bench.session.selection.select({.nodes = {node}});
        QVERIFY(bench.editor.textCursor().block().text().contains(" map("));
    }

    void kernelsAreFoundByTheirLook() {
        const auto found = ui::declaredKernels("// __global__ void no(\n/* __global__ void nor( */\n"
                                               "__global__ void __launch_bounds__(256, 2)\nfirst(int a) {}\n"
                                               "__device__ int helper();\nvoid __global__ second();");
        QCOMPARE(found.size(), 2U);
        QCOMPARE(found[0].name.text, "first");
        QCOMPARE(found[0].line, 4);
        QCOMPARE(found[1].name.text, "second");
    }

    void aLibraryKernelNeverReplacesTheUsersOwn() {
        Document document{.source = std::string("__global__ void fill() {}")};
        const ui::LibraryKernel& fill = *ui::findLibraryKernel(FunctionName("fill"));
        QCOMPARE(ui::addLibrarySource(fill, document).text, "fill2");
        QCOMPARE(ui::addLibrarySource(fill, document).text, "fill2");
        QCOMPARE(ui::declaredKernels(*document.source).size(), 2U);
    }

    void aCompileErrorIsMarkedOnItsLine() {
        SourceBench bench;
        bench.type("extern \"C\" __global__ void k(float* out) {\nout[0] = missing;\n}");
        if (!bench.compile()) {
            QSKIP("No CUDA toolkit");
        }
        QVERIFY(bench.editor.messageAt(2).contains("missing"));
        QCOMPARE(labelText(bench.panel, "compileState"), "1 error");
        QTest::keySequence(&bench.editor, QKeySequence::MoveToStartOfDocument);
        bench.type("constexpr float missing = 1;\n");
        QVERIFY(bench.editor.messageAt(3).contains("missing"));
        QVERIFY(bench.compile());
        QCOMPARE(bench.editor.messageAt(3), "");
        QCOMPARE(labelText(bench.panel, "compileState"), "Compiled · 1 kernel");
    }

    void everyLibraryKernelCompilesAndPassesTheRules() {
        SourceBench bench;
        bench.session.document.edit("Chain the library", [](Document& document, Graph& graph) {
            for (const ui::LibraryKernel& entry : ui::kernelLibrary()) {
                Kernel kernel;
                ui::useLibraryKernel(entry, kernel, document);
                if (const NodeId id = addNode(graph, {.operation = kernel}); id.value > 1) {
                    addEdge(graph, {{id.value - 1}, id});
                }
            }
        });
        if (!bench.compile()) {
            QSKIP("No CUDA toolkit");
        }
        const SourceFacts& facts = *bench.session.document.get().currentFacts();
        QVERIFY2(facts.diagnostics.empty(), facts.diagnostics.empty() ? "" : facts.diagnostics[0].message.c_str());
        QCOMPARE(facts.kernels.size(), 8U);
        QVERIFY(facts.find(FunctionName("produce"))->triggers);
        QVERIFY(facts.find(FunctionName("consume"))->waits);
        settle(bench.session);
        for (const Finding& finding : bench.session.findings.get()) {
            QVERIFY2(finding.severity == Severity::Note || finding.rule == Rule::GuessedArgument,
                     finding.message.c_str());
        }
    }
};

HEDDLE_TEST(SourcePanelTest)
#include "SourcePanelTest.moc"
