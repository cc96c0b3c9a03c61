#include "engine/diagnosis/rules/Evidence.h"
#include "engine/profile/AllocNodes.h"

#include <algorithm>
#include <ranges>
#include <set>

namespace heddle::diagnosis {
namespace {

/// A launch of a node that points into an allocation that is gone.
struct StaleUse {
    NodeSetting setting;
    Pointer pointer;
    const ObservedAllocation* allocation = nullptr;
    Ref<ObservedLaunch> launch;
    /// Another allocation had the address by then.
    bool isReused = false;
};

/// After one of these, every call of the process fails.
bool isFault(const FailedCall& failure) {
    constexpr std::array faults{"CUDA_ERROR_ILLEGAL_ADDRESS", "CUDA_ERROR_INVALID_ADDRESS_SPACE",
                                "CUDA_ERROR_LAUNCH_FAILED"};
    return std::ranges::find(faults, failure.error) != faults.end();
}

class StaleFinder {
public:
    explicit StaleFinder(const Evidence& evidence) : m_evidence(evidence), m_profile(evidence.profile()) {
        for (const FailedCall& failure : evidence.seen().failures) {
            if (isFault(failure)) {
                m_faults.try_emplace(m_profile[failure.thread].process, &failure);
            }
        }
    }

    /// One for each freed allocation: the surest use of it.
    std::vector<StaleUse> usesIn(Ref<ObservedExecutable> executable) const {
        const ObservedGraph& graph = m_profile[m_profile[executable].graph];
        const auto own = allocNodesOf(graph).allocs;
        std::map<const ObservedAllocation*, StaleUse> surest;
        for (const NodeSetting& setting : m_evidence.settingsOf(executable)) {
            if (const Kind kind = graph.topology.node(setting.node).kind(); kind == Kind::Alloc || kind == Kind::Free) {
                continue;
            }
            for (const Pointer& pointer : pointersOf(m_profile, *setting.details)) {
                const auto use = staleUseOf(setting, pointer);
                if (use && !isAllocatedBy(own, pointer.address)) {
                    StaleUse& kept = surest.try_emplace(use->allocation, *use).first->second;
                    kept = pointer.certainty < kept.pointer.certainty ? *use : kept;
                }
            }
        }
        const auto uses = std::views::values(surest);
        return {uses.begin(), uses.end()};
    }

    /// The process's fault, if it came after the launch and no later launch got past the node.
    const FailedCall* faultAfter(const StaleUse& use) const {
        const auto fault = m_faults.find(use.allocation->process);
        if (use.isReused || fault == m_faults.end() || fault->second->time < timeOf(m_profile, m_profile[use.launch])) {
            return nullptr;
        }
        const auto& launches = m_evidence.launchesOf(use.setting.executable);
        const auto next = std::ranges::upper_bound(launches, use.launch);
        const bool survived = next != launches.end() && std::ranges::any_of(m_profile[*next].spans, [&](auto span) {
                                  return m_profile[span].node.index == use.setting.node;
                              });
        return survived ? nullptr : fault->second;
    }

private:
    static bool isAllocatedBy(const std::vector<AllocNode>& allocs, std::uint64_t address) {
        return std::ranges::any_of(allocs, [&](const AllocNode& alloc) {
            return address >= alloc.address && address - alloc.address < alloc.size.value;
        });
    }

    std::optional<StaleUse> staleUseOf(const NodeSetting& setting, const Pointer& pointer) const {
        const auto process = m_profile[setting.executable].process;
        const ObservedAllocation* allocation =
            m_evidence.allocations().latest(process, pointer.address, setting.given.end);
        if (!allocation || !allocation->freed) {
            return std::nullopt;
        }
        // Memory that was gone before the node was given may since have gone to something that is not recorded, such
        // as a module's variables.
        const bool wasGone = *allocation->freed < setting.given.start;
        const auto launch = m_evidence.firstLaunchIn(
            setting.executable, {std::max(*allocation->freed, setting.inForce.start), setting.inForce.end});
        if (!launch) {
            return std::nullopt;
        }
        const Nanoseconds time = timeOf(m_profile, m_profile[launch]);
        const ObservedAllocation* holder = m_evidence.allocations().latest(process, pointer.address, time);
        StaleUse use{setting, pointer, allocation, launch, holder != nullptr && holder->isLiveAt(time)};
        // Mapped ranges and graph memory come back at the same address by design.
        const bool returns = allocation->kind == AllocationKind::Mapped || allocation->kind == AllocationKind::Graph;
        const bool isDoubtful = pointer.certainty == Certainty::Possible;
        if ((use.isReused && (returns || wasGone || isDoubtful)) || (wasGone && isDoubtful && !faultAfter(use))) {
            return std::nullopt;
        }
        use.pointer.certainty = wasGone ? Certainty::Possible : pointer.certainty;
        return use;
    }

    const Evidence& m_evidence;
    const Profile& m_profile;
    std::map<Ref<ObservedProcess>, const FailedCall*> m_faults;
};

Severity severityOf(const StaleUse& use, bool faulted) {
    if (faulted || (use.pointer.certainty == Certainty::Declared && !use.isReused)) {
        return Severity::Error;
    }
    return use.pointer.certainty == Certainty::Possible ? Severity::Note : Severity::Warning;
}

std::string consequenceOf(const StaleUse& use, const FailedCall* fault) {
    if (fault) {
        return fmt::format("{} then failed with {}.", fault->call, fault->error);
    }
    if (use.isReused) {
        return "Another allocation had the address by then, so the launch used that one's memory.";
    }
    return use.pointer.certainty == Certainty::Declared
               ? "No fault was seen, but the memory may be anyone's."
               : "No fault was seen, and the word may be no pointer, or one that the kernel never follows.";
}

Finding staleFinding(const Evidence& evidence, const StaleUse& use, const FailedCall* fault) {
    const auto graph = evidence.profile()[use.launch].graph;
    const Moment launch = evidence.momentOf(use.launch);
    const bool isSure = fault != nullptr || use.pointer.certainty == Certainty::Declared;
    Finding finding{.rule = Rule::StalePointer, .severity = severityOf(use, fault != nullptr)};
    finding.message = fmt::format("In {}, {} {} freed memory: {} is {:#x}, in {} that the program freed {} earlier.",
                                  launch.label, evidence.nameOf(graph, use.setting.node),
                                  isSure ? "points to" : "may point to", describe(use.pointer), use.pointer.address,
                                  formatBytes(use.allocation->size), formatTime(launch.time - *use.allocation->freed));
    finding.reason = fmt::format("{} A graph keeps addresses, not the memory behind them. Keep the allocation as long "
                                 "as the executable, or update the node after allocating again.",
                                 consequenceOf(use, fault));
    finding.moments = {launch, {"the free", *use.allocation->freed}};
    if (fault) {
        finding.moments.push_back({"the fault", fault->time});
    }
    return evidence.about(graph, {use.setting.node}, std::move(finding));
}

} // namespace

void checkStalePointers(const Evidence& evidence, FindingSink& report) {
    if (std::ranges::none_of(evidence.seen().allocations, [](const auto& each) { return each.freed.has_value(); })) {
        return;
    }
    const StaleFinder finder(evidence);
    std::set<Ref<ObservedProcess>> noted;
    for (std::uint32_t executable = 0; executable < evidence.profile().executables.size(); ++executable) {
        for (const StaleUse& use : finder.usesIn({executable})) {
            Finding finding = staleFinding(evidence, use, finder.faultAfter(use));
            if (finding.severity != Severity::Note || noted.insert(use.allocation->process).second) {
                report.add(std::move(finding));
            }
        }
    }
}

} // namespace heddle::diagnosis
