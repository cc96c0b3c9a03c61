#pragma once

#include "engine/analysis/SourceTotals.h"
#include "engine/analysis/Tensors.h"
#include "engine/analysis/report/ReportTable.h"

namespace heddle {

/// A row is about its nodes.
ReportTable sourceTable(const Run& run, const RunAnalysis& analysis, SourceGrouping grouping);

/// The tensors of the graph's private pool that are alive at a node. A row is about the nodes that use its tensor.
ReportTable aliveTable(const Trace& trace, Ref<ObservedGraph> graph, const GraphTensors& tensors, NodeIndex node);

} // namespace heddle
