#include "engine/predict/MemoryPeak.h"
#include "engine/protocol/Client.h"
#include "tests/engine/gpu/Bench.h"
#include "tests/support/Suite.h"

#include <cstring>

namespace heddle::test {

class GraphMemoryTest : public QObject {
    Q_OBJECT

    static constexpr std::uint64_t mebibyte = 1U << 20U;

    static MemoryCounters counters() { return history().sources().at(graphMemory).samples.back().counters; }
    static const History::Allocation& latest() { return history().allocations().rbegin()->second; }

    static std::size_t freeMemory() {
        std::size_t free = 0;
        std::size_t all = 0;
        CU(cuMemGetInfo, &free, &all);
        return free;
    }

    static std::uint32_t firstWord(AllocationId allocation) {
        std::uint32_t word = 0;
        std::memcpy(&word, serve(StepRequest{step::Read{allocation}}).read.value().bytes.data(), sizeof word);
        return word;
    }

    /// Sets an allocation that nothing frees.
    Executable escaping(int value, bool autoFree) const {
        Executable state{m_id,
                         {},
                         documentWith(fmt::format(
                             R"("nodes": [{{"id": "make", "kind": "alloc", "buffer": "temp"}},
               {{"id": "set", "kind": "memset", "buffer": "temp", "value": {}}}], "edges": [{{"from": "make", "to": "set"}}])",
                             value))};
        state.version.graphs.front().flags.autoFree = autoFree;
        return state;
    }

    /// Three temporaries, side by side or one after another.
    static Document temporaries(Bytes size, bool chained) {
        Document document = documentWith(R"("nodes": [])");
        Graph& graph = document.graphs.front();
        for (std::uint32_t number = 0; number < 3; ++number) {
            const BufferName name(fmt::format("t{}", number));
            document.buffers.push_back({name, ElementType::U8, size.value, MemoryKind::Graph});
            for (const Operation& operation :
                 {Operation(Alloc{name}), {Memset{{name}, Number::integer(1)}}, {Free{name}}}) {
                const auto count = static_cast<std::uint32_t>(graph.nodes.size());
                graph.nodes.emplace_back(Node{{count + 1}, NodeName(fmt::format("n{}", count)), operation});
                if (count > 0 && (chained || kindOf(operation) != Kind::Alloc)) {
                    graph.edges.push_back({{count}, {count + 1}});
                }
            }
        }
        return document;
    }

    ExecutableId m_id;

private slots:
    void initTestCase() { HEDDLE_NEEDS_GPU(whyNoGpu()) }

    void init() {
        m_id = freshId();
        take(step::Trim{graphMemory});
        take(step::ResetHigh{graphMemory});
    }

    void cleanup() {
        serve(DestroyRequest{m_id});
        for (const auto& [id, allocation] : std::map(history().allocations())) {
            if (!allocation.end && allocation.made.origin == AllocationOrigin::Escaped) {
                take(step::Free{id});
            }
        }
        take(step::Synchronize{});
    }

    void anEscapedAllocationIsReadAndFreedByHand() {
        const Bytes usedBefore = counters().used;
        apply(escaping(7, false));
        const CUdeviceptr address = workspace().executable(m_id).bindings().allocations.at(BufferName("temp"));
        take(step::Launch{m_id});
        QVERIFY(address != 0 && latest().made.address == address && latest().made.size == Bytes{16});
        QCOMPARE(std::to_string(latest().made.launch), history().owners().rbegin()->second.made.name);
        QCOMPARE(firstWord(latest().made.id), 7U);
        take(step::Free{latest().made.id});
        take(step::Synchronize{});
        const MemoryCounters afterFree = counters();
        QVERIFY(afterFree.used > Bytes{} && afterFree.reserved > Bytes{});
        serve(DestroyRequest{m_id});
        take(step::Trim{graphMemory});
        QCOMPARE(counters().used, usedBefore);
        QVERIFY(counters().usedHigh >= afterFree.used && counters().reservedHigh >= afterFree.reserved);
        take(step::ResetHigh{graphMemory});
        QVERIFY(counters().usedHigh <= counters().used);
    }

    void aRelaunchIsRefusedUntilAnotherGraphFreesTheAllocation() {
        apply(escaping(7, false));
        take(step::Launch{m_id});
        const AllocationId first = latest().made.id;
        QVERIFY(QString::fromStdString(refusalOf(step::Launch{m_id})).contains("temp from launch"));
        QCOMPARE(firstWord(first), 7U);
        take(step::Free{first, true});
        QCOMPARE(history().allocations().at(first).freedBy, FreedBy::AnotherGraph);
        take(step::Launch{m_id});
        QVERIFY(latest().made.id > first);
    }

    void autoFreeReusesTheAddressAndTheLastAllocationOutlivesTheExecutable() {
        apply(escaping(7, true));
        take(step::Launch{m_id});
        const Allocated first = latest().made;
        apply(escaping(8, true));
        take(step::Launch{m_id});
        QCOMPARE(history().allocations().at(first.id).freedBy, FreedBy::AutoFree);
        QCOMPARE(latest().made.address, first.address);
        serve(DestroyRequest{m_id});
        take(step::Trim{graphMemory});
        QCOMPARE(firstWord(latest().made.id), 8U);
    }

    void aRunFreesWhatTheLastOneLeftAndSurvivesASweep() {
        run(escaping(7, false), 3);
        const AllocationId first = latest().made.id;
        QCOMPARE(valuesOf(*run(escaping(8, false), 3), "temp")[0], 8);
        QCOMPARE(history().allocations().at(first).freedBy, FreedBy::Run);
        workspace().releaseOldNow();
        QCOMPARE(firstWord(latest().made.id), 8U);
        QCOMPARE(history().steps().back().taken.kind, StepKind::ReleaseOld);
        QCOMPARE(valuesOf(*run(escaping(9, false), 3), "temp")[0], 9);
    }

    void theDriverMapsWhatThePlanPredicts_data() {
        QTest::addColumn<bool>("chained");
        QTest::addColumn<int>("gibibytes");
        QTest::addRow("side by side") << false << 3;
        QTest::addRow("chained") << true << 1;
    }

    void theDriverMapsWhatThePlanPredicts() {
        QFETCH(const bool, chained);
        QFETCH(const int, gibibytes);
        const Bytes usedBefore = counters().used;
        const RunPointer result = run(temporaries({1024 * mebibyte}, chained), m_id);
        QCOMPARE(graphMemoryPeak(result->document, result->topology).value, 1024 * mebibyte * gibibytes);
        QCOMPARE(counters().used.value - usedBefore.value, 1024 * mebibyte * gibibytes);
    }

    void aZeroSizedAllocationIsRefused() {
        const Outcome outcome = tryRun({m_id, {}, temporaries({}, true)});
        QCOMPARE(outcome.failure.value().kind, FailureKind::Refused);
    }

    void runningOutOfMemoryNamesTheBufferAndTheNextRunWorks_data() {
        QTest::addColumn<QString>("memory");
        QTest::addRow("device") << "device";
        QTest::addRow("pool") << "pool";
        QTest::addRow("graph") << "graph";
    }

    void runningOutOfMemoryNamesTheBufferAndTheNextRunWorks() {
        QFETCH(const QString, memory);
        const auto document = [&](std::uint64_t count) {
            const bool allocates = memory == "graph";
            return documentWith(fmt::format(
                R"("buffers": [{{"id": "huge", "type": "u8", "count": {}, "memory": "{}"}}], "nodes": [{},
                   {{"id": "set", "kind": "memset", "buffer": "huge", "value": 5}}], "edges": [{{"from": "first", "to": "set"}}])",
                count, memory.toStdString(),
                allocates ? R"({"id": "first", "kind": "alloc", "buffer": "huge"})"
                          : R"({"id": "first", "kind": "empty"})"));
        };
        const Bytes total = workspace().resources().gpu().info().memory;
        const std::size_t freeBefore = freeMemory();
        const Bytes tooMuch = total + Bytes{4096 * mebibyte};
        const QString message = tryRun({m_id, {}, document(tooMuch.value)}).failure.value().message.c_str();
        qInfo("%s", qPrintable(message));
        QVERIFY(message.contains("huge") && message.contains(formatBytes(tooMuch).c_str()) &&
                message.contains(formatBytes(total).c_str()));
        QVERIFY(counters().reserved < Bytes{1024 * mebibyte});
        QVERIFY2(freeMemory() > freeBefore / 2, "The failed run still holds the GPU's memory.");
        QCOMPARE(valuesOf(*run(document(4), m_id), "huge")[3], 5);
    }

    void aLaunchThatRunsOutOfMemoryEndsItsProcessAndGivesAllBack() {
        const std::size_t freeBefore = freeMemory();
        const Document document = documentWith(fmt::format(
            R"("buffers": [{{"id": "most", "type": "u8", "count": {}, "memory": "graph"}}],
               "nodes": [{{"id": "make", "kind": "alloc", "buffer": "most"}}])",
            freeBefore / 5 * 3));
        Client client;
        const auto launch = [&](ExecutableId id) {
            client.ask(ApplyRequest{runRequestFor({id, {}, document}, 0)}, std::chrono::seconds(60));
            return client.ask(StepRequest{step::Launch{id}}, std::chrono::seconds(60)).back();
        };
        QVERIFY(std::holds_alternative<Done>(launch({1})));
        const Failed failure = std::get<Failed>(launch({2}));
        qInfo("%s", failure.message.c_str());
        QCOMPARE(failure.kind, FailureKind::Fault);
        QVERIFY(QString(failure.message.c_str()).contains("for most, but the GPU has"));
        QTRY_VERIFY(freeMemory() > freeBefore / 10 * 9);
        QVERIFY(std::holds_alternative<Done>(launch({2})));
    }
};

HEDDLE_TEST(GraphMemoryTest)

} // namespace heddle::test

#include "GraphMemoryTest.moc"
