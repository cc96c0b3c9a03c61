#include "engine/model/Edits.h"
#include "tests/ui/panels/source/Project.h"
#include "ui/panels/source/KernelLibrary.h"
#include "ui/panels/source/SourceEditor.h"

#include <QTextBlock>

namespace heddle::test {

class CallsTest : public QObject {
    Q_OBJECT

    static void addCall(ProjectWindow& window, const QString& function) {
        NodeId id;
        window.session().document.edit("Add", [&](Document& /*document*/, Graph& graph) {
            id = addNode(graph, {.name = NodeName(function.toStdString()), .operation = Call{}});
        });
        window.session().selection.select({.nodes = {id}});
        window.setField("field.function", function);
    }

    static bool isAsking(ProjectWindow& window) {
        window.settle();
        return window.window().findChild<QWidget*>("hostCode")->isVisible();
    }

private slots:
    void everyReadyCallWorksAsItIsPicked() {
        const LinkedProject project;
        ProjectWindow window(project, "source");
        window.session().reset();
        for (const ui::LibraryKernel& entry : ui::kernelLibrary(Kind::Call)) {
            addCall(window, QString::fromStdString(entry.name.text));
        }
        window.settle();
        const Document& document = window.session().document.get();
        QCOMPARE(document.build.libraries, (std::vector<std::string>{"cublas", "cufft"}));
        QVERIFY(document.source->empty());
        window.showPanel("source");
        window.selectNode("gemm");
        QVERIFY(window.find<ui::SourceEditor>("hostCodeEditor").textCursor().block().text().startsWith("void gemm("));
        window.picture("call");
        if (document.currentFacts() == nullptr) {
            QSKIP("There is no CUDA toolkit.");
        }
        QCOMPARE(document.currentFacts()->kernels.size(), 5U);
        for (const Finding& finding : window.session().findings.get()) {
            QVERIFY2(finding.severity != Severity::Error, finding.message.c_str());
        }
    }

    void hostCodeIsTypedWithUndo() {
        const LinkedProject project;
        ProjectWindow window(project, "source");
        window.chooseSource("Host code");
        auto& editor = window.find<ui::SourceEditor>("hostCodeEditor");
        window.click(*editor.viewport(), {20, 20});
        window.type("// one\n// two");
        const std::vector<std::string>& lines = window.session().document.get().build.hostSource;
        QCOMPARE(lines, (std::vector<std::string>{"// one", "// two"}));
        window.session().document.undoStack().setIndex(0);
        QVERIFY(lines.empty() && editor.toPlainText().isEmpty());
    }

    void hostCodeRunsOnlyOnceTheUserAgreesForThisDocument() {
        const LinkedProject project;
        ProjectWindow window(project, "findings");
        const Document& document = window.session().document.get();
        addCall(window, "gemm");
        window.key(Qt::Key_S, Qt::ControlModifier);
        QVERIFY(!isAsking(window));

        window.press("live");
        QVERIFY(isAsking(window) && !window.window().runner().isLive());
        window.press("hostCode.read");
        QVERIFY(window.widget("hostCodeEditor").isVisible());
        window.picture("call-consent");
        window.press("hostCode.decline");
        QVERIFY(!document.linked.allowsHostCode && window.window().runner().executables().current() == nullptr);

        window.press("run");
        QVERIFY(isAsking(window));
        window.press("hostCode.accept");
        QVERIFY(window.window().runner().executables().current() != nullptr);
        window.session().document.allowFilesOutsideFolder();
        window.press("run");
        QVERIFY(!isAsking(window) && document.linked.allowsHostCode);
        QVERIFY(window.session().document.undoStack().isClean());

        addCall(window, "fft");
        QVERIFY(document.linked.allowsHostCode);
        window.session().document.edit(
            "Paste", [](Document& edited, Graph& /*graph*/) { edited.build.hostSource.emplace_back("// theirs"); });
        window.press("run");
        QVERIFY(isAsking(window));
        window.press("hostCode.accept");
        window.key(Qt::Key_S, Qt::ControlModifier);

        window.window().open(project.path());
        QVERIFY(!isAsking(window) && !document.linked.allowsHostCode);
        window.press("run");
        QVERIFY(isAsking(window));
        window.session().reset();
        QVERIFY(!isAsking(window));
    }
};

HEDDLE_TEST(CallsTest)

} // namespace heddle::test

#include "CallsTest.moc"
