#pragma once

#include "engine/formats/codegen/SourceText.h"
#include "engine/model/Document.h"
#include "engine/model/Topology.h"

/// What an export asks of a document before it writes anything.
namespace heddle::exporting {

/// Throws Error for a graph that Heddle would not run.
void requireRunnable(Document document, const Topology& topology);
/// With its repeats unrolled, and an empty node for each disabled one, which is how CUDA defines those.
Graph asExported(const Graph& drawn, const BuildSettings& build);
/// The macros of the user's code, and the names in its template arguments.
Words wordsToAvoid(const Document& document);
/// Those that the count of a repeated group depends on.
Words constantsBehindRepeats(const Document& document, const Graph& graph);

} // namespace heddle::exporting
