#pragma once

#include "engine/trace/Trace.h"

namespace heddle {

/// From a kernel's name, mangled or not. Any length is fine.
WorkName nameOfKernel(std::string_view name);

/// Whether a kernel of this name is one of NCCL's.
bool isNccl(const WorkName& name);

} // namespace heddle
