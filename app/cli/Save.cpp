#include "app/cli/Save.h"

#include "app/cli/Input.h"
#include "engine/files/BufferData.h"

#include <fmt/format.h>

namespace heddle::cli {
namespace {

std::string fileInFolder(const std::string& folder, const BufferName& buffer) {
    const std::filesystem::path name = buffer.text + ".bin";
    if (name != name.filename()) {
        throw CommandError(Exit::BadInput, fmt::format("--save-all: the buffer \"{}\" cannot name a file; save it with "
                                                       "--save",
                                                       buffer.text));
    }
    return (folder / name).string();
}

} // namespace

std::vector<SavedBuffer> planSaves(const RunOptions& options, const Document& document,
                                   const std::vector<std::string>& inputs) {
    std::vector<SavedBuffer> saves;
    for (const std::string& save : options.saves) {
        const auto [buffer, file] = splitAssignment(save, "--save", "BUFFER=FILE");
        saves.push_back({pickBuffer(document, buffer, options.input.file).name, file});
    }
    if (options.saveAll) {
        for (const Buffer& buffer : document.buffers) {
            saves.push_back({buffer.name, fileInFolder(*options.saveAll, buffer.name), false});
        }
        std::error_code error;
        if (std::filesystem::create_directories(*options.saveAll, error); error) {
            throw FileError(*options.saveAll, "cannot be made: " + error.message());
        }
    }
    for (const SavedBuffer& save : saves) {
        probeOutput(save.file, inputs);
    }
    return saves;
}

void saveBuffers(const std::vector<SavedBuffer>& saves, const Run& run) {
    for (const SavedBuffer& save : saves) {
        const BufferContents* contents = run.find(save.buffer);
        if (contents != nullptr) {
            const bool isNpy = save.file.ends_with(".npy");
            writeOutput(save.file,
                        isNpy ? writeNpy(*run.document.find(save.buffer), contents->bytes) : contents->bytes);
        } else if (save.isRequired) {
            throw FileError(save.file, fmt::format("not written: {} is graph memory that does not outlive the launch",
                                                   save.buffer.text));
        }
    }
}

} // namespace heddle::cli
