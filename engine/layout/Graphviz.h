#pragma once

#include <mutex>

namespace heddle {

/// Graphviz keeps its state in globals. Hold this from the first call until the graph is closed.
inline std::mutex& graphvizTurn() {
    static std::mutex turn;
    return turn;
}

} // namespace heddle
