#pragma once

#include "app/cli/Commands.h"

namespace heddle::cli {

struct LessonOptions {
    std::vector<std::string> folders;
    bool record = false;
    std::uint32_t launches = 30;
    /// Where the recordings go, in a folder for each lesson, if not into the lessons themselves.
    std::optional<std::string> output;
};

/// Checks each lesson against its recordings and prints its results, after recording it if asked.
Exit lessonCommand(const LessonOptions& options);

} // namespace heddle::cli
