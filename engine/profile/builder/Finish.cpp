#include "engine/profile/builder/Finish.h"

#include <algorithm>

namespace heddle::building {
namespace {

template <class Visit>
void visitObservedTimes(Observations& seen, Visit visit) {
    const auto visitEach = [&](auto& list) {
        for (auto& each : list) {
            visit(each.time);
        }
    };
    for (ObservedCapture& capture : seen.captures) {
        visit(capture.start);
        visitEach(capture.beside);
        if (capture.end) {
            visit(*capture.end);
        }
        if (capture.brokenBy) {
            visit(capture.brokenBy->time);
        }
    }
    for (ObservedAllocation& allocation : seen.allocations) {
        visit(allocation.made);
        if (allocation.freed) {
            visit(*allocation.freed);
        }
    }
    for (auto& exit : seen.exited) {
        if (exit) {
            visit(*exit);
        }
    }
    visitEach(seen.failures);
    visitEach(seen.updates);
    visitEach(seen.edits);
    visitEach(seen.readings);
    visitEach(seen.ownership);
}

void sortByTime(Observations& seen) {
    std::ranges::stable_sort(seen.failures, {}, &FailedCall::time);
    std::ranges::stable_sort(seen.updates, {}, &ObservedUpdate::time);
    std::ranges::stable_sort(seen.edits, {}, &NodeEdit::time);
    std::ranges::stable_sort(seen.readings, {}, &MemoryReading::time);
    std::ranges::stable_sort(seen.ownership, {}, &OwnershipEvent::time);
    std::ranges::stable_sort(seen.allocations, {}, &ObservedAllocation::made);
}

void forgetDisturbedCosts(const Draft& draft, Observations& seen) {
    // The recorder reads the free memory a little before and after the call.
    constexpr Nanoseconds margin = std::chrono::milliseconds(1);
    std::vector<std::pair<Nanoseconds, const ObservedAllocation*>> changes;
    for (const ObservedAllocation& allocation : draft.seen.allocations) {
        if (allocation.kind != AllocationKind::Pinned) {
            changes.emplace_back(allocation.made, &allocation);
            changes.emplace_back(allocation.freed.value_or(allocation.made), &allocation);
        }
    }
    std::ranges::sort(changes);
    for (std::size_t index = 0; index < seen.costs.size(); ++index) {
        ExecutableCost& cost = seen.costs[index];
        const auto forget = [&](std::optional<Bytes>& measured, TimeRange window) {
            auto change = std::ranges::lower_bound(changes, window.start - margin, {},
                                                   [](const auto& each) { return each.first; });
            for (; measured && change != changes.end() && change->first <= window.end + margin; ++change) {
                if (change->second->device == cost.device &&
                    change->second->process != draft.profile.executables[index].process) {
                    measured.reset();
                }
            }
        };
        forget(cost.instantiation, draft.costWindows[index].instantiation);
        forget(cost.firstLaunch, draft.costWindows[index].firstLaunch);
    }
}

/// `seal` sorts the launches. A graph's allocation is made at the very time of its launch.
void findLaunchesAgain(const Profile& profile, const Draft& draft, Observations& seen) {
    for (ObservedAllocation& allocation : seen.allocations) {
        if (allocation.launch) {
            const auto executable = draft.profile[allocation.launch].executable;
            const auto first = std::ranges::lower_bound(profile.launches, allocation.made, {},
                                                        [&](const auto& launch) { return timeOf(profile, launch); });
            const auto launch =
                std::ranges::find(first, profile.launches.end(), executable, &ObservedLaunch::executable);
            allocation.launch = {static_cast<std::uint32_t>(launch - profile.launches.begin())};
        }
    }
}

} // namespace

void sealWithObservations(Profile& profile, const Draft& draft) {
    auto seen = std::make_shared<Observations>(draft.seen);
    forgetDisturbedCosts(draft, *seen);
    std::optional<Nanoseconds> earliest;
    visitObservedTimes(*seen, [&](Nanoseconds time) { earliest = std::min(earliest.value_or(time), time); });
    seal(profile, earliest);
    visitObservedTimes(*seen, [&](Nanoseconds& time) { time -= profile.origin; });
    findLaunchesAgain(profile, draft, *seen);
    sortByTime(*seen);
    profile.observations = std::move(seen);
}

} // namespace heddle::building
