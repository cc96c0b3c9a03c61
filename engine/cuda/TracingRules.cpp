#include "engine/cuda/TracingRules.h"

namespace heddle::cuda {
namespace {

bool nestsConditionals(const Topology& topology) {
    const auto isConditional = [&](NodeIndex index) { return topology.node(index).kind() == Kind::Conditional; };
    for (NodeIndex index = 0; topology.contains(Kind::Conditional) && index < topology.size(); ++index) {
        for (auto above = topology.parentOf(index); above && isConditional(index); above = topology.parentOf(*above)) {
            if (isConditional(*above)) {
                return true;
            }
        }
    }
    return false;
}

} // namespace

bool mustTraceFirstLaunch(const Gpu& gpu, const Topology& topology) {
    return gpu.tracer() != nullptr && topology.contains(Kind::Conditional);
}

bool canFailByCupti(const Gpu& gpu, const Topology& topology) {
    return gpu.tracer() != nullptr && nestsConditionals(topology);
}

} // namespace heddle::cuda
