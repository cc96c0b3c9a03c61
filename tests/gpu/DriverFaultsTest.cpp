#include "engine/cuda/DriverFaults.h"
#include "engine/document/DocumentFile.h"
#include "tests/support/Suite.h"

namespace heddle::test {

/// These need no GPU.
class DriverFaultsTest : public QObject {
    Q_OBJECT

    static std::string body(std::string_view nodes, std::string_view edges = "") {
        return fmt::format(R"({{"nodes": [{}], "edges": [{}]}})", nodes, edges);
    }

    static std::string conditional(std::string_view name, std::string_view type, const std::string& bodies = body("")) {
        return fmt::format(R"({{"id": "{}", "kind": "conditional", "type": "{}", "bodies": [{}]}})", name, type,
                           bodies);
    }

    static std::string edge(std::string_view from, std::string_view to) {
        return fmt::format(R"({{"from": "{}", "to": "{}"}})", from, to);
    }

    static QString causesIn(const QString& graph, bool hasCupti) {
        const Document document = readDocument(R"({"heddle": 1, )" + graph.toStdString().substr(1), "test");
        return cuda::otherCausesOfLaunchFailure(Topology(document.definitions.front()), hasCupti).c_str();
    }

private slots:
    void aCauseIsNamedOnlyForItsShape_data() {
        QTest::addColumn<QString>("graph");
        QTest::addColumn<bool>("driver");
        QTest::addColumn<bool>("cupti");
        const auto row = [](const char* name, const std::string& graph, bool driver, bool cupti) {
            QTest::newRow(name) << QString::fromStdString(graph) << driver << cupti;
        };
        const std::string a = conditional("a", "while");
        const std::string b = conditional("b", "while");
        const std::string empty = R"({"id": "e", "kind": "empty"})";
        const std::string child = fmt::format(R"({{"id": "c", "kind": "child", "bodies": [{}]}})", body(b));

        row("no conditional", body(empty), false, false);
        row("one loop", body(a + "," + empty), false, false);
        row("two loops", body(a + "," + b), true, false);
        row("two loops after a fork", body(a + "," + b + "," + empty, edge("e", "a") + "," + edge("e", "b")), true,
            false);
        row("two loops on a path", body(a + "," + b + "," + empty, edge("b", "e") + "," + edge("e", "a")), false,
            false);
        row("two loops after a third",
            body(a + "," + b + "," + conditional("c", "while"), edge("c", "a") + "," + edge("c", "b")), true, false);
        row("a loop beside a branch", body(a + "," + conditional("c", "if")), false, false);
        row("a loop beside a child's", body(a + "," + child), true, false);
        row("a loop before a child's", body(a + "," + child, edge("a", "c")), false, false);
        row("a loop in a loop", body(conditional("c", "while", body(a))), false, true);
        row("two loops in a branch", body(conditional("c", "if", body(a + "," + b))), true, true);
        row("a loop in each branch", body(conditional("c", "if_else", body(a) + "," + body(b))), false, true);
    }

    void aCauseIsNamedOnlyForItsShape() {
        QFETCH(const QString, graph);
        QFETCH(const bool, driver);
        QFETCH(const bool, cupti);
        QCOMPARE(causesIn(graph, true).contains("the driver caused it"), driver);
        QCOMPARE(causesIn(graph, true).contains("CUPTI caused it"), cupti);
        QCOMPARE(causesIn(graph, false).contains("the driver caused it"), driver);
        QVERIFY(!causesIn(graph, false).contains("CUPTI"));
    }
};

HEDDLE_TEST(DriverFaultsTest)

} // namespace heddle::test

#include "DriverFaultsTest.moc"
