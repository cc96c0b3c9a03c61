#include "engine/base/Files.h"
#include "engine/export/ProfileDot.h"
#include "engine/observed/Records.h"
#include "engine/recording/EventCodec.h"
#include "engine/recording/Frames.h"
#include "engine/recording/RecordingFile.h"
#include "tests/engine/exchange/Files.h"

#include <QStringEncoder>

namespace heddle::test {

class RealFilesTest : public QObject {
    Q_OBJECT

    static std::string utf16(const std::string& text, QStringEncoder::Encoding order, bool hasMark) {
        QStringEncoder encode(order, hasMark ? QStringEncoder::Flag::WriteBom : QStringEncoder::Flag::Default);
        return QByteArray(encode(QString::fromStdString(text))).toStdString();
    }

    static QString reading(const std::string& bytes) { return fingerprintOf(openFile(fileWith(bytes))); }

private slots:
    void encodingsChangeNothing_data() {
        QTest::addColumn<QString>("path");
        QTest::newRow("plain dump") << corpusPath("dumps/conditionals.plain.dot").c_str();
        QTest::newRow("verbose dump") << corpusPath("dumps/all-kinds.verbose.dot").c_str();
        QTest::newRow("trace") << corpusPath("traces/encoder.json.gz").c_str();
        QTest::newRow("document") << resourcePath("examples/pdl-overlap.heddle");
    }
    void encodingsChangeNothing() {
        QFETCH(QString, path);
        const std::string text = readFile(path.toStdString());
        const QString clean = fingerprintOf(openFile(path.toStdString()));
        const std::string crlf = replacedIn(text, "\n", "\r\n");
        QCOMPARE(reading("\xef\xbb\xbf" + crlf), clean);
        QCOMPARE(reading(replacedIn(text, "\n", "\r")), clean);
        QCOMPARE(reading("\n\n  " + text), clean);
        QCOMPARE(reading(gzipped(text)), clean);
        QCOMPARE(reading(utf16(crlf, QStringEncoder::Utf16LE, true)), clean);
        QCOMPARE(reading(utf16(text, QStringEncoder::Utf16LE, false)), clean);
        QCOMPARE(reading(gzipped(utf16(text, QStringEncoder::Utf16BE, true))), clean);
    }

    void utf16KeepsEveryCharacter() {
        const std::string text = dumpOf(clusterOf(1, {"é€😀"}));
        QCOMPARE(profileFrom(utf16(text, QStringEncoder::Utf16LE, true))->names.at(0).whole, "é€😀");
    }

    void logLinesAroundADumpAreSkipped() {
        const std::string dump = corpusText("dumps/all-kinds.verbose.dot");
        for (const char* before :
             {"[INFO] writing the digraph \"now\n", "{\"level\": \"info\"}\n", "{rank 0} starting\n", "12:00 dump: "}) {
            QCOMPARE(reading(before + dump + "done } \" {\n"), reading(dump));
        }
        QCOMPARE(reading("[0] 12:00:09 " + replacedIn(dump, "\n", "\n\x1b[32m[0]\x1b[0m 12:00:10 ")), reading(dump));
    }

    void severalDumpsAreSeveralGraphs() {
        const std::string dump = corpusText("dumps/nested-children.plain.dot");
        const ProfilePointer profile = profileFrom(dump + "next\n" + dump.substr(0, 300) + "\n" + dump);
        QVERIFY(countsOf(profile).graphs == 2 && countsOf(profile).nodes == 22);
        QVERIFY(profile->document.definitions[0].name != profile->document.definitions[1].name);
        QVERIFY(profile->warnings.at(0).find("cut short") != std::string::npos);
    }

    void aNameOver16KiBIsKeptWhole() {
        const std::string name(40'000, 'n');
        QCOMPARE(profileFrom(dumpOf(clusterOf(1, {name})))->names.at(0).whole, name);
    }

    void aBareArrayIsATrace() {
        const std::string trace = corpusText("traces/pdl.json.gz");
        const std::size_t start = trace.find('[', trace.find("traceEvents"));
        QCOMPARE(reading(trace.substr(start, trace.rfind(']') + 1 - start)), reading(trace));
    }

    void aTraceOpensUpToAnyCut() {
        const std::string trace = corpusText("traces/pdl.json.gz");
        std::size_t spans = 0;
        for (std::size_t length = trace.find("\"kernel\""); length < trace.size(); length += 199) {
            const ProfilePointer profile = profileFrom(trace.substr(0, length));
            QVERIFY(profile->warnings.at(0).find("cut short") != std::string::npos);
            QVERIFY(profile->spans.size() >= spans);
            spans = profile->spans.size();
        }
        QCOMPARE(spans, 24U);
        const std::string packed = readExactly(corpusPath("traces/encoder.json.gz"));
        const ProfilePointer profile = profileFrom(packed.substr(0, packed.size() / 2));
        QVERIFY(!profile->spans.empty() && profile->spans.size() < 360 && profile->warnings.size() == 1);
    }

    void aRecordingOfAProgramOpensUpToAnyCut() {
        const auto frame = [](std::uint32_t process, const raw::Record& record) {
            return makeFrame(encodeEvent(Observed{process, raw::encodeRecord(record)}), Compression::None);
        };
        const std::string start = writeRecording({}) + frame(0, raw::RecordingBegan{{"train"}});
        const std::string whole = start + frame(0, raw::ProgramEnded{});
        const auto saysCut = [](const ProfilePointer& profile) {
            return std::ranges::any_of(profile->warnings,
                                       [](const std::string& text) { return text.ends_with("it is cut short."); });
        };
        QVERIFY(profileFrom(gzipped(whole))->source == ProfileSource::Recorder && !saysCut(profileFrom(whole)));
        for (std::size_t length = start.size() + 1; length < whole.size(); ++length) {
            QVERIFY(saysCut(profileFrom(whole.substr(0, length))));
        }
    }

    void otherFilesAreNamedForWhatTheyAre() {
        using namespace std::string_literals;
        const std::string dump = corpusText("dumps/pdl.plain.dot");
        const std::vector<std::pair<std::string, const char*>> files{
            {"", "empty"},
            {"digraph G { a -> b [label=\"x\"]; }", "not a CUDA graph"},
            {"strict digraph \"my graph\" {\n}", "not a CUDA graph"},
            {"graph { a -- b }", "not a CUDA graph"},
            {dump.substr(0, 200), "cut short"},
            {dump.substr(20), "part of a DOT dump"},
            {gzipped(dump).substr(0, 30), "cut short"},
            {exportDot(*profileFrom(dump), {0}), "Heddle exported"},
            {"NVIDIA Tegra Profiler Report 2024@5@1\n", "Nsight Systems report"},
            {"NVR\0\x02\0\0\0"s, "Nsight Compute report"},
            {"SQLite format 3\0\x10"s, "heddle record"},
            {"PK\x03\x04", "zip"},
            {corpusText("traces/pdl.json.gz").substr(0, 200), "cut short"},
            {"hello", "neither"}};
        for (const auto& [bytes, expected] : files) {
            QVERIFY2(refusalOf(bytes).contains(expected), qPrintable(expected + (" is not in " + refusalOf(bytes))));
        }
    }
};

HEDDLE_TEST(RealFilesTest)

} // namespace heddle::test

#include "RealFilesTest.moc"
