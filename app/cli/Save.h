#pragma once

#include "app/cli/Commands.h"
#include "engine/recording/Recording.h"

namespace heddle::cli {

struct SavedBuffer {
    BufferName buffer;
    std::string file;
    /// Under --save-all, a buffer that the run does not report is left out.
    bool isRequired = true;
};

/// What --save and --save-all ask for. Makes the folder, and throws for a file that could not be written.
std::vector<SavedBuffer> planSaves(const RunOptions& options, const Document& document,
                                   const std::vector<std::string>& inputs);
void saveBuffers(const std::vector<SavedBuffer>& saves, const Run& run);

} // namespace heddle::cli
