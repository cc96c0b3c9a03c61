#pragma once

#include "engine/trace/builder/Draft.h"

namespace heddle::building {

/// Seals a copy of the draft's trace, which has its spans by now, and gives it the observations.
void sealWithObservations(Trace& trace, const Draft& draft);

} // namespace heddle::building
