#pragma once

#include "engine/rules/Check.h"
#include "engine/rules/Subject.h"

#include <fmt/format.h>
#include <set>
#include <tuple>

namespace heddle {

/// Gathers findings, at most `maxAlike` of one rule and severity.
class FindingSink {
public:
    FindingSink() = default;
    /// For a designed graph. It keeps one of the findings that differ only in their repeat, and turns those that the
    /// user has dismissed into notes.
    explicit FindingSink(const Topology& topology) : m_topology(&topology) {}

    void add(Finding finding);
    /// For an edge of a trace, whose graphs repeat it many times. Only the first finding with this key is kept, and
    /// it says how many there were. An empty key is like no other.
    void addOnce(const std::string& key, Finding finding);
    /// Those so far, in the order that they were added.
    std::span<Finding> findings() { return m_findings; }
    /// Whether one has been dropped, so that a rule can stop looking.
    bool isFull(Rule rule, Severity severity) const;
    /// Most severe first, with a note for each rule that had more to say.
    std::vector<Finding> take();

private:
    /// False if it repeats an earlier one.
    bool relateToDesign(Finding& finding);

    const Topology* m_topology = nullptr;
    std::set<std::tuple<Rule, Severity, std::set<NodeId>, std::optional<BufferName>>> m_inRepeats;
    std::vector<Finding> m_findings;
    std::map<std::pair<Rule, Severity>, std::size_t> m_counts;
    /// By key: the position of the first finding, and how many came after it.
    std::map<std::string, std::pair<std::size_t, std::size_t>> m_repeats;
};

/// A note of the rule `not-checked`.
Finding notChecked(std::string message, std::string reason);

/// Reports the errors of one node under one rule.
struct NodeErrors {
    NodeErrors(const Subject& subject, NodeIndex index, Rule broken, FindingSink& sink)
        : report(sink), rule(broken), node(subject.node(index)), name(subject.name(index)) {}

    void add(std::string message, std::string reason, std::optional<Fix> fix = {},
             Severity severity = Severity::Error) const {
        report.add({rule, severity, {node.id}, std::move(message), std::move(reason), std::move(fix)});
    }

    FindingSink& report;
    Rule rule;
    const Node& node;
    std::string name;
};

/// What a rule needs to know. These are bits.
enum Need : std::uint16_t {
    NeedsEdges = 1U << 0U,
    NeedsEdgeTypes = 1U << 1U,
    /// What precedes what, which takes edges without a cycle.
    NeedsOrder = 1U << 2U,
    NeedsLaunchSizes = 1U << 3U,
    /// The buffers that the nodes point into.
    NeedsAllocations = 1U << 4U,
    /// Those of the instantiation.
    NeedsFlags = 1U << 5U,
    /// The driver has not accepted the graph. What it allows changes with its version, and its word is final.
    NeedsOpenVerdict = 1U << 6U,
    NeedsHostCalls = 1U << 7U,
    /// A document's code, files and typed values, which a program's graph does not have.
    NeedsDesign = 1U << 8U
};

/// Runs the rules of graphs whose needs are among `held`. A graph with a cycle has no order.
void checkGraph(const Subject& subject, unsigned held, FindingSink& report);
/// Runs the rules that need a program's calls.
void checkProgram(const diagnosis::Evidence& evidence, FindingSink& report);
/// The rules that apply to a program's graphs, but need more than `held`.
std::set<Rule> rulesNotChecked(unsigned held);

void checkCompileErrors(const Subject& subject, FindingSink& report);
void checkCycles(const Subject& subject, FindingSink& report);
void checkLaunches(const Subject& subject, FindingSink& report);
void checkDeviceLaunch(const Subject& subject, FindingSink& report);
void checkArguments(const Subject& subject, FindingSink& report);
void checkArgumentUses(const Subject& subject, FindingSink& report);
void checkRestrictAliases(const Subject& subject, FindingSink& report);
void checkEarlyReads(const Subject& subject, FindingSink& report);
void checkUninitializedReads(const Subject& subject, FindingSink& report);
void checkGuesses(const Subject& subject, FindingSink& report);
void checkOperands(const Subject& subject, FindingSink& report);
void checkBuffers(const Subject& subject, FindingSink& report);
void checkBufferFiles(const Subject& subject, FindingSink& report);
void checkBodies(const Subject& subject, FindingSink& report);
void checkEdgeKinds(const Subject& subject, FindingSink& report);
void checkWaits(const Subject& subject, FindingSink& report);
void checkDoubleFrees(const Subject& subject, FindingSink& report);
void checkUnknowns(const Subject& subject, FindingSink& report);
void checkUsesBeforeAlloc(const Subject& subject, FindingSink& report);
void checkUsesAfterFree(const Subject& subject, FindingSink& report);
void checkUnfreedAllocations(const Subject& subject, FindingSink& report);
void checkLostOrder(const Subject& subject, FindingSink& report);
void checkPdlCandidates(const Subject& subject, FindingSink& report);
void checkRaces(const Subject& subject, FindingSink& report);
void checkConditions(const Subject& subject, FindingSink& report);
void checkDriverFaults(const Subject& subject, FindingSink& report);
void checkRedundantEdges(const Subject& subject, FindingSink& report);
void checkUnneededEdges(const Subject& subject, FindingSink& report);

} // namespace heddle
