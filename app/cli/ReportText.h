#pragma once

#include "app/cli/Report.h"

#include <algorithm>

/// The parts of `reportText`.
namespace heddle::cli {

inline constexpr std::size_t maxListed = 40;

template <class T>
std::span<const T> firstOf(const std::vector<T>& list, std::size_t maximum) {
    return std::span(list).first(std::min(list.size(), maximum));
}

/// Nothing if the body is empty.
std::string section(std::string_view title, const std::string& body);
std::string restNote(std::size_t count, std::size_t listed = maxListed);
/// Empty if it is not known.
std::string slackText(const Report& report, NodeIndex node);
std::string kernelTotalsText(const KernelTotals& totals);

std::string programText(const Report& report);
/// The one graph of a trace that the report details.
std::string observedGraphText(const Report& report);
/// The answers to --compare and --what-if.
std::string questionsText(const Report& report);

} // namespace heddle::cli
