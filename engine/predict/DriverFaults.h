#pragma once

#include "engine/model/Topology.h"

namespace heddle {

/// A shape whose launches now and then end in CUDA_ERROR_LAUNCH_FAILED though its kernels are right, with or without
/// CUPTI. docs/limits.md has the measurements.
struct DriverFault {
    /// "two while nodes run side by side".
    std::string_view shape;
    /// "Put one loop after the other."
    std::string_view remedy;
    /// One of the conditional nodes that make the shape, or a node that holds it.
    NodeIndex node = 0;
};

/// At most one of each shape.
std::vector<DriverFault> driverFaultsIn(const Topology& topology);

} // namespace heddle
