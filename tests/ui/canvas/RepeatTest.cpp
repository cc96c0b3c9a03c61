#include "engine/model/Formulas.h"
#include "engine/model/Repeats.h"
#include "tests/support/Suite.h"
#include "tests/ui/canvas/Samples.h"

#include <QComboBox>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <QSpinBox>

using namespace heddle;
using namespace heddle::test;

namespace {

/// start → (up → down) → end, in which the middle two stand CHUNKS times and share two halves of `stage`.
Document pipelineSample(const std::string& chunks = "8") {
    Document document = readDocument(R"({"heddle": 1,
        "buffers": [{"id": "in", "type": "f32", "count": 65536, "memory": "pinned"},
                    {"id": "stage", "type": "f32", "count": 128, "memory": "device"},
                    {"id": "out", "type": "f32", "count": 65536, "memory": "pinned"}],
        "nodes": [{"id": "start", "kind": "empty"},
                  {"id": "up", "kind": "memcpy", "from": "in", "to": "stage", "count": 64},
                  {"id": "down", "kind": "memcpy", "from": "stage", "to": "out", "count": 64},
                  {"id": "aside", "kind": "empty"},
                  {"id": "end", "kind": "empty"}],
        "edges": [{"from": "start", "to": "up"}, {"from": "up", "to": "down"}, {"from": "down", "to": "end"},
                  {"from": "start", "to": "aside"}, {"from": "aside", "to": "end"}]})",
                                     "pipeline");
    document.constants = {{"CHUNKS", chunks}};
    Graph& graph = document.graphs.front();
    Node& up = graph.nodes[1].edit();
    Node& down = graph.nodes[2].edit();
    graph.groups = {
        {"chunk",
         {up.id, down.id},
         Repeat{.edges = {{{down.id, up.id}, 2}}, .formulas = {{"count", {"CHUNKS", Number::natural(2)}}}}}};
    const ConstantValues values = formulaValues(document);
    setFormula(up.operation, "from/offset", "i * 64", values);
    setFormula(up.operation, "to/offset", "i % 2 * 64", values);
    setFormula(down.operation, "from/offset", "i % 2 * 64", values);
    setFormula(down.operation, "to/offset", "i * 64", values);
    resolve(document);
    return document;
}

} // namespace

class RepeatTest : public QObject {
    Q_OBJECT

    const Graph& graph() { return m_driver->session().document.graph(); }
    const ui::Scene& scene() { return m_driver->canvas().scene(); }
    const ui::GroupFrame& frame() { return scene().annotations().frames().at(0); }
    QPoint title() { return onCanvas(*m_driver, frame().header().center()); }
    void choose(QPoint point, const QString& entry) {
        m_driver->rightClick(point);
        m_driver->chooseFromMenu(entry);
    }
    template <class Field>
    static Field& field(QWidget& dialog, const char* name) {
        return *dialog.findChild<Field*>(name);
    }

    std::unique_ptr<WindowDriver> m_driver;

private slots:
    void initTestCase() { m_driver = std::make_unique<WindowDriver>(); }
    void init() { load(*m_driver, pipelineSample()); }
    void cleanupTestCase() { m_driver.reset(); }

    void aRepeatedGroupIsOneFrameAroundItsOwnCards() {
        QCOMPARE(graph().nodes.size(), 3U + 8 * 2);
        QCOMPARE(scene().cards().size(), 5U);
        QCOMPARE(frame().caption(), "8 × chunk · i = 0…7 · side by side");
        QCOMPARE(frame().backEdges.at(0).label, "i − 2");
        QVERIFY(scene().cardsIn(frame().box) == frame().nodes);
        m_driver->canvas().setFocus();
        m_driver->key(Qt::Key_A, Qt::ControlModifier);
        QCOMPARE(selectedNames(m_driver->session()), "start up down aside end");
    }

    void laterRepeatsDoNotFoldTheGraph() {
        load(*m_driver, pipelineSample("150"));
        QVERIFY(!m_driver->canvas().isFolded());
        m_driver->canvas().folds().foldAll();
        m_driver->settle();
        QCOMPARE(scene().cardsIn(scene().bounds()).size(), 5U);
    }

    void aLaterRepeatShowsOnItsOriginal() {
        m_driver->session().selection.reveal({.nodes = {m_driver->node("down[5]").id}});
        QVERIFY(m_driver->canvas().marks().isSelected(m_driver->node("down").id));
        QVERIFY(!m_driver->canvas().marks().isSelected(m_driver->node("up").id));

        // Only the last two repeats reach past the ends of `in` and `out`.
        QVERIFY(!m_driver->canvas().marks().badgeOf(m_driver->node("up").id));
        m_driver->session().document.edit("Shrink",
                                          [](Document& document, Graph&) { document.buffers[0].count = 384; });
        m_driver->settle();
        QVERIFY(m_driver->canvas().marks().badgeOf(m_driver->node("up").id).value_or(ui::Badge{}).severity ==
                Severity::Error);
    }

    void theTitleSelectsAndMovesTheNodes() {
        m_driver->click(m_driver->canvas(), title());
        QCOMPARE(selectedNames(m_driver->session()), "up down");
        const QRect down = m_driver->cardOf("down");
        const QRect end = m_driver->cardOf("end");
        m_driver->drag(m_driver->canvas(), title() + QPoint(30, 0), title() + QPoint(30, 60));
        QVERIFY((m_driver->cardOf("down").topLeft() - down.topLeft() - QPoint(0, 60)).manhattanLength() <= 6);
        QCOMPARE(m_driver->cardOf("end"), end);
        QCOMPARE(m_driver->session().document.undoStack().index(), 1);
    }

    void theDialogRepeatsASelection() {
        Document document = chainSample();
        document.constants = {{"N", "2"}};
        load(*m_driver, document);
        m_driver->selectNode("b");
        m_driver->selectNode("c", Qt::ShiftModifier);
        m_driver->answerDialog([&] { m_driver->command("Repeat…"); },
                               [](QWidget& dialog) {
                                   field<QLineEdit>(dialog, "repeat.title").setText("step");
                                   field<QLineEdit>(dialog, "repeat.count").setText("N + 1");
                                   field<QPushButton>(dialog, "repeat.addEdge").click();
                                   field<QSpinBox>(dialog, "repeat.back").setValue(2);
                                   field<QPushButton>(dialog, "repeat.accept").click();
                               });
        m_driver->settle();
        QCOMPARE(frame().caption(), "3 × step · i = 0…2 · side by side");
        QVERIFY(edgeList(graph()).contains("c>b[2]"));
        m_driver->session().document.edit("N", [](Document& edited, Graph&) { setConstant(edited, "N", "4"); });
        QCOMPARE(frame().title, "5 × step");
    }

    void aRefusalStaysInTheDialog() {
        QStringList problems;
        m_driver->answerDialog([&] { m_driver->doubleClick(m_driver->canvas(), title()); },
                               [&](QWidget& dialog) {
                                   for (const char* count : {"0", "1000000000", "3"}) {
                                       field<QLineEdit>(dialog, "repeat.count").setText(count);
                                       field<QComboBox>(dialog, "repeat.order").setCurrentIndex(1);
                                       field<QPushButton>(dialog, "repeat.accept").click();
                                       problems << field<QLabel>(dialog, "repeat.problem").text();
                                   }
                               });
        QVERIFY2(problems[0].contains("whole number") && problems[1].contains("limit"),
                 qPrintable(problems.join('\n')));
        QCOMPARE(frame().caption(), "3 × chunk · i = 0…2 · chained");
        QCOMPARE(frame().backEdges.size(), 1U);
        QCOMPARE(m_driver->session().document.undoStack().index(), 1);
    }

    void unrollingGivesEachRepeatItsCards() {
        choose(title(), "Unroll");
        m_driver->settle();
        QCOMPARE(scene().cards().size(), 19U);
        QVERIFY(!cardsOverlap(scene()));
        QCOMPARE(frame().caption(), "chunk");
        QCOMPARE(m_driver->node("up[3]").as<Memcpy>()->from.offset, 192U);
    }

    void aFrameIsRemovedMadeRenamedAndGrown() {
        choose(title(), "Remove the frame");
        QCOMPARE(graph().nodes.size(), 5U);
        QVERIFY(scene().annotations().frames().empty());
        m_driver->key(Qt::Key_G, Qt::ControlModifier);
        m_driver->key(Qt::Key_F2);
        m_driver->type("<b>both\n");
        QCOMPARE(frame().caption(), "<b>both");
        m_driver->selectNode("end", Qt::ShiftModifier);
        m_driver->key(Qt::Key_G, Qt::ControlModifier);
        QCOMPARE(frame().nodes.size(), 3U);
        QCOMPARE(frame().caption(), "<b>both");
    }

    void aNodeAddedInTheFrameRepeatsToo() {
        m_driver->canvas().drop(*std::ranges::find(ui::stencils(), Kind::Empty, &ui::Stencil::kind),
                                m_driver->middleOfEdge("up", "down"));
        QVERIFY(edgeList(graph()).contains("up[7]>empty[7]"));
    }

    void aPastedGroupStillRepeats() {
        m_driver->click(m_driver->canvas(), title());
        m_driver->key(Qt::Key_D, Qt::ControlModifier);
        QCOMPARE(m_driver->node("up2[7]").as<Memcpy>()->from.offset, 448U);
        QVERIFY(!frame().box.intersects(scene().annotations().frames().at(1).box));
        m_driver->key(Qt::Key_C, Qt::ControlModifier);
        load(*m_driver, Document{.constants = {{"i", "5"}}});
        m_driver->canvas().setFocus();
        m_driver->key(Qt::Key_V, Qt::ControlModifier);
        QCOMPARE(m_driver->toast(), "");
        QCOMPARE(frame().caption(), "8 × chunk · i2 = 0…7 · side by side");
        QCOMPARE(m_driver->node("up2[7]").as<Memcpy>()->from.offset, 448U);
    }

    void aChildGraphTakesThePlaceOfAPartOfTheGroup() {
        choose(m_driver->cardOf("down").center(), "Move into a child graph");
        QVERIFY(edgeList(graph()).contains("child[1]>up[3]"));
        m_driver->session().selection.reveal({.nodes = {m_driver->node("down[3]").id}});
        QVERIFY(m_driver->session().selection.scope().parent == m_driver->node("child").id);
    }
};

HEDDLE_TEST(RepeatTest)
#include "RepeatTest.moc"
