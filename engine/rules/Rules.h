#pragma once

#include "engine/rules/Check.h"
#include "engine/rules/Subject.h"

#include <fmt/format.h>

namespace heddle {

/// Gathers findings, at most `maxAlike` of one rule and severity.
class FindingSink {
public:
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
    std::vector<Finding> m_findings;
    std::map<std::pair<Rule, Severity>, std::size_t> m_counts;
    /// By key: the position of the first finding, and how many came after it.
    std::map<std::string, std::pair<std::size_t, std::size_t>> m_repeats;
};

/// Reports the errors of one node under one rule.
struct NodeErrors {
    FindingSink& report;
    Rule rule;
    NodeId node;

    void add(std::string message, std::string reason, std::optional<Fix> fix = {}) const {
        report.add({rule, Severity::Error, {node}, std::move(message), std::move(reason), std::move(fix)});
    }
};

namespace diagnosis {
class Evidence;
} // namespace diagnosis

/// What a rule needs to know. These are bits.
enum Need : std::uint8_t {
    NeedsEdges = 1U << 0U,
    NeedsEdgeTypes = 1U << 1U,
    /// What precedes what, which takes edges without a cycle.
    NeedsOrder = 1U << 2U,
    /// Which bytes each kernel reads, and which it writes.
    NeedsAccessModes = 1U << 3U,
    NeedsHostCalls = 1U << 4U,
    /// A document's code and values, before the driver has judged them. A program's graph is past that point.
    NeedsDesign = 1U << 5U
};

/// Runs the rules of graphs whose needs are among `held`. A graph with a cycle has no order.
void checkGraph(const Subject& subject, unsigned held, FindingSink& report);
/// Runs the rules of programs whose needs are among `held`.
void checkProgram(const diagnosis::Evidence& evidence, unsigned held, FindingSink& report);
/// The rules that apply to a program's graphs, but need more than `held`.
std::set<Rule> rulesNotChecked(unsigned held);

/// For a finding about a use of graph memory. It says which argument holds the address, and makes the finding a note if
/// that may be no pointer.
Finding withCertaintyOf(const Access& access, Finding finding);

void checkCompileErrors(const Subject& subject, FindingSink& report);
void checkCycles(const Subject& subject, FindingSink& report);
void checkLaunches(const Subject& subject, FindingSink& report);
void checkDeviceLaunch(const Subject& subject, FindingSink& report);
void checkArguments(const Subject& subject, FindingSink& report);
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
void checkRaces(const Subject& subject, FindingSink& report);
void checkConditions(const Subject& subject, FindingSink& report);
void checkDriverFaults(const Subject& subject, FindingSink& report);
void checkRedundantEdges(const Subject& subject, FindingSink& report);
void checkUnneededEdges(const Subject& subject, FindingSink& report);

} // namespace heddle
