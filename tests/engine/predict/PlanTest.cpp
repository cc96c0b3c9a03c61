#include "engine/model/Edits.h"
#include "engine/predict/Executable.h"
#include "tests/engine/model/Samples.h"
#include "tests/support/Suite.h"

namespace heddle::test {

class PlanTest : public QObject {
    Q_OBJECT

    static constexpr const char* base = R"("source": ["code"], "flags": {"upload": false},
        "buffers": [{"id": "x", "type": "f32", "count": 64}, {"id": "y", "type": "f32", "count": 65, "memory": "device"},
                    {"id": "t", "type": "f32", "count": 66, "memory": "graph"}],
        "nodes": [{"id": "make", "kind": "alloc", "buffer": "t"},
                  {"id": "set", "kind": "memset", "buffer": "x", "value": 0, "count": 4},
                  {"id": "rows", "kind": "memset", "buffer": "x", "value": 1, "count": 2, "rows": 3},
                  {"id": "k", "kind": "kernel", "function": "f", "grid": [8], "block": [1], "cluster": [2], "args": [1]},
                  {"id": "l", "kind": "kernel", "function": "g", "grid": [1], "block": [1]},
                  {"id": "copy", "kind": "memcpy", "from": "x", "to": "y"},
                  {"id": "if", "kind": "conditional", "type": "if", "default": 1},
                  {"id": "end", "kind": "empty"}],
        "edges": [{"from": "k", "to": "l"}, {"from": "set", "to": "copy"}, {"from": "rows", "to": "copy"}])";

    static Plan planBetween(const Document& before, const Document& after) {
        return planUpdate({before, Topology(before.graphs[0])}, {after, Topology(after.graphs[0])});
    }

private slots:
    void anEditTakesTheCheapestMethodThatTheDriverApplies_data() {
        QTest::addColumn<QString>("from");
        QTest::addColumn<QString>("to");
        QTest::addColumn<QString>("route");
        QTest::addColumn<QString>("because");
        const auto row = [](const char* from, const char* to, const char* method, const char* because) {
            QTest::newRow(to) << from << to << method << because;
        };
        row(R"("kind": "empty")", R"("kind": "empty", "at": [1, 2])", "none", "");
        row(R"("copy")", R"("renamed")", "none", "");
        row(R"("count": 64)", R"("count": 64, "pattern": "ramp")", "none", "");
        row(R"("args": [1])", R"("args": [2])", "node", "arguments of k");
        row(R"("code")", R"("new code")", "node", "compiled code");
        row(R"("count": 65)", R"("count": 99)", "node", "buffer y of copy");
        row(R"("value": 1)", R"("value": 2)", "node", "value of rows");
        row(R"("count": 4)", R"("count": 5)", "whole", "size");
        row(R"("count": 66)", R"("count": 67)", "whole", "can resize it");
        row(R"("memory": "device")", R"("memory": "pinned")", "whole", "kind of memory");
        row(R"("cluster": [2])", R"("cluster": [4])", "instantiate", "keeps the clusters");
        row(R"("args": [1])", R"("args": [1], "priority": -1)", "whole", "attribute");
        row(R"("default": 1)", R"("default": 0)", "whole", "handle");
        row(R"("cluster": [2])", R"("priority": 0)", "instantiate", "keeps the clusters");
        row(R"("args": [1])", R"("args": [1], "cooperative": true)", "instantiate", "cooperative");
        row(R"("memory": "device")", R"("memory": "pool")", "instantiate", "pool");
        row(R"("rows": 3)", R"("rows": 4)", "instantiate", "2-D");
        row(R"("type": "if")", R"("type": "while")", "instantiate", "type");
        row(R"("upload": false)", R"("upload": true)", "instantiate", "flags");
        row(R"("kind": "empty")", R"("kind": "child")", "instantiate", "kind");
        row(R"("kind": "empty")", R"("kind": "empty"}, {"id": "more", "kind": "empty")", "instantiate",
            "more was added");
        row(R"("to": "l")", R"("to": "l", "type": "programmatic")", "instantiate", "default to programmatic");
        row(R"("set", "to": "copy"}, {"from": "rows")", R"("rows", "to": "copy"}, {"from": "set")", "instantiate",
            "Same nodes and edges, different dependency order");
    }

    void anEditTakesTheCheapestMethodThatTheDriverApplies() {
        QFETCH(const QString, from);
        QFETCH(const QString, to);
        QFETCH(const QString, because);
        QVERIFY(QString(base).contains(from));
        const Plan plan = planBetween(parsed(base), parsed(QString(base).replace(from, to).toStdString()));
        QTEST(QString::fromStdString(std::string(spell(plan.method))), "route");
        const QString message = plan.reasons.empty() ? "" : plan.reasons[0].message.c_str();
        QVERIFY2(message.contains(because), qPrintable(message));
    }

    void aSetIntoAResizedAllocationIsInstantiated() {
        const QString text = QString(base).replace(R"("buffer": "x", "value": 0)", R"("buffer": "t", "value": 0)");
        const Document resized = parsed(QString(text).replace("66", "67").toStdString());
        QCOMPARE(planBetween(parsed(text.toStdString()), resized).method, UpdateMethod::Instantiate);
    }

    void aNestedSetOfGraphMemoryIsInstantiated() {
        const QString text = QString(base).replace(
            R"("kind": "empty")",
            R"("kind": "child", "bodies": [{"nodes": [{"id": "s", "kind": "memset", "buffer": "t", "value": 77}]}])");
        QCOMPARE(
            planBetween(parsed(text.toStdString()), parsed(QString(text).replace("77", "78").toStdString())).method,
            UpdateMethod::Instantiate);
    }

    void aKernelThatBecomesCooperativeIsEnabledAgain() {
        Executable executable{.version = parsed(base), .disabled = {NodeName("k")}};
        const Document next = parsed(QString(base).replace(R"("args": [1])", R"("cooperative": true)").toStdString());
        takeGraph(executable, next, next.graphs[0]);
        QVERIFY(executable.disabled.empty() && whyNotDisable(executable, NodeName("k")));
    }

    void disablingIsANodeUpdateExceptOfAMemset() {
        const auto between = [](std::set<NodeName> before, std::set<NodeName> after) {
            return planUpdate(Executable{.version = parsed(base), .disabled = std::move(before)},
                              Executable{.version = parsed(base), .disabled = std::move(after)});
        };
        const NodeName kernel("k");
        const NodeName set("set");
        QCOMPARE(between({set}, {set}).method, UpdateMethod::None);
        QCOMPARE(between({}, {set}).method, UpdateMethod::Instantiate);
        QCOMPARE(between({set}, {}).method, UpdateMethod::Instantiate);
        QCOMPARE(between({set}, {set, kernel}).method, UpdateMethod::Node);
        QCOMPARE(between({kernel}, {}).reasons.at(0).message, "k was enabled in this executable graph.");
        QCOMPARE(between({kernel}, {kernel, set}).reasons.at(1).message, "k was disabled in this executable graph.");
    }

    void manyChangesAreOneWholeUpdate() {
        Document before;
        for (int index = 0; index < 100; ++index) {
            addNode(before.graphs[0], {.operation = Kernel{}});
        }
        Document after = before;
        after.source = std::string("new code");
        QCOMPARE(planBetween(before, after).method, UpdateMethod::Graph);
    }

    void anExecutableOverridesOnlyWhatANodeCanCarry() {
        Executable executable{.version = parsed(base)};
        const NodeName name("k");
        Kernel kernel = *executable.graph().find(name)->as<Kernel>();
        kernel.grid = {16};
        QVERIFY(!whyNotOverride(executable, name, kernel));
        executable.overrides[name] = kernel;
        QCOMPARE(effectiveGraph(executable).find(name)->as<Kernel>()->grid.x, 16U);
        kernel.cooperative = true;
        QVERIFY(whyNotOverride(executable, name, kernel) && whyNotOverride(executable, name, Empty{}));
        QVERIFY(whyNotDisable(executable, NodeName("end")) && whyNotDisable(executable, NodeName("absent")));

        executable.disabled = {name, NodeName("set")};
        const Document next = parsed(R"("nodes": [{"id": "set", "kind": "memset", "buffer": "x", "value": 0}])");
        takeGraph(executable, next, next.graphs[0]);
        QVERIFY(executable.overrides.empty() && executable.disabled == std::set{NodeName("set")});
    }
};

HEDDLE_TEST(PlanTest)

} // namespace heddle::test

#include "PlanTest.moc"
