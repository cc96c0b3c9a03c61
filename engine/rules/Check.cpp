#include "engine/model/Repeats.h"
#include "engine/rules/Rules.h"
#include "engine/rules/program/Evidence.h"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

namespace heddle {

namespace {

/// One check, of a graph or of a program's calls. Several may serve one rule.
struct RegisteredRule {
    Rule rule = Rule::Cycle;
    unsigned needs = 0;
    void (*ofGraph)(const Subject&, FindingSink&) = nullptr;
    void (*ofProgram)(const diagnosis::Evidence&, FindingSink&) = nullptr;

    bool canRunWith(unsigned held) const { return (needs & ~held) == 0; }
};

/// Findings of one severity are listed in this order.
constexpr auto registry = std::to_array<RegisteredRule>({
    {Rule::CompileError, NeedsDesign, checkCompileErrors},
    {Rule::Cycle, NeedsEdges, checkCycles},
    {Rule::BadLaunch, NeedsLaunchSizes, checkLaunches},
    {Rule::BadLaunch, NeedsFlags | NeedsOpenVerdict, checkDeviceLaunch},
    {Rule::BadArgument, NeedsDesign, checkArguments},
    {Rule::BadArgument, NeedsDesign, checkArgumentUses},
    {Rule::RestrictAlias, NeedsDesign, checkRestrictAliases},
    {Rule::GuessedArgument, NeedsDesign, checkGuesses},
    {Rule::BadArgument, NeedsAllocations, checkOperands},
    {Rule::BadArgument, NeedsDesign, checkBuffers},
    {Rule::BadArgument, NeedsDesign, checkBufferFiles},
    {Rule::IllegalInBody, NeedsEdges | NeedsOpenVerdict, checkBodies},
    {Rule::PdlNeedsKernels, NeedsEdgeTypes, checkEdgeKinds},
    {Rule::PdlWithoutWait, NeedsEdgeTypes, checkWaits},
    {Rule::PdlEarlyRead, NeedsDesign, checkEarlyReads},
    {Rule::DoubleFree, NeedsEdges, checkDoubleFrees},
    {Rule::NotChecked, 0, checkUnknowns},
    {Rule::UseBeforeAlloc, NeedsOrder, checkUsesBeforeAlloc},
    {Rule::UseAfterFree, NeedsOrder, checkUsesAfterFree},
    {Rule::UninitializedRead, NeedsOrder | NeedsDesign, checkUninitializedReads},
    {Rule::UnfreedAllocation, NeedsOrder, checkUnfreedAllocations},
    {Rule::Race, NeedsOrder | NeedsAllocations, checkRaces},
    {Rule::Race, NeedsOrder | NeedsDesign, checkLostOrder},
    {Rule::PdlCandidate, NeedsDesign, checkPdlCandidates},
    {Rule::BadArgument, NeedsOrder | NeedsDesign, checkConditions},
    {Rule::DriverFault, NeedsOrder, checkDriverFaults},
    {Rule::RedundantEdge, NeedsOrder | NeedsEdgeTypes, checkRedundantEdges},
    {Rule::UnneededEdge, NeedsOrder | NeedsAllocations, checkUnneededEdges},
    {Rule::CaptureInvalidated, NeedsHostCalls, nullptr, diagnosis::checkBrokenCaptures},
    {Rule::InstantiateFailed, NeedsHostCalls, nullptr, diagnosis::checkInstantiations},
    {Rule::UpdateFailed, NeedsHostCalls, nullptr, diagnosis::checkUpdates},
    {Rule::StalePointer, NeedsHostCalls, nullptr, diagnosis::checkStalePointers},
    {Rule::StalePointer, NeedsHostCalls, nullptr, diagnosis::checkStaleTensors},
    {Rule::Race, NeedsHostCalls, nullptr, diagnosis::checkTensorRaces},
    {Rule::PoolOverwrite, NeedsHostCalls, nullptr, diagnosis::checkPoolOverwrites},
    {Rule::HostBufferRace, NeedsHostCalls, nullptr, diagnosis::checkHostBufferRaces},
    {Rule::EscapedCapture, NeedsHostCalls, nullptr, diagnosis::checkEscapes},
    {Rule::PageableCopy, NeedsHostCalls, nullptr, diagnosis::checkPageableCopies},
    {Rule::LeakedAllocation, NeedsHostCalls, nullptr, diagnosis::checkLeaks},
    {Rule::ExecutablesPileUp, NeedsHostCalls, nullptr, diagnosis::checkPileUps},
    {Rule::GraphChurn, NeedsHostCalls, nullptr, diagnosis::checkChurn},
    {Rule::PoolGrowth, NeedsHostCalls, nullptr, diagnosis::checkPoolGrowth},
    {Rule::HostBound, NeedsHostCalls, nullptr, diagnosis::checkHostBound},
    {Rule::TinyKernels, NeedsHostCalls, nullptr, diagnosis::checkTinyKernels},
});

Dismissal dismissalOf(const Finding& finding, const std::function<const Node*(NodeId)>& find) {
    Dismissal dismissal{.rule = std::string(spell(finding.rule)), .buffer = finding.buffer};
    for (const NodeId id : finding.nodes) {
        if (const Node* node = find(id)) {
            dismissal.nodes.insert(originalOf(*node));
        }
    }
    return dismissal;
}

bool areOfOneFinding(const Dismissal& a, const Dismissal& b) {
    return a.rule == b.rule && a.nodes == b.nodes && a.buffer == b.buffer;
}

} // namespace

bool FindingSink::relateToDesign(Finding& finding) {
    const Graph& graph = m_topology->graph();
    if (graph.groups.empty() && graph.dismissals.empty()) {
        return true;
    }
    const Dismissal key = dismissalOf(finding, [this](NodeId id) { return m_topology->find(id); });
    const bool isOfCopy = key.nodes != std::set(finding.nodes.begin(), finding.nodes.end());
    if (!m_inRepeats.emplace(finding.rule, finding.severity, key.nodes, key.buffer).second && isOfCopy) {
        return false;
    }
    const auto dismissal =
        std::ranges::find_if(graph.dismissals, [&](const Dismissal& each) { return areOfOneFinding(each, key); });
    if (dismissal != graph.dismissals.end() && canDismiss(finding)) {
        finding.severity = Severity::Note;
        finding.message.insert(0, "Dismissed: ");
        finding.dismissal = finding.reason = dismissal->reason;
        finding.fix =
            Fix{"Restore the finding", [key](Document& /*document*/, Graph& edited) {
                    std::erase_if(edited.dismissals, [&](const Dismissal& each) { return areOfOneFinding(each, key); });
                }};
        finding.otherFix.reset();
    }
    return true;
}

void FindingSink::addOnce(const std::string& key, Finding finding) {
    const std::size_t position = m_findings.size();
    if (const auto first = m_repeats.find(key); first != m_repeats.end()) {
        ++first->second.second;
    } else if (add(std::move(finding)); !key.empty() && m_findings.size() > position) {
        m_repeats[key] = {position, 0};
    }
}

void FindingSink::add(Finding finding) {
    if ((m_topology == nullptr || relateToDesign(finding)) &&
        ++m_counts[{finding.rule, finding.severity}] <= maxAlike) {
        m_findings.push_back(std::move(finding));
    }
}

bool FindingSink::isFull(Rule rule, Severity severity) const {
    const auto found = m_counts.find({rule, severity});
    return found != m_counts.end() && found->second > maxAlike;
}

std::vector<Finding> FindingSink::take() {
    for (const auto& [position, more] : std::views::values(m_repeats)) {
        m_findings[position].message +=
            more > 0 ? fmt::format(" The same holds for {}.", counted(more, "more edge")) : "";
    }
    for (const auto& [kind, count] : m_counts) {
        if (count > maxAlike) {
            m_findings.push_back(notChecked(
                fmt::format("Only the first {} {} {}s are listed.", maxAlike, spell(kind.first), spell(kind.second)),
                "The others appear as these are fixed."));
        }
    }
    std::ranges::stable_sort(m_findings, {}, &Finding::severity);
    return std::move(m_findings);
}

void checkGraph(const Subject& subject, unsigned held, FindingSink& report) {
    held &= subject.topology().hasCycle() ? ~unsigned{NeedsOrder} : held;
    for (const RegisteredRule& entry : registry) {
        if (entry.ofGraph != nullptr && entry.canRunWith(held)) {
            entry.ofGraph(subject, report);
        }
    }
}

void checkProgram(const diagnosis::Evidence& evidence, FindingSink& report) {
    for (const RegisteredRule& entry : registry) {
        if (entry.ofProgram != nullptr) {
            entry.ofProgram(evidence, report);
        }
    }
}

std::set<Rule> rulesNotChecked(unsigned held) {
    std::set<Rule> rules;
    for (const RegisteredRule& entry : registry) {
        const auto runs = [&](const RegisteredRule& other) {
            return other.rule == entry.rule && other.canRunWith(held);
        };
        if ((entry.needs & NeedsDesign) == 0 && std::ranges::none_of(registry, runs)) {
            rules.insert(entry.rule);
        }
    }
    return rules;
}

Finding notChecked(std::string message, std::string reason) {
    return {Rule::NotChecked, Severity::Note, {}, std::move(message), std::move(reason)};
}

std::vector<Finding> check(const Document& document, const Topology& topology) {
    FindingSink report(topology);
    checkGraph(Subject(document, document, topology), ~unsigned{NeedsHostCalls}, report);
    return report.take();
}

bool preventsRun(const Finding& finding) {
    return finding.severity == Severity::Error && finding.rule != Rule::Race && finding.rule != Rule::PdlWithoutWait &&
           finding.rule != Rule::PdlEarlyRead;
}

bool canDismiss(const Finding& finding) {
    return !finding.nodes.empty() && !finding.graphIndex && !finding.dismissal && !preventsRun(finding);
}

void dismiss(Graph& graph, const Finding& finding, const std::string& reason) {
    if (reason.find_first_not_of(" \t\r\n") == std::string::npos) {
        throw Error("Say why the finding does not apply. The document keeps the reason for whoever reads it next.");
    }
    graph.dismissals.emplace_back(dismissalOf(finding, [&](NodeId id) { return graph.find(id); })).reason = reason;
}

} // namespace heddle
