#include "engine/predict/DriverFaults.h"
#include "engine/formats/heddle/DocumentFile.h"
#include "tests/support/Suite.h"

namespace heddle::test {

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

    static bool warnsOf(const QString& graph, std::string_view shape) {
        const Document document = readDocument(R"({"heddle": 1, )" + graph.toStdString().substr(1), "test");
        return std::ranges::any_of(driverFaultsIn(Topology(document.graphs.front())),
                                   [&](const DriverFault& fault) { return fault.shape.starts_with(shape); });
    }

private slots:
    void aCauseIsNamedOnlyForItsShape_data() {
        QTest::addColumn<QString>("graph");
        QTest::addColumn<bool>("sideBySide");
        QTest::addColumn<bool>("amongRoots");
        const auto row = [](const char* name, const std::string& graph, bool sideBySide, bool amongRoots) {
            QTest::newRow(name) << QString::fromStdString(graph) << sideBySide << amongRoots;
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
        row("a loop in a loop", body(conditional("c", "while", body(a))), false, false);
        row("two loops in a branch", body(conditional("c", "if", body(a + "," + b))), true, false);
        row("a loop in each branch", body(conditional("c", "if_else", body(a) + "," + body(b))), false, false);
        const std::string inner = conditional("i", "if") + "," + empty;
        row("a branch among a loop's roots", body(conditional("c", "while", body(inner))), false, true);
        row("a branch behind a loop's root", body(conditional("c", "while", body(inner, edge("e", "i")))), false,
            false);
        row("a branch among a branch's roots", body(conditional("c", "if", body(inner))), false, false);
    }

    void aCauseIsNamedOnlyForItsShape() {
        QFETCH(const QString, graph);
        QFETCH(const bool, sideBySide);
        QFETCH(const bool, amongRoots);
        QCOMPARE(warnsOf(graph, "two while nodes"), sideBySide);
        QCOMPARE(warnsOf(graph, "a conditional node is one of several roots"), amongRoots);
    }
};

HEDDLE_TEST(DriverFaultsTest)

} // namespace heddle::test

#include "DriverFaultsTest.moc"
