#include "engine/trace/MemoryComparison.h"

#include "engine/trace/Summary.h"

namespace heddle {

void MemoryComparison::add(std::uint64_t address, std::string_view actual, std::string_view expected) {
    if (actual == expected) {
        return;
    }
    std::string uncovered(actual);
    for (const Buffer& buffer : m_buffers) {
        const std::uint64_t start = buffer.saved ? std::max(buffer.saved->address, address) : 0;
        const std::uint64_t end =
            buffer.saved ? std::min(saturatingSum(buffer.saved->address, buffer.size().value), address + actual.size())
                         : 0;
        if (start >= end) {
            continue;
        }
        const std::string_view ours = actual.substr(start - address, end - start);
        const std::string_view theirs = expected.substr(start - address, end - start);
        uncovered.replace(start - address, theirs.size(), theirs);
        if (buffer.saved->outlivesLaunch() && ours != theirs) {
            const std::uint64_t width = sizeOf(buffer.type).value;
            ReferenceCheck part = compareElements(
                {.type = buffer.type, .count = ours.size() / width, .tolerance = buffer.tolerance}, ours, theirs);
            ReferenceCheck& whole = m_checks[&buffer];
            part.worstIndex += (start - buffer.saved->address) / width;
            part.mismatches = whole.mismatches += part.mismatches;
            whole = part.worstError > whole.worstError ? part : whole;
        }
    }
    for (std::size_t at = uncovered == expected ? expected.size() : 0; at < expected.size(); ++at) {
        m_elsewhere += Bytes{uncovered[at] != expected[at] ? 1U : 0U};
    }
}

ReplayChecked MemoryComparison::result() const {
    ReplayChecked result{.elsewhere = m_elsewhere};
    for (const auto& [buffer, check] : m_checks) {
        result.differences.push_back({buffer->name, check});
    }
    std::ranges::stable_sort(result.differences, std::greater(), [](const TensorDifference& each) {
        return std::pair(each.check.mismatches > 0, each.check.worstError);
    });
    const bool isOff =
        m_elsewhere > Bytes{} || (!result.differences.empty() && result.differences.front().check.mismatches > 0);
    result.verdict = isOff                        ? ReplayVerdict::Differs
                     : result.differences.empty() ? ReplayVerdict::Same
                                                  : ReplayVerdict::WithinTolerance;
    return result;
}

} // namespace heddle
