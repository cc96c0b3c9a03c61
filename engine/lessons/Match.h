#pragma once

#include "engine/lessons/Lesson.h"
#include "engine/trace/Run.h"

#include <span>

/// Whether a learner's graph is the script's. In a document with a stream program, the graph that counts is the one
/// that its calls would be captured as.
namespace heddle {

Graph graphInQuestion(const Document& document, const Graph& shown);

/// How the learner's graph departs from the script's, a phrase each: "added kernel twice". Positions, the order of
/// dependencies, the way in which a number is written, the names of events, and the source's spacing and line comments
/// do not count.
std::vector<std::string> departures(const Document& script, const Document& document, const Graph& shown);
/// Those that are not on the way to any of the edits `ahead`.
std::vector<std::string> unaskedDepartures(const Document& script, std::span<const LessonTask> ahead,
                                           const Document& document, const Graph& shown);

/// Makes the learner's graph the script's. Nodes that both have keep their ids and positions.
void conform(Document& document, Graph& shown, const Document& script);

/// Whether the driver could not tell the two apart, so that `conform` has nothing to do.
bool isExactly(const Document& script, const Document& document, const Graph& shown);

/// Whether the run is of this very graph, with the same code and buffers.
bool isRunOf(const Run& run, const Document& document, const Graph& graph);

} // namespace heddle
