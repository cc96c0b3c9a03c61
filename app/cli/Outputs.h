#pragma once

#include "app/cli/Commands.h"
#include "engine/base/OutputFile.h"
#include "engine/trace/Run.h"

namespace heddle::cli {

/// Refuses an output before the work that makes it. If it takes standard output, results go to standard error.
OutputTarget claimOutput(const std::string& name, const Paths& inputs);
/// Throws for a name that cannot be the folder that `option` asks for.
void requireFolderName(const std::string& name, std::string_view option);

struct SavedBuffer {
    BufferName buffer;
    std::string file;
    /// Under --save-all, a buffer that the run does not report is left out.
    bool isRequired = true;
};

/// What --save and --save-all ask for. Makes the folder, and throws if they or -o name a file that cannot be written,
/// or one file for two things.
std::vector<SavedBuffer> planRunOutputs(const RunOptions& options, const Document& document, const Paths& inputs);
void saveBuffers(const std::vector<SavedBuffer>& saves, const Run& run);

} // namespace heddle::cli
