#include "engine/base/Error.h"
#include "engine/base/Files.h"
#include "engine/base/Hash.h"
#include "tests/engine/model/Samples.h"
#include "tests/support/Suite.h"

namespace heddle::test {

class DocumentFileTest : public QObject {
    Q_OBJECT

    static QString errorOf(std::string_view text) {
        try {
            readDocument(text, "bad.heddle");
            return "no error";
        } catch (const FileError& error) {
            return error.what();
        }
    }

    static std::string nested(int levels) {
        std::string text = R"({"heddle": 1, "nodes": [)";
        for (int level = 0; level < levels; ++level) {
            text += fmt::format(R"({{"id": "c{}", "kind": "child", "bodies": [{{"nodes": [)", level);
        }
        for (int level = 0; level < levels; ++level) {
            text += "]}]}";
        }
        return text + "]}";
    }

private slots:
    void aWholeNumberOfASnapshotMayHaveAPoint() {
        const std::string text = readFile(resourcePath("examples/snapshot.heddle").toStdString());
        const std::string key = "\"stack\": 0";
        QCOMPARE(errorOf(std::string(text).insert(text.find(key) + key.size(), ".0")), "no error");
        QVERIFY(errorOf(std::string(text).insert(text.find(key) + key.size(), ".5")).contains("whole number"));
    }

    void everyFieldSurvivesReadingAndWriting() {
        const Document document = readDocument(everything, "all.heddle");
        QCOMPARE(QString::fromStdString(writeDocument(document)),
                 QString::fromUtf8(everything.data(), everything.size()));
        const Kernel& kernel = *document.graphs[0].nodes[0]->as<Kernel>();
        QVERIFY((kernel.block == Dim3{3, 4, 1}));
        QCOMPARE(std::get<BufferArgument>(kernel.arguments[1]).count, 2U);
        QCOMPARE(*document.source, "// \"µ\"\n");
    }

    void factsAreSavedOnlyWithTheirOwnSource() {
        Document document{.source = std::string("code")};
        document.facts = SourceFacts{stableHash("code"), {{FunctionName("f"), "_Z1f", 3, {{"n", "int", {4}}}, true}}};
        QVERIFY(readDocument(writeDocument(document), "").facts == document.facts);
        document.source = std::string("other code");
        QVERIFY(!readDocument(writeDocument(document), "").facts);
    }

    void damageIsReportedWithItsLineAndCause_data() {
        QTest::addColumn<QString>("line");
        QTest::addColumn<QString>("cause");
        const auto row = [](const char* line, const char* cause) { QTest::newRow(cause) << line << cause; };
        row(R"({"id": "b", "kind": "empty"} {)", "not valid JSON");
        row(R"({"id": "b", "kind": "kernal"})", R"("kind" must be one of kernel, memcpy)");
        row(R"({"id": "a", "kind": "empty"})", R"(another node is already called "a")");
        row(R"({"id": "", "kind": "empty"})", "needs a name");
        row(R"({"id": "b", "kind": "memset", "value": 1})", R"(has no "buffer")");
        row(R"({"id": "b", "kind": "empty", "colour": 1})", R"(unknown key "colour")");
        row(R"({"id": "b", "id": "c", "kind": "empty"})", R"("id" appears twice)");
        row(R"({"id": "b", "kind": "kernel", "function": "f", "grid": [-1], "block": 1})", "0 or more, not -1");
        row(R"({"id": "b", "kind": "kernel", "function": "f", "grid": [1, 1, 1, 1], "block": 1})", "one to three");
        row(R"({"id": "b", "kind": "memset", "buffer": "x", "value": 1e999})", "overflow");
        row(R"({"id": "b", "kind": "empty", "bodies": [{}]})", "has room for 0");
        row(R"(7)", R"(item 2 of "nodes" must be an object, not 7)");
        row(R"({"id": "b", "kind": "empty"}], "edges": [{"from": "a", "to": "z"})", R"(names "z")");
        row(R"({"id": "b", "kind": "empty"}], "edges": [{"from": "a", "to": "b"}, {"from": "a", "to": "b"})",
            R"(to "b" appears twice)");
    }

    void damageIsReportedWithItsLineAndCause() {
        QFETCH(const QString, line);
        QFETCH(const QString, cause);
        const QString error = errorOf("{\"heddle\": 1,\n\"nodes\": [{\"id\": \"a\", \"kind\": \"empty\"},\n" +
                                      line.toStdString() + "\n]}");
        QVERIFY2(error.startsWith("bad.heddle:3: ") && error.contains(cause), qPrintable(error));
    }

    void aNewerFormatIsRefusedByVersion() {
        QVERIFY(errorOf(R"({"future": [], "heddle": 2})").contains("format version 2"));
    }

    void aDocumentCutAnywhereIsRefused() {
        for (std::size_t length = 0; length + 1 < everything.size(); ++length) {
            QVERIFY(errorOf(everything.substr(0, length)).startsWith("bad.heddle:"));
        }
    }

    void nestingStopsAtItsLimit() {
        QCOMPARE(errorOf(nested(64)), "no error");
        QVERIFY(errorOf(nested(65)).contains("limit of 64 levels"));
        QVERIFY(errorOf(std::string(1'000'000, '[')).contains("limit of 64 levels"));
    }
};

HEDDLE_TEST(DocumentFileTest)

} // namespace heddle::test

#include "DocumentFileTest.moc"
