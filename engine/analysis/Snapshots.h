#pragma once

#include "engine/model/Document.h"
#include "engine/trace/Events.h"

namespace heddle {

/// What a run of a snapshot has shown: a sentence with the verdict, and then one for each of the first differences.
std::vector<std::string> describe(const ReplayChecked& checked, const Document& document);

/// The line of a node of a snapshot, and that which made a tensor. Null if it is not known.
const SourceLine* sourceOf(const Document& document, const Node& node);
const SourceLine* sourceOf(const Document& document, const Buffer& buffer);
/// Empty if it is not known.
std::string operatorOf(const Document& document, const Node& node);
/// "bf16 × 16384", with "bf16?" for a type that is inferred.
std::string shapeText(const Buffer& buffer);

/// A launch of the first graph of a snapshot.
struct HashedSnapshot {
    const Document& document;
    const LaunchHashed& hashes;
};

/// The first node of `ours` at which the two launches part, by its kernel or by its tensors.
DebugAnswer firstParting(const HashedSnapshot& ours, const HashedSnapshot& theirs);

} // namespace heddle
