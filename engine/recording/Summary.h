#pragma once

#include "engine/recording/Events.h"

namespace heddle {

/// What a run keeps of a buffer whose whole contents are `bytes`.
BufferContents summarise(const Buffer& buffer, std::string_view bytes);

} // namespace heddle
