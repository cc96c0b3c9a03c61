#include "app/gpu/Stopwatch.h"

#include "engine/base/Error.h"

namespace heddle {

TimedLaunches Stopwatch::time(RunRequest request, Bytes buffers) {
    constexpr Bytes mostKept{std::uint64_t{256} << 20U};
    if (!m_worker) {
        m_worker.emplace("HEDDLE_NO_CUPTI=1");
    }
    request.executable = {1};
    request.wholeBuffers.clear();
    const std::vector<Event> events = m_worker->ask(request, {});
    const auto* failure = std::get_if<Failed>(&events.back());
    if (failure != nullptr || buffers > mostKept) {
        m_worker.reset();
    }
    if (failure != nullptr) {
        throw Error(failure->message);
    }
    TimedLaunches all;
    for (const Event& event : events) {
        if (const auto* timed = std::get_if<TimedLaunches>(&event)) {
            all.totals.insert(all.totals.end(), timed->totals.begin(), timed->totals.end());
        }
    }
    return all;
}

} // namespace heddle
