#include "engine/gpu/compile/Inspect.h"
#include "tests/engine/gpu/Bench.h"
#include "tests/support/Suite.h"

namespace heddle::test {

/// The producer works 120 µs and triggers at 20. The consumer works 30 µs, waits, and works 20.
class OverlapTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase() { HEDDLE_NEEDS_GPU(whyNoGpu()) }

    void eachEdgeFormStartsAndReleasesTheConsumerOnTime_data() {
        QTest::addColumn<QString>("type");
        QTest::addColumn<double>("start");
        QTest::addColumn<double>("waited");
        QTest::addColumn<double>("result");
        QTest::newRow("full") << "full" << 120.0 << 0.0 << 8.0;
        QTest::newRow("programmatic") << "programmatic" << 20.0 << 70.0 << 8.0;
        QTest::newRow("at launch") << "programmatic_at_launch" << 0.0 << 90.0 << 8.0;
        QTest::newRow("launch order reads stale memory") << "launch_order" << 0.0 << 0.0 << 1.0;
    }

    void eachEdgeFormStartsAndReleasesTheConsumerOnTime() {
        QFETCH(const QString, type);
        QFETCH(const double, start);
        QFETCH(const double, waited);
        const Document document = documentWith(fmt::format(
            R"("nodes": [{{"id": "p", "kind": "kernel", "function": "produce", "grid": 1, "block": 32, "args": ["a"]}},
                         {{"id": "c", "kind": "kernel", "function": "consume", "grid": 1, "block": 32, "args": ["a", "b"]}}],
               "edges": [{{"from": "p", "to": "c", "type": "{}"}}])",
            type.toStdString()));
        const RunPointer measured = run(document, freshId(), 9);
        Run result = *measured;
        std::ranges::sort(result.launches, {},
                          [&trace = *result.trace](auto launch) { return extentOf(trace, trace[launch])->length(); });
        std::swap(result.launches[0], result.launches[4]);
        const Span producer = spansOf(result, "p").at(0);
        const Span consumer = spansOf(result, "c").at(0);
        qInfo("trigger %.2f, producer ends %.2f; consumer starts %.2f, waits %.2f to %.2f, ends %.2f; untraced %.2f",
              toMicroseconds(producer.trigger.value()), toMicroseconds(producer.end), toMicroseconds(consumer.start),
              toMicroseconds(consumer.waitStart.value()), toMicroseconds(consumer.waitEnd.value()),
              toMicroseconds(consumer.end), toMicroseconds(result.totals.back()));
        const auto near = [](Nanoseconds time, double expected) {
            return std::abs(toMicroseconds(time) - expected) < 3;
        };
        QVERIFY(near(*producer.trigger, 20));
        QVERIFY(near(consumer.start, start));
        QVERIFY(near(*consumer.waitStart - consumer.start, 30));
        QVERIFY(near(*consumer.waitEnd - *consumer.waitStart, waited));
        QTEST(valuesOf(result, "b")[0], "result");
    }

    void onlyCodeThatIsTracedAndTriggersHasStamps_data() {
        QTest::addColumn<QString>("body");
        QTest::addColumn<bool>("traced");
        QTest::addColumn<bool>("timed");
        QTest::newRow("plain") << "*x = 1;" << false << false;
        QTest::newRow("triggers") << "cudaTriggerProgrammaticLaunchCompletion();" << true << false;
        QTest::newRow("has a global") << "cudaTriggerProgrammaticLaunchCompletion(); ++seen;" << true << true;
    }

    void onlyCodeThatIsTracedAndTriggersHasStamps() {
        QFETCH(const QString, body);
        Document document;
        document.source = "__device__ int seen; __global__ void k(int* x) {" + body.toStdString() + "}";
        document.facts = cuda::inspectCode({*document.source});
        const auto hasStamps = [&](cuda::Stamping stamping) {
            const KernelFacts& kernel = document.facts.value()->kernels.front();
            const auto module = workspace().resources().module(document, kernel, stamping);
            try {
                return module->variable("heddleStamps") != 0;
            } catch (const cuda::DriverError&) {
                return false;
            }
        };
        QTEST(hasStamps(cuda::Stamping::On), "traced");
        QTEST(hasStamps(cuda::Stamping::Off), "timed");
    }
};

HEDDLE_TEST(OverlapTest)

} // namespace heddle::test

#include "OverlapTest.moc"
