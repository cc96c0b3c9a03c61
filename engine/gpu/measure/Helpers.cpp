#include "engine/gpu/measure/Helpers.h"

#include "engine/gpu/measure/SpanMatcher.h"

#include <algorithm>
#include <cstdlib>

namespace heddle::cuda {
namespace {

constexpr const char* helperVariable = "HEDDLE_IS_HELPER";
constexpr Bytes maxKept{std::uint64_t{256} << 20U};

} // namespace

void Helpers::follow(const RunRequest& request, const Document& document) {
    m_request = {.document = request.document,
                 .disabled = request.disabled,
                 .files = request.files,
                 .allowsHostCode = request.allowsHostCode};
    m_buffers = {};
    for (const Buffer& buffer : document.buffers) {
        m_buffers += buffer.size();
    }
}

template <class Wanted>
std::vector<Wanted> Helpers::eventsOfRun(std::optional<Client>& client, std::uint32_t launches) {
    if (!client) {
        std::vector<std::string> variables{fmt::format("{}=1", helperVariable)};
        if (&client == &m_timer) {
            variables.emplace_back("HEDDLE_NO_CUPTI=1");
        }
        client.emplace(Client::Purpose::Work, std::move(variables));
    }
    m_request.launches = launches;
    std::vector<Event> events = client->ask(m_request, {});
    const auto* failure = std::get_if<Failed>(&events.back());
    if (failure != nullptr || m_buffers > maxKept) {
        client.reset();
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

bool isHelper() {
    return std::getenv(helperVariable) != nullptr;
}

TimedLaunches Helpers::time(std::uint32_t launches) {
    TimedLaunches all;
    for (const auto& timed : eventsOfRun<TimedLaunches>(m_timer, launches)) {
        all.totals.insert(all.totals.end(), timed.totals.begin(), timed.totals.end());
    }
    return all;
}

std::vector<TracedLaunch> Helpers::trace(std::uint32_t launches) {
    const auto attempt = [&] { return eventsOfRun<TracedLaunch>(m_tracer, launches); };
    if (m_tracer) {
        try {
            if (auto traced = attempt(); std::ranges::none_of(traced, hasUntiedSpan)) {
                return traced;
            }
        } catch (const Error&) {
            return attempt();
        }
        m_tracer.reset();
    }
    return attempt();
}

} // namespace heddle::cuda
