#pragma once

#include "engine/recorder/Api.h"
#include "engine/recorder/Spool.h"

namespace heddle::recorder {

/// Does nothing for a call that failed, or is about something else.
void recordUserObjectCall(Spool& spool, const DriverCall& call);

} // namespace heddle::recorder
