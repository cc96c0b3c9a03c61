#include "engine/predict/TimedCopies.h"
#include "tests/engine/analysis/MadeUp.h"
#include "tests/support/Suite.h"

namespace heddle::test {

class TimedCopiesTest : public QObject {
    Q_OBJECT

private slots:
    void onlySmallGraphsThatVaryAndKeepNoMemoryAreCopied_data() {
        QTest::addColumn<QString>("nodes");
        QTest::addColumn<QString>("edges");
        QTest::addColumn<bool>("copied");
        QString many = "loop:conditional";
        for (int node = 0; node < 256; ++node) {
            many += QString(" k%1").arg(node);
        }
        QTest::newRow("kernels") << "a b" << "a>b" << false;
        QTest::newRow("a memcpy") << "a b:memcpy" << "a>b" << true;
        QTest::newRow("a memcpy of graph memory") << "a:alloc b:memcpy f:free" << "a>b b>f" << false;
        QTest::newRow("a loop") << "loop:conditional loop/a" << "" << true;
        QTest::newRow("memory that is freed") << "a:alloc loop:conditional f:free" << "a>loop loop>f" << true;
        QTest::newRow("memory that is kept") << "a:alloc loop:conditional" << "a>loop" << false;
        QTest::newRow("257 nodes") << many << "" << false;
    }

    void onlySmallGraphsThatVaryAndKeepNoMemoryAreCopied() {
        QFETCH(const QString, nodes);
        QFETCH(const QString, edges);
        const Document document = sketch(nodes.toStdString(), edges.toStdString());
        QTEST(isTimedOnCopies(Topology(document.graphs.front())), "copied");
    }

    void onlyAConditionalNeedsTracingFromItsInstantiation() {
        const Topology loop(sketch("loop:conditional", "").graphs.front());
        QVERIFY(mustTraceFirstLaunch(loop, true));
        QVERIFY(!mustTraceFirstLaunch(loop, false));
        QVERIFY(!mustTraceFirstLaunch(Topology(sketch("a", "").graphs.front()), true));
    }

    void aGraphIsTimedWhereHeddleCostsItLeast() {
        using enum TimingMethod;
        const auto methodFor = [](const char* nodes, bool hasCupti, bool isHelper) {
            return timingMethodFor(Topology(sketch(nodes, "").graphs.front()), hasCupti, isHelper);
        };
        QCOMPARE(methodFor("a", true, false), BareExecutables);
        QCOMPARE(methodFor("a:alloc f:free", true, false), OwnExecutable);
        QCOMPARE(methodFor("loop:conditional", true, false), ProcessWithoutCupti);
        QCOMPARE(methodFor("loop:conditional", false, false), BareExecutables);
        QCOMPARE(methodFor("loop:conditional", true, true), OwnExecutable);
        QCOMPARE(methodFor("a:alloc loop:conditional f:free", false, true), BareExecutables);
        QCOMPARE(methodFor("a:alloc loop:conditional", false, true), OwnExecutable);
    }
};

HEDDLE_TEST(TimedCopiesTest)

} // namespace heddle::test

#include "TimedCopiesTest.moc"
