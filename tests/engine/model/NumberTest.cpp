#include "engine/model/Extent.h"
#include "engine/trace/Summary.h"
#include "tests/support/Suite.h"

namespace heddle::test {

class NumberTest : public QObject {
    Q_OBJECT

    static std::optional<std::uint64_t> bits(std::string_view text, ElementType type) {
        return encodeElement(parseNumber(text).value(), type);
    }

private slots:
    void numbersEncodeAsTheStandardsSay() {
        using enum ElementType;
        QCOMPARE(bits("1", F32), 0x3f800000U);
        QCOMPARE(bits("-2", F16), 0xc000U);
        QCOMPARE(bits("65504", F16), 0x7bffU);
        QCOMPARE(bits("5.96e-8", F16), 1U);
        QCOMPARE(bits("3.140625", BF16), 0x4049U);
        QCOMPARE(bits("-128", I8), 0x80U);
        QCOMPARE(bits("3.0", U8), 3U);
        QCOMPARE(bits("0xffffffffffffffff", U64), ~std::uint64_t{0});
    }

    void aTypeRefusesWhatItCannotHold() {
        using enum ElementType;
        for (const auto& [text, type] : {std::pair{"128", I8},
                                         {"-1", U64},
                                         {"0.5", I32},
                                         {"1e39", F32},
                                         {"65520", F16},
                                         {"9223372036854775808", I64}}) {
            QVERIFY2(!bits(text, type), text);
        }
        QVERIFY(!parseNumber("nan") && !parseNumber("1x") && !parseNumber(""));
        QVERIFY(!memsetPatternOf(Number::real(1), F64));
    }

    void everyFiniteHalfSurvivesARoundTrip() {
        for (std::uint64_t half = 0; half < 0x7c00; ++half) {
            QCOMPARE(encodeElement(decodeElement(&half, ElementType::F16), ElementType::F16), half);
        }
    }

    void unitsScale() {
        QCOMPARE(formatTime(Nanoseconds(120'740)), "120.7 µs");
        QCOMPARE(formatTime(Nanoseconds(999'990)), "1.00 ms");
        QCOMPARE(formatBytes({4 << 20}), "4 MiB");
        QCOMPARE(formatBytes({1536}), "1.5 KiB");
    }

    void aLargeBufferIsSummarisedWhole() {
        const Buffer buffer{BufferName("x"),    ElementType::I32, 204'800,
                            MemoryKind::Device, Pattern::Ramp,    Number::integer(2)};
        std::string bytes(buffer.size().value, '\0');
        writePattern(buffer, bytes);
        const BufferContents contents = summarise(buffer, bytes);
        QCOMPARE(contents.bytes.size(), 65536U * 4);
        QCOMPARE(contents.range.highest, 409'598);
        QCOMPARE(contents.mean, 204'799);
        QCOMPARE(contents.buckets.at(1).lowest, 200);
        bytes.back() = 1;
        QVERIFY(summarise(buffer, bytes).hash != contents.hash);
    }
};

HEDDLE_TEST(NumberTest)

} // namespace heddle::test

#include "NumberTest.moc"
