#include "engine/model/Edits.h"
#include "tests/engine/gpu/Bench.h"
#include "tests/support/Suite.h"

#include <ranges>

namespace heddle::test {

class LifetimeTest : public QObject {
    Q_OBJECT

    Graph& graph() { return m_state.version.graphs.front(); }
    NodeId id(const std::string& name) { return graph().find(NodeName(name))->id; }
    void setDigit(const std::string& name, int digit) {
        std::get<Kernel>(editNode(graph(), id(name)).operation).arguments[1] = Number::integer(digit);
    }

    static AttachmentId newest(const std::string& node) {
        for (const auto& [attachment, row] : std::views::reverse(history().attachments())) {
            if (row.made.node.text == node) {
                return attachment;
            }
        }
        throw Error(node + " has no attachment");
    }
    static OwnerId newest(OwnerKind kind) {
        for (const auto& [owner, row] : std::views::reverse(history().owners())) {
            if (row.made.kind == kind) {
                return owner;
            }
        }
        throw Error("There is no such owner.");
    }

    /// Its owners once the driver has had time to act: "graph, executable graph", or "released".
    static QString fate(AttachmentId attachment) {
        const auto isReleased = [&] { return history().attachments().at(attachment).released.has_value(); };
        const bool held = !history().ownersOf(attachment).empty();
        if (idleUntil(isReleased, std::chrono::milliseconds(held ? 20 : 3000))) {
            return "released";
        }
        QStringList kinds;
        for (const OwnerId owner : history().ownersOf(attachment)) {
            kinds << QString::fromStdString(std::string(spell(history().owners().at(owner).made.kind)));
        }
        return kinds.join(", ");
    }

    std::uint32_t valueOf(const std::string& buffer) const { return firstElementOf(m_state.version, buffer); }

    void start(std::string_view members) {
        serve(DestroyRequest{m_state.id});
        m_state = {freshId(), {}, documentWith(members)};
        apply(m_state);
    }

    /// A launch makes `a` 111 and, with "two" appending 2, `b` 222. The switch is no root of the loop,
    /// where CUPTI would make it fault now and then.
    void startNestedConditionals() {
        start(
            R"("nodes": [{"id": "wide", "kind": "kernel", "function": "shape", "grid": 52, "block": 32, "args": ["c"]},
            {"id": "loop", "kind": "conditional", "type": "while", "default": 1, "bodies": [{"nodes": [
              {"id": "one", "kind": "kernel", "function": "append", "grid": 1, "block": 1, "args": ["a", 1]},
              {"id": "test", "kind": "kernel", "function": "below", "grid": 1, "block": 1,
               "args": [{"condition": "loop"}, "a", 100]},
              {"id": "pick", "kind": "conditional", "type": "switch", "cases": 3, "default": 0, "bodies": [{"nodes": [
                {"id": "two", "kind": "kernel", "function": "append", "grid": 1, "block": 1, "args": ["b", 2]}]}]}],
              "edges": [{"from": "one", "to": "pick"}, {"from": "pick", "to": "test"}]}]}],
            "edges": [{"from": "wide", "to": "loop"}])");
    }

    Executable m_state;

private slots:
    void initTestCase() { HEDDLE_NEEDS_GPU(whyNoGpu()) }

    void init() {
        take(step::SetAutoRelease{false});
        start(
            R"("nodes": [{"id": "one", "kind": "kernel", "function": "append", "grid": 1, "block": 1, "args": ["a", 1]},
                 {"id": "two", "kind": "kernel", "function": "append", "grid": 1, "block": 1, "args": ["a", 2]},
                 {"id": "copy", "kind": "memcpy", "from": "a", "to": "b"}],
                 "edges": [{"from": "one", "to": "two"}, {"from": "two", "to": "copy"}])");
    }

    void cleanup() {
        refusalOf(step::LetGo{});
        serve(DestroyRequest{m_state.id});
        take(step::SetAutoRelease{true});
    }

    void theOnlyGraphReleasesEverything() {
        take(step::Destroy{newest(OwnerKind::Executable)});
        QCOMPARE(fate(newest("one")), "graph");
        take(step::Destroy{newest(OwnerKind::Graph)});
        QCOMPARE(fate(newest("one")), "released");
        QCOMPARE(fate(newest("copy")), "released");
    }

    void anExecutableOutlivesItsGraph() {
        take(step::Destroy{newest(OwnerKind::Graph)});
        QCOMPARE(fate(newest("copy")), "executable graph");
        take(step::Launch{m_state.id});
        QCOMPARE(valueOf("b"), 12U);
        take(step::Destroy{newest(OwnerKind::Executable)});
        QCOMPARE(fate(newest("copy")), "released");
    }

    void eachExecutableReleasesOnlyItsOwn() {
        const AttachmentId first = newest("two");
        const ExecutableId older = std::exchange(m_state.id, freshId());
        setDigit("two", 7);
        apply(m_state);
        take(step::Launch{older});
        QCOMPARE(valueOf("b"), 12U);
        serve(DestroyRequest{older});
        QCOMPARE(fate(first), "released");
        QCOMPARE(fate(newest("two")), "graph, executable graph");
        take(step::Launch{m_state.id});
        QCOMPARE(valueOf("b"), 17U);
    }

    void aCloneHoldsWhatItsSourceDid() {
        take(step::Clone{m_state.id});
        serve(DestroyRequest{m_state.id});
        QCOMPARE(fate(newest("one")), "clone");
        take(step::Destroy{newest(OwnerKind::Clone)});
        QCOMPARE(fate(newest("one")), "released");
    }

    void aLaunchInFlightOutlivesItsExecutable() {
        take(step::Launch{m_state.id, true});
        serve(DestroyRequest{m_state.id});
        QCOMPARE(fate(newest("one")), "launch");
        take(step::LetGo{});
        QCOMPARE(fate(newest("one")), "released");
    }

    void theFirstLaunchOfNestedConditionalsCanBeHeld() {
        for (int round = 0; round < 40; ++round) {
            startNestedConditionals();
            take(step::Launch{m_state.id, true});
            setDigit("two", 7);
            apply(m_state);
            // This is refused if the driver waited, and the launch was let go for that.
            take(step::LetGo{});
            QCOMPARE(valueOf("a"), 111U);
            QCOMPARE(valueOf("b"), 222U);
        }
    }

    void nestedConditionalsCanHaveTheirFirstLaunchBehindAHeldOne() {
        startNestedConditionals();
        const ExecutableId first = std::exchange(m_state.id, freshId());
        apply(m_state);
        take(step::Launch{first, true});
        take(step::Launch{m_state.id});
        take(step::LetGo{});
        QCOMPARE(valueOf("a"), 1111U);
        serve(DestroyRequest{first});
    }

    void aHeldLaunchIsLetGoIfTheDriverWaitsForIt() {
        startNestedConditionals();
        take(step::Launch{m_state.id, true});
        const ExecutableId first = std::exchange(m_state.id, freshId());
        // To build and instantiate a conditional, it does.
        apply(m_state);
        QCOMPARE(refusalOf(step::LetGo{}), "No launch is being held.");
        QCOMPARE(valueOf("a"), 111U);
        serve(DestroyRequest{first});
        take(step::Launch{m_state.id});
        QCOMPARE(valueOf("b"), 222U);
    }

    void nestedConditionalsAreTimedAndTracedAgainAndAgain() {
        for (int round = 0; round < 10; ++round) {
            startNestedConditionals();
            const RunPointer result = run(m_state, 4);
            QCOMPARE(valuesOf(*result, "a").front(), 111);
            QCOMPARE(result->totals.size(), 4U);
            QCOMPARE(result->launches.size(), 4U);
            QVERIFY(!spansOf(*result, "two").empty());
        }
    }

    void aLaunchInFlightKeepsTheVersionThatItStartedWith() {
        setDigit("two", 5);
        apply(m_state);
        const AttachmentId setOnTheNode = newest("two");
        take(step::Launch{m_state.id, true});
        QVERIFY(tryRun(m_state).failure.value().message.ends_with("Press “Let go” first."));
        std::get<Kernel>(editNode(graph(), id("two")).operation).priority = -1;
        setDigit("two", 6);
        apply(m_state);
        QCOMPARE(fate(setOnTheNode), "launch");
        take(step::LetGo{});
        QCOMPARE(valueOf("b"), 15U);
        QCOMPARE(fate(setOnTheNode), "released");
        QCOMPARE(fate(newest("two")), "graph, executable graph");
    }

    void codeAndBuffersMayGoWhileALaunchUsesThem() {
        const AttachmentId old = newest("one");
        const auto oldBuffer = workspace().resources().storage(m_state.version, *m_state.version.find(BufferName("b")));
        take(step::Launch{m_state.id, true});
        m_state.version = documentWith(
            R"("nodes": [{"id": "other", "kind": "kernel", "function": "append", "grid": 1, "block": 1, "args": ["c", 9]}])");
        m_state.version.source.edit() += "// another module\n";
        apply(m_state);
        qInfo("After a recompile the launch is %s.", history().hasLaunchInFlight() ? "still held" : "no longer held");
        refusalOf(step::LetGo{});
        QCOMPARE(valueOf("b"), 12U);
        QCOMPARE(fate(old), "released");
        QCOMPARE(valuesOf(*run(m_state), "c")[0], 9);
    }

    void aChildCopyHoldsItsOwnNodes() {
        start(R"("nodes": [{"id": "outer", "kind": "child", "bodies": [{"nodes": [
                 {"id": "near", "kind": "memset", "buffer": "a", "value": 1},
                 {"id": "inner", "kind": "child", "bodies": [{"nodes": [{"id": "deep", "kind": "memset", "buffer": "b", "value": 2}]}]}]}]},
                 {"id": "branch", "kind": "empty"}])");
        const AttachmentId first = newest("deep");
        std::get<Memset>(editNode(graph(), id("deep")).operation).value = Number::integer(3);
        apply(m_state);
        QCOMPARE(fate(first), "executable graph");
        QCOMPARE(fate(newest("deep")), "child copy, executable graph");
        take(step::SetAutoRelease{true});
        QVERIFY(idleUntil([&] { return history().attachments().at(first).released.has_value(); }));
        removeNodes(graph(), {id("near")});
        apply(m_state);
        QCOMPARE(fate(newest("near")), "released");
        removeNodes(graph(), {id("outer")});
        apply(m_state);
        QCOMPARE(fate(newest("deep")), "released");
    }

    void aRefusedChangeRollsItsAttachmentBack() {
        Executable broken = m_state;
        std::get<Kernel>(broken.version.graphs[0].nodes[1].edit().operation).block = {2048};
        QVERIFY(tryRun(broken).failure);
        QVERIFY(history().holdsOf(newest("two")).empty());
        QCOMPARE(fate(newest("two")), "released");
        QCOMPARE(valuesOf(*run(m_state), "b")[0], 12);
    }

    void supersededAttachmentsPileUpUntilASweep() {
        m_state.overrides[NodeName("one")] = graph().find(NodeName("two"))->operation;
        std::vector<AttachmentId> superseded;
        for (int digit = 3; digit <= 7; ++digit) {
            superseded.push_back(newest("two"));
            setDigit("two", digit);
            apply(m_state);
        }
        const OwnerId executable = newest(OwnerKind::Executable);
        const AttachmentId override = newest("one");
        for (const AttachmentId attachment : superseded) {
            QCOMPARE(fate(attachment), "executable graph");
        }
        take(step::SetAutoRelease{true});
        const auto isReleased = [](AttachmentId id) { return history().attachments().at(id).released.has_value(); };
        QVERIFY(idleUntil([&] { return std::ranges::all_of(superseded, isReleased); }));
        QCOMPARE(history().steps().back().taken.kind, StepKind::ReleaseOld);
        QCOMPARE(history().ownersOf(override), std::vector{executable});
        take(step::Launch{m_state.id});
        QCOMPARE(valueOf("b"), 27U);
    }

    void aSweepComesByItself() {
        take(step::SetAutoRelease{true});
        const AttachmentId old = newest("two");
        run(m_state);
        const Nanoseconds lastUse = history().owners().at(newest(OwnerKind::Launch)).end.value();
        setDigit("two", 3);
        QCOMPARE(run(m_state)->update->method, UpdateMethod::Node);
        QVERIFY(idleUntil([&] { return history().attachments().at(old).released.has_value(); }));
        qInfo("Released %s after its last launch.",
              formatTime(*history().attachments().at(old).released - lastUse).c_str());
        QCOMPARE(run(m_state)->update->method, UpdateMethod::None);
    }

    void manyGraphsGoAtOnce() {
        const AttachmentId before = newest("copy");
        std::vector<ExecutableId> ids(64);
        for (ExecutableId& each : ids) {
            apply({each = freshId(), {}, m_state.version});
        }
        for (const ExecutableId each : ids) {
            serve(DestroyRequest{each});
        }
        const auto made =
            std::ranges::subrange(history().attachments().upper_bound(before), history().attachments().end());
        QCOMPARE(std::ranges::distance(made), 64 * 3);
        QVERIFY(idleUntil([&] {
            return std::ranges::all_of(made, [](const auto& row) { return row.second.released.has_value(); });
        }));
    }
};

HEDDLE_TEST(LifetimeTest)

} // namespace heddle::test

#include "LifetimeTest.moc"
