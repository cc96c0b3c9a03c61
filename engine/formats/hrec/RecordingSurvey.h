#pragma once

#include <string_view>

namespace heddle {

/// Counts what the frames hold, up to any damage, and keeps none of it. A few kilobytes can expand to more than the
/// memory holds, so this comes before the reading. Throws LimitError.
void surveyRecording(std::string_view frames);

} // namespace heddle
