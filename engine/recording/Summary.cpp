#include "engine/recording/Summary.h"

#include "engine/base/Hash.h"

#include <cmath>

namespace heddle {
namespace {

constexpr ValueRange noValues{HUGE_VAL, -HUGE_VAL};

void widen(ValueRange& range, ValueRange other) {
    range = {std::min(range.lowest, other.lowest), std::max(range.highest, other.highest)};
}

ValueRange orZero(ValueRange range) {
    return range.lowest <= range.highest ? range : ValueRange{};
}

} // namespace

BufferContents summarise(const Buffer& buffer, std::string_view bytes) {
    const std::uint64_t width = sizeOf(buffer.type).value;
    BufferContents contents{buffer.name,       buffer.type,
                            buffer.count,      std::string(bytes.substr(0, width * BufferContents::mostElements)),
                            stableHash(bytes), noValues};
    const std::uint64_t buckets = buffer.count > BufferContents::mostElements ? BufferContents::mostBuckets : 1;
    long double sum = 0;
    for (std::uint64_t bucket = 0, index = 0; bucket < buckets; ++bucket) {
        ValueRange range = noValues;
        for (const std::uint64_t end = (bucket + 1) * buffer.count / buckets; index < end; ++index) {
            const double value = toDouble(decodeElement(&bytes[index * width], buffer.type));
            if (std::isfinite(value)) {
                widen(range, {value, value});
                sum += value;
            } else {
                ++contents.notFinite;
            }
        }
        widen(contents.range, range);
        if (buckets > 1) {
            contents.buckets.push_back(orZero(range));
        }
    }
    contents.range = orZero(contents.range);
    contents.mean = static_cast<double>(sum / std::max<std::uint64_t>(buffer.count - contents.notFinite, 1));
    return contents;
}

} // namespace heddle
