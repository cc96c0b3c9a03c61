#include "engine/protocol/Link.h"
#include "tests/support/Suite.h"

namespace heddle::test {

class RequestTest : public QObject {
    Q_OBJECT

    static std::string linesFrom(int first, int end) {
        std::string text;
        for (int line = first; line < end; ++line) {
            text += fmt::format("    {{\"id\": \"node {}\"}},\n", line);
        }
        return text;
    }

private slots:
    void aRequestCarriesOnlyWhatChangedAndArrivesWhole() {
        RequestWriter writer;
        RequestReader reader;
        RunRequest request{.files = {{"weights.bin", FileRole::Data, 1, std::string(100'000, 'w')}}};
        const auto bytesFor = [&](const std::string& document) -> std::size_t {
            request.document = document;
            const std::string frame = writer.frame(request);
            reader.feed(frame);
            const auto arrived = std::get<RunRequest>(reader.next().value());
            const bool isWhole =
                arrived.document == document && *arrived.files.at(0).contents == *request.files[0].contents;
            return isWhole ? frame.size() : throw Error("another request arrived");
        };
        QVERIFY(bytesFor(linesFrom(0, 5000)) > 200'000);
        QVERIFY(bytesFor(linesFrom(0, 5000)) < 100);
        QVERIFY(bytesFor("first\n" + linesFrom(1, 2500) + "changed\n" + linesFrom(2501, 4999) + "no end") < 150);
        QVERIFY(bytesFor(linesFrom(3000, 4000) + linesFrom(1, 2000)) < 100);
        request.files = {{"weights.bin", FileRole::Data, 2, std::string(100'000, 'x')}};
        QVERIFY(bytesFor("") > 100'000);
    }

    void aStepArrivesWithAllItsMembers() {
        const auto sent = []<class Step>(const Step& step) {
            RequestReader reader;
            reader.feed(RequestWriter().frame(StepRequest{step}));
            return std::get<Step>(std::get<StepRequest>(reader.next().value()).step);
        };
        QCOMPARE(sent(step::Trim{{7}}).source.value, 7U);
        QVERIFY(!sent(step::SetAutoRelease{false}).on);
        QCOMPARE(sent(step::MakePool{{.sizeLimit = {64}}}).settings.sizeLimit.value, 64U);
        const step::Allocate allocate = sent(step::Allocate{{3}, {4096}});
        QCOMPARE(allocate.source.value, 3U);
        QCOMPARE(allocate.size.value, 4096U);
    }

    void aChangeToTextThatWasNeverSentIsRefused() {
        RequestWriter writer;
        const RunRequest request{.document = linesFrom(0, 3)};
        writer.frame(request);
        RequestReader fresh;
        fresh.feed(writer.frame(request));
        QVERIFY_THROWS_EXCEPTION(Error, fresh.next());
    }
};

HEDDLE_TEST(RequestTest)

} // namespace heddle::test

#include "RequestTest.moc"
