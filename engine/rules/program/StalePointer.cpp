#include "engine/analysis/Tensors.h"
#include "engine/rules/program/Evidence.h"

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
    /// The pointer is also the end of a live allocation that the node uses.
    bool mayBeEnd = false;
    /// The process's fault, if it came after the launch.
    const FailedCall* laterFault = nullptr;
    /// The node was seen to be running when that happened.
    bool faulted = false;
};

class StaleFinder {
public:
    explicit StaleFinder(const Evidence& evidence)
        : m_evidence(evidence), m_trace(evidence.trace()), m_faults(faultsOf(m_trace, evidence.seen())) {}

    /// One for each freed allocation: the surest use of it.
    std::vector<StaleUse> usesIn(Ref<ObservedExecutable> executable) const {
        const ObservedGraph& graph = m_trace[m_trace[executable].graph];
        std::map<const ObservedAllocation*, StaleUse> surest;
        for (const NodeSetting& setting : m_evidence.settingsOf(executable)) {
            if (const Kind kind = graph.topology.node(setting.node).kind();
                kind == Kind::Alloc || kind == Kind::Free || graph.nodes[setting.node].isDeviceUpdatable) {
                continue;
            }
            for (const Pointer& pointer : pointersOf(*setting.details)) {
                const auto use = staleUseOf(setting, pointer);
                if (use && !isAllocatedBy(graph, pointer.address)) {
                    StaleUse& kept = surest.try_emplace(use->allocation, *use).first->second;
                    const auto doubt = [](const StaleUse& each) {
                        return std::pair(!each.faulted, each.pointer.certainty);
                    };
                    kept = doubt(*use) < doubt(kept) ? *use : kept;
                }
            }
        }
        const auto uses = std::views::values(surest);
        return {uses.begin(), uses.end()};
    }

private:
    void addFault(StaleUse& use) const {
        const auto found = m_faults.find(use.allocation->process);
        const Nanoseconds time = timeOf(m_trace, m_trace[use.launch]);
        if (found == m_faults.end() || found->second.call->time < time) {
            return;
        }
        const Fault& fault = found->second;
        use.laterFault = fault.call;
        if (fault.launch && !use.isReused && fault.running.contains(use.setting.node)) {
            const ObservedLaunch& unfinished = m_trace[fault.launch];
            const Nanoseconds called = timeOf(m_trace, unfinished);
            use.faulted =
                unfinished.executable == use.setting.executable && time <= called && called < use.setting.inForce.end;
        }
    }

    static bool isAllocatedBy(const ObservedGraph& graph, std::uint64_t address) {
        return graph.topology.contains(Kind::Alloc) && std::ranges::any_of(graph.topology.order(), [&](NodeIndex node) {
                   const NodeDetails& alloc = graph.nodes[node];
                   return graph.topology.node(node).kind() == Kind::Alloc && alloc.target.address &&
                          address - *alloc.target.address < alloc.size.value_or(Bytes{}).value;
               });
    }

    std::optional<StaleUse> staleUseOf(const NodeSetting& setting, const Pointer& pointer) const {
        const auto process = m_trace[setting.executable].process;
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
        const Nanoseconds time = timeOf(m_trace, m_trace[launch]);
        const ObservedAllocation* owner = m_evidence.allocations().latest(process, pointer.address, time);
        StaleUse use{setting, pointer, allocation, launch, owner != nullptr && owner->isLiveAt(time)};
        use.mayBeEnd = pointer.address == allocation->address &&
                       m_evidence.allocations().mayEndAllocation(m_trace, process, *setting.details, pointer, time);
        addFault(use);
        // Mapped ranges and graph memory come back at the same address by design.
        const bool returns = allocation->kind == AllocationKind::Mapped || allocation->kind == AllocationKind::Graph;
        const bool isDoubtful = pointer.certainty == Certainty::Possible || use.mayBeEnd;
        if ((use.isReused && (returns || wasGone || isDoubtful)) || (wasGone && isDoubtful && !use.faulted)) {
            return std::nullopt;
        }
        use.pointer.certainty = wasGone || use.mayBeEnd ? Certainty::Possible : pointer.certainty;
        return use;
    }

    const Evidence& m_evidence;
    const Trace& m_trace;
    std::map<Ref<ObservedProcess>, Fault> m_faults;
};

Severity severityOf(const StaleUse& use) {
    if (use.faulted || (use.pointer.certainty == Certainty::Declared && !use.isReused)) {
        return Severity::Error;
    }
    return use.pointer.certainty == Certainty::Possible ? Severity::Note : Severity::Warning;
}

std::string consequenceOf(const StaleUse& use) {
    if (use.faulted) {
        return fmt::format("{} then failed with {}.", use.laterFault->call, use.laterFault->error);
    }
    if (use.isReused) {
        return "Another allocation had the address by then, so the launch used that one's memory.";
    }
    const std::string_view seen =
        use.laterFault ? "Nothing ties the program's later fault to this node" : "No fault was seen";
    if (use.mayBeEnd) {
        return fmt::format("{}, and the address is also one past the end of memory that another argument points into, "
                           "so it may only end a range.",
                           seen);
    }
    return std::string(seen) + (use.pointer.certainty == Certainty::Declared
                                    ? ", but that memory may now belong to anything else."
                                    : ", and the word may be no pointer, or one that the kernel never follows.");
}

Finding staleFinding(const Evidence& evidence, const StaleUse& use) {
    const auto graph = evidence.trace()[use.launch].graph;
    const Moment launch = evidence.momentOf(use.launch);
    const bool isSure = use.faulted || use.pointer.certainty == Certainty::Declared;
    Finding finding{.rule = Rule::StalePointer, .severity = severityOf(use)};
    finding.message = fmt::format("In {}, {} {} freed memory: {} is {:#x}, in {} that the program freed{} {} earlier.",
                                  launch.label, evidence.nameOf(graph, use.setting.node),
                                  isSure ? "points to" : "may point to", describe(use.pointer), use.pointer.address,
                                  formatBytes(use.allocation->size), atLine(evidence.trace(), use.allocation->freedAt),
                                  formatTime(launch.time - *use.allocation->freed));
    finding.reason = fmt::format("{} A graph keeps addresses, not the memory behind them. Keep the allocation as long "
                                 "as the executable graph, or update the node after allocating again.",
                                 consequenceOf(use));
    finding.moments = {launch, {"the free", *use.allocation->freed}};
    if (use.faulted) {
        finding.moments.push_back({"the fault", use.laterFault->time});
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
    for (std::uint32_t executable = 0; executable < evidence.trace().executables.size(); ++executable) {
        for (const StaleUse& use : finder.usesIn({executable})) {
            Finding finding = staleFinding(evidence, use);
            if (finding.severity != Severity::Note || noted.insert(use.allocation->process).second) {
                report.add(std::move(finding));
            }
        }
    }
}

} // namespace heddle::diagnosis
