#pragma once

#include "engine/rules/Check.h"

namespace heddle::ui {

/// What the rules find in one graph of the document and in each of its stream programs, most severe first.
std::vector<Finding> findingsOf(const Document& document, const Topology& topology);

} // namespace heddle::ui
