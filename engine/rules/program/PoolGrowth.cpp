#include "engine/analysis/GraphList.h"
#include "engine/analysis/MemoryUse.h"
#include "engine/rules/program/Evidence.h"

#include <fmt/format.h>

#include <algorithm>

namespace heddle::diagnosis {

void checkPoolGrowth(const Evidence& evidence, FindingSink& report) {
    constexpr std::size_t leastGrowths = 3;
    constexpr Bytes leastToNote{32U << 20U};
    constexpr Bytes leastToWarn{256U << 20U};
    struct Growth {
        const ObservedCapture* capture = nullptr;
        Bytes size;
    };
    const Trace& trace = evidence.trace();
    const std::vector<Bytes> kept = memoryKeptByCaptures(evidence.seen());
    std::map<std::pair<Ref<ObservedProcess>, std::uint64_t>, std::vector<Growth>> byShape;
    for (std::size_t index = 0; index < kept.size(); ++index) {
        if (const ObservedCapture& capture = evidence.seen().captures[index]; capture.graph && kept[index] != Bytes{}) {
            byShape[{capture.process, shapeOf(trace[capture.graph].topology)}].push_back({&capture, kept[index]});
        }
    }
    for (const auto& [key, growths] : byShape) {
        const Growth& largest = *std::ranges::max_element(growths, {}, &Growth::size);
        Bytes before;
        Bytes record;
        std::size_t records = 0;
        for (const Growth& growth : std::span(growths.data(), &largest)) {
            before += growth.size;
            records += growth.size > record ? 1 : 0;
            record = std::max(record, growth.size);
        }
        // A capture can reuse the blocks of an earlier one only if they are large enough.
        if (records + 1 < leastGrowths || before < leastToNote) {
            continue;
        }
        report.add(evidence.about(
            largest.capture->graph, {},
            {.rule = Rule::PoolGrowth,
             .severity = before >= std::max(leastToWarn, largest.size) ? Severity::Warning : Severity::Note,
             .message = fmt::format("{} captures in a row each grew the pool, to {}, though the largest needs {}.",
                                    &largest - growths.data() + 1, formatBytes(before + largest.size),
                                    formatBytes(largest.size)),
             .reason =
                 fmt::format("They come smallest first, so none fits into the blocks of an earlier one. Capturing the "
                             "largest first, into one shared pool, would save about {}.",
                             formatBytes(before)),
             .moments = {{"the largest capture", largest.capture->start},
                         {"the first capture", growths.front().capture->start}}}));
    }
}

} // namespace heddle::diagnosis
