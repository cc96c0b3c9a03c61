#include "engine/trace/builder/ImpossibleSpans.h"

#include <map>
#include <tuple>

namespace heddle::building {

std::vector<bool> impossibleCopiesIn(std::span<const raw::GpuRecord> records,
                                     const std::function<bool(raw::WorkId)>& isCopy) {
    // Far more than the clocks of the copy engines and the multiprocessors differ by.
    constexpr Nanoseconds margin = std::chrono::microseconds(50);
    const auto placeOf = [](const raw::GpuRecord& record) {
        return std::tuple(record.device, record.stream, record.start);
    };
    std::map<std::tuple<std::uint32_t, std::uint32_t, Nanoseconds>, std::size_t> longCopies;
    for (std::size_t index = 0; index < records.size(); ++index) {
        if (const raw::GpuRecord& record = records[index];
            record.node == 0 && record.end - record.start > margin && isCopy(record.work)) {
            longCopies.emplace(placeOf(record), index);
        }
    }
    std::vector<bool> impossible(records.size());
    for (const raw::GpuRecord& later : records) {
        if (auto before = longCopies.lower_bound(placeOf(later)); before != longCopies.begin()) {
            const std::size_t index = (--before)->second;
            // The copies of one batch share a correlation id, and may run in any order.
            if (const raw::GpuRecord& copy = records[index];
                copy.device == later.device && copy.stream == later.stream && copy.correlation < later.correlation &&
                later.end + margin < copy.end) {
                impossible[index] = true;
            }
        }
    }
    return impossible;
}

} // namespace heddle::building
