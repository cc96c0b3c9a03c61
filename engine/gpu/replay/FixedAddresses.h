#pragma once

#include "engine/formats/snapshot/SnapshotFolder.h"
#include "engine/gpu/driver/Gpu.h"

namespace heddle::cuda {

/// This process has taken addresses that a snapshot needs. A new one may not have.
class NeedsFreshProcess : public Error {
public:
    using Error::Error;
};

/// Reserves the addresses of a snapshot's fixed regions, for as long as the process lasts. Call it before there is a
/// context. Throws Error for another architecture, and NeedsFreshProcess.
void reserveAddresses(const SnapshotIndex& index, const DeviceInfo& device);
/// Gives them memory, for as long as the process lasts.
void mapAddresses(const SnapshotIndex& index, const Gpu& gpu);

} // namespace heddle::cuda
