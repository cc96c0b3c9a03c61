#include "engine/base/Error.h"
#include "engine/base/Files.h"
#include "engine/observed/Records.h"
#include "engine/recording/EventCodec.h"
#include "engine/recording/Frames.h"
#include "engine/recording/RecordingFile.h"
#include "tests/engine/exchange/Files.h"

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

private slots:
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
