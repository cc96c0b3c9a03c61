#pragma once

#include "engine/graph/Document.h"

#include <QString>

/// What the canvas calls things.
namespace heddle::ui {

/// One line of what the node does: "4096 × 256 threads", "input → x · 4 MiB".
QString cardSummary(const Node& node, const Document& document);
/// "then", "else", "case 2", "loop body".
QString bodyLabel(const Operation& operation, std::uint32_t body);
QString edgeFormLabel(EdgeType type);
QString edgeFormHelp(EdgeType type);

} // namespace heddle::ui
