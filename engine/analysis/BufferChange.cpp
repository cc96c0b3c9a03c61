#include "engine/analysis/BufferChange.h"

#include <fmt/format.h>

#include <algorithm>

namespace heddle {

BufferChange changeOf(const BufferContents& contents, const Run& baseline) {
    const BufferContents* before = baseline.find(contents.name);
    if (!before) {
        return BufferChange::Absent;
    }
    const bool same = before->type == contents.type && before->count == contents.count && before->hash == contents.hash;
    return same ? BufferChange::Same : BufferChange::Changed;
}

std::uint64_t heldElements(const BufferContents& contents) {
    return std::min(contents.count, contents.bytes.size() / sizeOf(contents.type).value);
}

Number elementOf(const BufferContents& contents, std::uint64_t index) {
    return decodeElement(contents.bytes.data() + index * sizeOf(contents.type).value, contents.type);
}

std::string formatElement(const BufferContents& contents, std::uint64_t index) {
    const Number value = elementOf(contents, index);
    switch (contents.type) {
    case ElementType::F16:
    case ElementType::BF16:
        return fmt::format("{:.5g}", toDouble(value));
    case ElementType::F32:
        return fmt::format("{}", static_cast<float>(toDouble(value)));
    case ElementType::F64:
        return fmt::format("{}", toDouble(value));
    default:
        return toText(value);
    }
}

} // namespace heddle
