#pragma once

#include "engine/analysis/report/Report.h"

/// What a build may be failed for. The profiler's time and interrupted launches count in none of it.
namespace heddle {

enum class Budget : std::uint8_t { Launch, Step, Nodes, Captures, Pool };
constexpr auto spellings(Budget /*tag*/) {
    return std::to_array<std::string_view>({"launch_us", "step_us", "nodes", "captures", "pool_bytes"});
}

/// In the unit of its spelling. Launch time and nodes are the most of any graph, or with `isOneGraph` those of the
/// graph that the report details. Nothing if the file does not tell.
std::optional<double> spentOf(const Report& report, Budget budget, bool isOneGraph);

struct Slowdown {
    /// "the step", or a graph's name in quotes.
    std::string what;
    BaselineDifference difference;
};

/// The step, and each graph against its counterpart, that is slower by more than `fraction` and beyond the spread. With
/// `isOneGraph` the only graphs are those that the reports detail. Throws Error if nothing could be compared.
std::vector<Slowdown> slowdownsOf(const Report& before, const Report& after, double fraction, bool isOneGraph);

} // namespace heddle
