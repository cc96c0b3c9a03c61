#include "engine/formats/hrec/RecordingFile.h"
#include "engine/formats/hrec/EventCodec.h"
#include "engine/formats/hrec/RunCollector.h"
#include "engine/protocol/Link.h"
#include "tests/engine/model/Samples.h"
#include "tests/support/Suite.h"

namespace heddle::test {

class RecordingFileTest : public QObject {
    Q_OBJECT

    static TracedLaunch launch() {
        const Kind kind = readDocument(everything, "").graphs.front().nodes.front()->kind();
        return {{{0, kind, Nanoseconds(0), Nanoseconds(9), 0, Nanoseconds(3)},
                 {{}, Kind::Memset, Nanoseconds(4), Nanoseconds(5)},
                 {0, kind, Nanoseconds(9), Nanoseconds(20), 1, {}, Nanoseconds(10), Nanoseconds(12)}}};
    }

    static RunPointer madeUpRun(int total) {
        RunCollector collector;
        collector.add(DeviceInfo{"Test GPU", 90});
        collector.add(RunStarted{.document = std::string(everything)});
        collector.add(TimedLaunches{{Nanoseconds(total)}});
        collector.add(launch());
        return collector.add(RunEnded{4});
    }

    static std::string twoRuns() {
        const RunPointer first = madeUpRun(100);
        return writeRecording(madeUpRun(70), first);
    }

private slots:
    void runsAndTheBaselineSurviveTheFile() {
        const TracePointer recording = readRecording(twoRuns(), "r.hrec");
        QVERIFY(recording->warnings.empty());
        QCOMPARE(runOf(recording, recording->baseline)->totals.at(0).count(), 100);
        QCOMPARE(latestRun(recording)->totals.at(0).count(), 70);
        QVERIFY(latestRun(recording)->launch(0).spans == launch().spans);
        QCOMPARE(latestRun(recording)->device.name, "Test GPU");
        QCOMPARE(latestRun(recording)->droppedRecords, 4U);
    }

    void aRecordingCutAtAnyByteOpensUpToTheCutOrIsRefused() {
        const std::vector<JournalEntry> journal{{Nanoseconds(1), Released{}}};
        const std::string bytes = writeRecording(madeUpRun(70), madeUpRun(100), journal);
        std::size_t runs = 0;
        for (std::size_t length = 0; length < bytes.size(); ++length) {
            try {
                const TracePointer recording = readRecording(bytes.substr(0, length), "r.hrec");
                QVERIFY(recording->runs.size() >= runs);
                QVERIFY(recording->warnings.at(0).ends_with("it is cut short."));
                QVERIFY(!latestRun(recording)->complete);
                runs = recording->runs.size();
            } catch (const FileError& error) {
                QVERIFY2(QString(error.what()).contains("cut short"), error.what());
                QCOMPARE(runs, 0U);
            }
        }
        QCOMPARE(runs, 2U);
    }

    void aRunThatWasCutSurvivesAsABaseline() {
        const std::string bytes = twoRuns();
        const RunPointer cut = latestRun(readRecording(bytes.substr(0, bytes.size() - 1), "r.hrec"));
        const TracePointer again = readRecording(writeRecording(madeUpRun(5), cut), "r.hrec");
        QVERIFY(again->warnings.empty() && again->runs.size() == 2 && again->baseline.index == 0);
        QCOMPARE(again->runs[0].totals.at(0).count(), 70);
    }

    void aChangedByteIsNeverReadAsData() {
        const std::string whole = twoRuns();
        for (std::size_t at = 0; at < whole.size(); ++at) {
            std::string bytes = whole;
            bytes[at] ^= 0x10;
            try {
                QVERIFY(!readRecording(bytes, "r.hrec")->warnings.empty());
            } catch (const FileError& error) {
                QVERIFY(QString(error.what()).startsWith("r.hrec: "));
            }
        }
    }

    void laterEventsAndFieldsAreSkipped() {
        QVERIFY(!decodeEvent(std::string("\x63\x00", 2)));
        QCOMPARE(std::get<RunEnded>(decodeEvent("\x07\x03\x2a\x01\x01").value()).droppedRecords, 42U);
    }

    void aSpanOfAnAbsentNodeIsDamage() {
        RunCollector collector;
        collector.add(RunStarted{.document = R"({"heddle": 1})"});
        QVERIFY_THROWS_EXCEPTION(Error, collector.add(TracedLaunch{{{0}}}));
    }

    void theLinkSkipsABannerAndTakesBytesOneByOne() {
        EventReader reader;
        std::vector<Event> events;
        for (const char byte : "Welcome\n" + linkGreeting() + frameEvent(Logged{{}, "hello"}) + frameEvent(Done{})) {
            reader.feed({&byte, 1});
            if (auto event = reader.next()) {
                events.push_back(*event);
            }
        }
        QCOMPARE(events.size(), 2U);
        QCOMPARE(std::get<Logged>(events[0]).text, "hello");
    }

    void theLinkRefusesAnotherVersion() {
        EventReader reader;
        reader.feed("\x01heddle-gpu 99.0.0\n");
        QVERIFY_THROWS_EXCEPTION(Error, reader.next());
    }
};

HEDDLE_TEST(RecordingFileTest)

} // namespace heddle::test

#include "RecordingFileTest.moc"
