#include "tests/support/LargeGraphs.h"
#include "tests/support/Suite.h"
#include "tests/ui/panels/memory/Bench.h"
#include "ui/panels/calls/CodeView.h"

#include <QApplication>
#include <QClipboard>
#include <QTabBar>

namespace heddle::test {

class CallsPanelTest : public QObject {
    Q_OBJECT

    ui::CodeView& code() { return dynamic_cast<ui::CodeView&>(m_bench->widget("calls.code")); }
    ui::CodeView& actions() { return dynamic_cast<ui::CodeView&>(m_bench->widget("calls.actions")); }
    QString latestAction() { return m_bench->widget("calls.showActions").accessibleDescription(); }
    bool shows(const QString& name) { return m_bench->window().findChild<QWidget*>(name)->isVisible(); }
    const ui::Selection& selection() { return m_bench->session().selection.get(); }

    static QString textOf(const ui::CodeView& view) { return QString::fromStdString(view.listing().text()); }
    static QModelIndex lineWith(const ui::CodeView& view, const QString& text) {
        return view.model()->match(view.model()->index(0, 0), Qt::DisplayRole, text, 1, Qt::MatchContains).value(0);
    }
    static bool isInView(const ui::CodeView& view, const QString& text) {
        const QRect place = view.visualRect(lineWith(view, text));
        return place.isValid() && place.top() >= 0 && place.bottom() < view.viewport()->height();
    }
    QPoint scrollTo(ui::CodeView& view, const QString& text) {
        view.scrollTo(lineWith(view, text));
        return {30, view.visualRect(lineWith(view, text)).center().y()};
    }
    void clickLine(ui::CodeView& view, const QString& text) {
        m_bench->click(*view.viewport(), scrollTo(view, text));
        m_bench->settle();
    }
    void chooseLanguage(int index) {
        auto& tabs = dynamic_cast<QTabBar&>(m_bench->widget("calls.language"));
        m_bench->click(tabs, tabs.tabRect(index).center());
        m_bench->settle();
    }
    void open(const QString& example) {
        m_bench->window().open(resourcePath("examples/" + example));
        m_bench->settle();
        m_bench->showPanel("calls");
        m_bench->settle();
    }

    std::unique_ptr<MemoryBench> m_bench;

private slots:
    void initTestCase() {
        qputenv("CUDA_VISIBLE_DEVICES", "-1");
        m_bench = std::make_unique<MemoryBench>(QSize(1366, 768));
    }

    void cleanupTestCase() { m_bench.reset(); }

    void init() {
        m_bench->openExample("attachment-lifetimes");
        m_bench->session().selection.select({});
        m_bench->showPanel("calls");
        chooseLanguage(0);
    }

    void selectingANodeLightsItsCallAndScrollsToIt() {
        QCOMPARE(code().selectedText(), QString());
        m_bench->selectNode("fetch");
        QVERIFY(code().selectedText().contains("&fetchNode") && !code().selectedText().contains("KernelNode"));
        QVERIFY(isInView(code(), "cudaGraphAddMemcpyNode1D"));
        m_bench->selectNode("scale");
        QVERIFY(code().selectedText().contains("params.func = (void*)scale;"));
        QVERIFY(isInView(code(), "cudaGraphAddKernelNode"));
        m_bench->keepPicture("calls-node");

        m_bench->setArgument("scale", 3, "5");
        QVERIFY(code().selectedText().contains("float gain = 5.0f;"));
        chooseLanguage(1);
        QVERIFY(code().selectedText().startsWith("scale_node = graph.launch("));
        QVERIFY(isInView(code(), "scale_node = graph.launch("));
        m_bench->keepPicture("calls-python");
    }

    void aLineSelectsItsNodeByMouseAndByKeys() {
        clickLine(code(), "cudaGraphAddMemcpyNode1D");
        QCOMPARE(selection().nodes, std::set{m_bench->node("fetch").id});
        for (int press = 0; press < 3; ++press) {
            m_bench->key(Qt::Key_Up);
        }
        QCOMPARE(selection().nodes, std::set{m_bench->node("scale").id});

        m_bench->key(Qt::Key_C, Qt::ControlModifier);
        QVERIFY(QApplication::clipboard()->text().startsWith("cudaGraphNode_t scaleNode;"));
        m_bench->press("calls.copy");
        QCOMPARE(QApplication::clipboard()->text(), textOf(code()));
    }

    void pointingAtALineHoversItsNode() {
        const QPoint place = code().viewport()->mapTo(&m_bench->window(), scrollTo(code(), "params.gridDim"));
        QTest::mouseMove(m_bench->window().windowHandle(), place);
        QTRY_COMPARE(m_bench->session().selection.hovered(), m_bench->node("scale").id);
    }

    void anEdgeWithDataAndItsCallShareTheSelection() {
        m_bench->openExample("pdl-overlap");
        clickLine(code(), "cudaGraphAddDependencies");
        QVERIFY(selection().edge && selection().nodes.empty());
        QCOMPARE(selection().edge->to, m_bench->node("consume").id);
        QVERIFY(code().selectedText().trimmed().startsWith("cudaGraphEdgeData edge{};"));
        m_bench->keepPicture("calls-edge");
    }

    void theBarNamesEachActionsCallAndOpensThem() {
        m_bench->showPanel("lifetimes");
        m_bench->set("sweeping", "false");
        m_bench->act("applyEdits");
        QCOMPARE(latestAction(), "Instantiate: cudaGraphInstantiate");
        m_bench->setArgument("scale", 3, "3");
        QCOMPARE(latestAction(), "Node update: cudaGraphExecKernelNodeSetParams, cudaUserObjectRetain");
        m_bench->keepPicture("calls-bar");

        m_bench->act("calls.showActions");
        QVERIFY(!shows("calls.code") && isInView(actions(), "// Node update"));
        m_bench->keepPicture("calls-actions");
        m_bench->set("sweeping", "true");
        QTRY_VERIFY(textOf(actions()).contains("cudaUserObjectRelease(scale_v2, 1);"));
        QVERIFY(textOf(actions()).contains("cudaGraphExecUpdate(exec, graph, &info);"));
        clickLine(actions(), "&fetch_v1");
        QCOMPARE(selection().nodes, std::set{m_bench->node("fetch").id});
        QVERIFY(shows("calls.actions"));

        m_bench->selectNode("scale");
        m_bench->settle();
        QVERIFY(!shows("calls.actions") && isInView(code(), "cudaGraphAddKernelNode"));
    }

    void aStreamProgramIsListedAsACapture() {
        m_bench->openExample("stream-capture");
        QVERIFY(textOf(code()).contains("cudaGraphAddKernelNode"));
        m_bench->session().document.edit("Relax", [](Document& document, Graph& /*graph*/) {
            document.streamPrograms.front().mode = CaptureMode::Relaxed;
        });
        m_bench->settle();
        QVERIFY(textOf(code()).contains("cudaStreamCaptureModeRelaxed") && !textOf(code()).contains("cudaGraphAdd"));
        scrollTo(code(), "cudaStreamWaitEvent");
        m_bench->keepPicture("calls-capture");
        m_bench->set("calls.subject", "Graph");
        QVERIFY(textOf(code()).contains("cudaGraphAddKernelNode"));
    }

    void aCallIsFoundAmongTwoThousandNodesAndMoreAreRefused() {
        m_bench->session().reset(largeDocument(GraphShape::Repeating, 2000), {});
        m_bench->settle();
        m_bench->session().selection.select({.nodes = {m_bench->node("n1900").id}});
        QVERIFY(isInView(code(), "(&n1900Node"));
        QVERIFY(code().selectedText().startsWith("cudaGraphNode_t n1900Node;"));

        m_bench->session().reset(largeDocument(GraphShape::Repeating, 10'000), {});
        m_bench->settle();
        QVERIFY(textOf(code()).contains("to 2,000 nodes") && !textOf(code()).contains("cudaGraph"));
    }

    void aProgramsGraphIsListed_data() {
        QTest::addColumn<QString>("example");
        QTest::newRow("snapshot") << "snapshot.heddle";
        QTest::newRow("recording") << "pytorch-encoder.hrec";
    }

    void aProgramsGraphIsListed() {
        QFETCH(const QString, example);
        open(example);
        QVERIFY(textOf(code()).startsWith("// These calls would build"));
        clickLine(code(), "cudaGraphAddKernelNode");
        QCOMPARE(selection().nodes.size(), 1U);
        QCOMPARE(m_bench->session().document.topology().find(*selection().nodes.begin())->kind(), Kind::Kernel);
        m_bench->keepPicture(QString("calls-") + QTest::currentDataTag());
    }
};

HEDDLE_TEST(CallsPanelTest)

} // namespace heddle::test

#include "CallsPanelTest.moc"
