#pragma once

#include "app/cli/Report.h"

/// What the options of `report` ask about one launch. Each throws CommandError for bad usage.
namespace heddle::cli {

void requireTraced(const Report& report, std::string_view option);
/// `choice` is a number from 1, or "slowest".
void chooseLaunch(Report& report, const std::string& choice);
/// Each change is NODE=FACTOR or FROM:TO.
WhatIfReport askWhatIf(const Report& report, const std::vector<std::string>& changes);

} // namespace heddle::cli
