#include "engine/cuda/Helpers.h"

#include "engine/cuda/SpanMatcher.h"

#include <algorithm>
#include <cstdlib>

namespace heddle::cuda {
namespace {

constexpr const char* helperVariable = "HEDDLE_IS_HELPER";

template <class Wanted>
std::vector<Wanted> eventsOfRun(std::optional<Worker>& worker, const std::string& variable, RunRequest request,
                                Bytes buffers) {
    constexpr Bytes mostKept{std::uint64_t{256} << 20U};
    if (!worker) {
        worker.emplace(variable + "=1");
    }
    request.executable = {1};
    request.wholeBuffers.clear();
    std::vector<Event> events = worker->ask(request, {});
    const auto* failure = std::get_if<Failed>(&events.back());
    if (failure != nullptr || buffers > mostKept) {
        worker.reset();
    }
    if (failure != nullptr) {
        throw Error(failure->message);
    }
    std::vector<Wanted> wanted;
    for (Event& event : events) {
        if (auto* one = std::get_if<Wanted>(&event)) {
            wanted.push_back(std::move(*one));
        }
    }
    return wanted;
}

} // namespace

bool Helpers::areAllowed() {
    return std::getenv(helperVariable) == nullptr;
}

TimedLaunches Helpers::time(RunRequest request, Bytes buffers) {
    TimedLaunches all;
    for (const auto& timed : eventsOfRun<TimedLaunches>(m_timer, "HEDDLE_NO_CUPTI", std::move(request), buffers)) {
        all.totals.insert(all.totals.end(), timed.totals.begin(), timed.totals.end());
    }
    return all;
}

std::vector<TracedLaunch> Helpers::trace(const RunRequest& request, Bytes buffers) {
    const bool hasPast = m_tracer.has_value();
    auto launches = eventsOfRun<TracedLaunch>(m_tracer, helperVariable, request, buffers);
    if (hasPast && std::ranges::any_of(launches, hasUntiedSpan)) {
        m_tracer.reset();
        launches = eventsOfRun<TracedLaunch>(m_tracer, helperVariable, request, buffers);
    }
    return launches;
}

} // namespace heddle::cuda
