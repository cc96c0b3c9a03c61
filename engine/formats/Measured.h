#pragma once

#include "engine/formats/OpenFile.h"
#include "engine/trace/Trace.h"

namespace heddle {

/// A trace, or the runs of a designed graph in the form of one, so that each writer is written once.
struct Measured {
    TracePointer trace;
    /// Then the user has named the nodes, host nodes have spans, and the time between launches is not measured.
    bool isDesigned = false;
};

/// Throws Error for a document.
Measured measuredIn(const FileContents& contents);

/// With every nanosecond: "1234.567".
std::string exactMicroseconds(Nanoseconds time);

} // namespace heddle
