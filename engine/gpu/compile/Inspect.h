#pragma once

#include "engine/model/Code.h"
#include "engine/model/KernelFacts.h"

namespace heddle::cuda {

/// Compiles for the code's architecture, or else for Hopper, so that a document's facts are the same on every machine.
SourceFacts inspectCode(const Code& code);

/// The code, less the template instances that its compiled files already hold.
Code withoutInstancesIn(Code code, const SourceFacts& facts);

} // namespace heddle::cuda
