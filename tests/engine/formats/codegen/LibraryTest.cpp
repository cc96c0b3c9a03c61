#include "tests/engine/formats/codegen/Programs.h"
#include "tests/support/Suite.h"

#include <heddle/heddle.h>

#include <QTemporaryDir>

using namespace heddle::api;
using namespace heddle::test;

namespace {

std::optional<Error::Cause> causeOf(const std::function<void()>& work, const char* words) {
    try {
        work();
    } catch (const Error& error) {
        return QString(error.what()).contains(words) ? std::optional(error.cause()) : std::nullopt;
    }
    return std::nullopt;
}

} // namespace

class LibraryTest : public QObject {
    Q_OBJECT

    std::filesystem::path writeSets() const {
        writeFile(m_folder.filePath("sets.heddle"), R"({"heddle": 1, "constants": {"N": 8, "HALF": "N / 2"},
            "buffers": [{"id": "x", "type": "i32", "count": 8}],
            "nodes": [{"id": "a", "kind": "memset", "buffer": "x", "value": 7, "count": "N"}],
            "definitions": [{"name": "racy", "nodes": [{"id": "a", "kind": "memset", "buffer": "x", "value": 1},
                                                       {"id": "b", "kind": "memset", "buffer": "x", "value": 2}]}]})");
        return m_folder.filePath("sets.heddle").toStdString();
    }

    QTemporaryDir m_folder;

private slots:
    void findingsFollowTheConstantsAndTheGraph() {
        Document document(writeSets());
        QVERIFY(document.check().empty());
        document.setConstant("N", "3 * 4");
        QCOMPARE(document.constant("HALF"), 6.0);
        QVERIFY(document.check().at(0).preventsRun);
        QVERIFY(causeOf([&] { document.run(); }, "was not run") == Error::Cause::Failed);

        QVERIFY(document.definitions() == (std::vector<std::string>{"main", "racy"}));
        document.useDefinition("racy");
        const Finding race = document.check().at(0);
        QCOMPARE(race.rule, std::string("race"));
        QVERIFY(race.nodes == (std::vector<std::string>{"a", "b"}) && !race.preventsRun);
    }

    void badInputNamesItsCauseAndChangesNothing() {
        QVERIFY(causeOf([] { Document("absent.heddle").check(); }, "absent.heddle") == Error::Cause::BadInput);
        Document document(writeSets());
        QVERIFY(causeOf([&] { document.setConstant("M", "1"); }, "\"M\"") == Error::Cause::BadInput);
        QVERIFY(causeOf([&] { document.setConstant("N", "1 / 0"); }, "zero") == Error::Cause::BadInput);
        QVERIFY(causeOf([&] { document.useDefinition("other"); }, "other") == Error::Cause::BadInput);
        QCOMPARE(document.constant("N"), 8.0);
    }

    void aRunGivesItsBuffersOrSaysThatThereIsNoGpu() {
        Document document(writeSets());
        try {
            QVERIFY(document.run(1).buffer("x").as<int>() == std::vector<int>(8, 7));
            document.setConstant("N", "2");
            QVERIFY(document.run(1).buffer("x").as<int>() == (std::vector<int>{7, 7, 0, 0, 0, 0, 0, 0}));
        } catch (const Error& error) {
            QVERIFY2(error.cause() == Error::Cause::Unavailable &&
                         qEnvironmentVariableIntValue("HEDDLE_REQUIRE_GPU") == 0,
                     error.what());
        }
    }
};

HEDDLE_TEST(LibraryTest)
#include "LibraryTest.moc"
