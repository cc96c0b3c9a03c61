#pragma once

#include "ui/model/Observed.h"

#include <QString>

/// What the canvas calls things. A node that comes with a session is one of its graph on show.
namespace heddle::ui {

/// A designed node's name, or else an observed one's code or work: "LlamaRMSNorm", "gemm 128×256".
QString cardTitle(const Node& node, const Session& session);
/// One line of what the node does: "4096 × 256 threads", "input → x · 4 MiB".
QString cardSummary(const Node& node, const Session& session);
/// The same for a node of any document.
QString cardSummary(const Node& node, const Document& document);
/// "then", "else", "case 2", "loop body".
QString bodyLabel(const Operation& operation, std::uint32_t body);
QString edgeFormLabel(EdgeType type);
QString edgeFormHelp(EdgeType type);

} // namespace heddle::ui
