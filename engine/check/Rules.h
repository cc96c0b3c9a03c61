#pragma once

#include "engine/check/Check.h"
#include "engine/check/Subject.h"

#include <fmt/format.h>

namespace heddle {

/// Gathers findings, at most `mostAlike` of one rule and severity.
class Report {
public:
    void add(Finding finding);
    /// Whether one has been dropped, so that a rule can stop looking.
    bool isFull(Rule rule, Severity severity) const;
    /// Most severe first, with a note for each rule that had more to say.
    std::vector<Finding> take();

private:
    std::vector<Finding> m_findings;
    std::map<std::pair<Rule, Severity>, std::size_t> m_counts;
};

/// Reports the errors of one node under one rule.
struct NodeErrors {
    Report& report;
    Rule rule;
    NodeId node;

    void add(std::string message, std::string reason, std::optional<Fix> fix = {}) const {
        report.add({rule, Severity::Error, {node}, std::move(message), std::move(reason), std::move(fix)});
    }
};

void checkCompileErrors(const Subject& subject, Report& report);
void checkCycles(const Subject& subject, Report& report);
void checkLaunches(const Subject& subject, Report& report);
void checkDeviceLaunch(const Subject& subject, Report& report);
void checkArguments(const Subject& subject, Report& report);
void checkOperands(const Subject& subject, Report& report);
void checkBuffers(const Subject& subject, Report& report);
void checkBodies(const Subject& subject, Report& report);
void checkEdgeKinds(const Subject& subject, Report& report);
void checkWaits(const Subject& subject, Report& report);
void checkDoubleFrees(const Subject& subject, Report& report);
void checkUnknowns(const Subject& subject, Report& report);

/// These ask what precedes what, so they need a graph with no cycle.
void checkUsesBeforeAlloc(const Subject& subject, Report& report);
void checkUsesAfterFree(const Subject& subject, Report& report);
void checkUnfreedAllocations(const Subject& subject, Report& report);
void checkRaces(const Subject& subject, Report& report);
void checkConditions(const Subject& subject, Report& report);
void checkRedundantEdges(const Subject& subject, Report& report);
void checkUnneededEdges(const Subject& subject, Report& report);

} // namespace heddle
