#pragma once

#include "engine/base/Archive.h"

#include <filesystem>

namespace heddle::recorder {

/// Which launch to save, and where.
struct SnapshotOrder {
    /// The document. Its data folder lies beside it.
    std::string output;
    /// Empty for the first graph that comes to the launch.
    std::string graph;
    /// Of one executable graph, from 1. If that has gone by, it is the next.
    std::uint64_t launch = 1;
};

void fields(auto& archive, SnapshotOrder& order) {
    archive(order.output, order.graph, order.launch);
}

/// Throws OutputError unless the document and its folder are new, or an earlier snapshot's.
void requireSnapshotTarget(const std::filesystem::path& document);

/// Leaves the order beside a recording's control file, for the one process that records to it.
void leaveOrder(const std::filesystem::path& control, const SnapshotOrder& order);
/// Only one that this user has left.
std::optional<SnapshotOrder> takeOrder(const std::filesystem::path& control);

} // namespace heddle::recorder
