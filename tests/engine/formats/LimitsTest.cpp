#include "engine/base/Error.h"
#include "engine/base/Files.h"
#include "engine/formats/hrec/EventCodec.h"
#include "engine/formats/hrec/Frames.h"
#include "engine/formats/hrec/RecordSurvey.h"
#include "engine/formats/hrec/RecordingFile.h"
#include "engine/trace/records/Records.h"
#include "tests/engine/formats/Files.h"

namespace heddle::test {

/// DumpTest and DocumentFileTest hold the limits of their own formats.
class LimitsTest : public QObject {
    Q_OBJECT

    static std::string recordingOf(const std::string& payload) {
        return writeRecording({}) + makeFrame(payload, Compression::WhereItPays);
    }

    /// The event, or the record, whose first field is a list that says it has this many entries.
    static std::string claiming(const std::string& empty, std::uint64_t entries) {
        Encoder count;
        count(entries);
        Encoder body;
        body(count.take());
        return empty.substr(0, 1) + body.take();
    }

    static std::string repeated(const std::string& text, std::size_t times) {
        return QByteArray::fromStdString(text).repeated(static_cast<qsizetype>(times)).toStdString();
    }

    static std::string observedFrame(const std::string& records) {
        return makeFrame(encodeEvent(Observed{1, records}), Compression::WhereItPays);
    }

    /// A record of the kind of `empty`, with these fields and then that many zero bytes, each an empty item of a list.
    template <class... Fields>
    static std::string recordOf(const raw::Record& empty, std::uint64_t zeros, const Fields&... fields) {
        Encoder head;
        head(fields...);
        Encoder record;
        record(empty.index(), head.take() + std::string(zeros, '\0'));
        return record.take();
    }

    static std::string listingOf(std::uint32_t id, std::uint64_t nodes) {
        return recordOf(raw::Listing{}, nodes, raw::ListingId{id}, raw::GraphId{id}, nodes);
    }

private slots:
    void aProgramsGraphsAreCountedBeforeTheyAreBuilt() {
        const auto instantiated = [](std::uint32_t id) {
            return listingOf(id, 700'000) + raw::encodeRecord(raw::Instantiated{.executable = {id}, .listing = {id}});
        };
        for (const std::string& records : {listingOf(1, 2'000'001), instantiated(1) + instantiated(2) + instantiated(3),
                                           listingOf(1, 1'500'000) + listingOf(2, 1'500'000) + listingOf(3, 1)}) {
            QVERIFY(refusalOf(writeRecording({}) + observedFrame(records)).endsWith("the limit of 2 million nodes"));
        }
    }

    void graphsThatOnlyUpdateAnExecutableAddNoNodes() {
        RecordSurvey survey;
        for (std::uint32_t id = 1; id < 5; ++id) {
            survey.add(1, listingOf(id, 1'500'000) + raw::encodeRecord(raw::GraphUpdate{.listing = {id}}));
        }
        survey.add(1, listingOf(5, 1'500'000) + listingOf(6, 1'500'000));
        QVERIFY_THROWS_EXCEPTION(LimitError, survey.add(1, listingOf(7, 1)));
    }

    void spansAreCountedOverAllFrames() {
        constexpr std::uint64_t spans = 2'000'000;
        const std::string ofProgram = observedFrame(recordOf(raw::GpuActivity{}, spans, spans));
        const std::string ofRun = makeFrame(claiming(encodeEvent(TracedLaunch{}), spans), Compression::None);
        for (const std::string& frame : {ofProgram, ofRun}) {
            QVERIFY(refusalOf(writeRecording({}) + repeated(frame, 51)).endsWith("the limit of 100 million spans"));
        }
    }

    void otherListsHaveLimitsToo() {
        Encoder head;
        head(0U, 0U, false, 0U, 20'000'001U);
        const std::string edges = recordOf(raw::Listing{}, 0, raw::ListingId{1}, raw::GraphId{1}, 1U, head.take());
        QVERIFY(refusalOf(writeRecording({}) + observedFrame(edges)).endsWith("the limit of 20 million edges"));
        const std::string events = recordingOf(claiming(encodeEvent(JournalBatch{}), 100'000'000));
        QVERIFY(refusalOf(events).endsWith("the limit of 100 million entries"));
        const std::string words = recordOf(raw::RecordingBegan{}, 70'000'000, 70'000'000U);
        QVERIFY(refusalOf(writeRecording({}) + observedFrame(words)).contains("the limit of 2 GiB"));
    }

    void framesThatExpandPast8GiBAreRefusedUnread() {
        const std::string frame = makeFrame(std::string(std::size_t{1} << 24U, '\x63'), Compression::WhereItPays);
        QVERIFY(refusalOf(writeRecording({}) + repeated(frame, 513)).endsWith("the limit of 8 GiB"));
    }

    void theNodesOfAllGraphsInATextCountTogether() {
        const std::string nodes = R"("nodes": [)" + repeated("{},", 1'000'000) + "{}]";
        QVERIFY(refusalOf(R"({"heddle": 1, "definitions": [{)" + nodes + "}], " + nodes + "}")
                    .endsWith("the limit of 2 million nodes"));
        const std::string dump = "digraph dot {" + repeated(R"(a[label="k"];)", 1'000'001) + "}\n";
        QVERIFY(refusalOf(dump + dump).endsWith("the limit of 2 million nodes"));
    }

    void aFileOfOver8GiBIsRefusedUnread() {
        const std::string path = fileWith("{");
        std::filesystem::resize_file(path, (std::uint64_t{8} << 30U) + 1);
        for (const auto& read : std::vector<std::function<void()>>{[&] { openFile(path); }, [&] { readFile(path); }}) {
            QString message;
            try {
                read();
            } catch (const FileError& error) {
                message = error.what();
            }
            QVERIFY2(message.endsWith("the limit of 8 GiB"), qPrintable(message));
        }
    }

    void aLaunchOfOver100MillionSpansIsRefusedUnread() {
        const std::string empty = encodeEvent(TracedLaunch{});
        QVERIFY(refusalOf(recordingOf(claiming(empty, 100'000'001))).endsWith("the limit of 100 million spans"));
        QVERIFY(refusalOf(recordingOf(claiming(empty, 100'000'000))).contains("damaged"));
    }

    void aFrameCannotAskForMoreThan1GiB() {
        QVERIFY(refusalOf(writeRecording({}) + std::string("\x01\0\0\x40\0\0\0\0", 8)).endsWith("the limit of 1 GiB"));
    }
};

HEDDLE_TEST(LimitsTest)

} // namespace heddle::test

#include "LimitsTest.moc"
