#include "app/cli/Outputs.h"

#include "app/cli/Input.h"
#include "app/cli/Terminal.h"
#include "engine/model/BufferData.h"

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

void claimRunOutputs(const RunOptions& options, const std::vector<SavedBuffer>& saves, const Paths& inputs) {
    std::map<std::filesystem::path, std::string> contents;
    const auto claim = [&](const std::string& name, const std::string& what) {
        if (const OutputTarget target = claimOutput(name, inputs); !target.file.empty()) {
            const std::string& first = contents.emplace(weakly_canonical(target.file), what).first->second;
            if (first != what) {
                throw OutputError(name, fmt::format("it is named for both {} and {}", first, what));
            }
        }
    };
    if (options.output) {
        claim(*options.output, "the recording");
    }
    for (const SavedBuffer& save : saves) {
        claim(save.file, "the buffer " + save.buffer.text);
    }
}

} // namespace

OutputTarget claimOutput(const std::string& name, const Paths& inputs) {
    OutputTarget target(name, inputs);
    if (target.isStandardOutput) {
        divertResults();
    }
    return target;
}

void requireFolderName(const std::string& name, std::string_view option) {
    if (name == "-") {
        throw CommandError(Exit::BadInput,
                           fmt::format("{} names a folder for several files, which standard output cannot be", option));
    }
}

std::vector<SavedBuffer> planRunOutputs(const RunOptions& options, const Document& document, const Paths& inputs) {
    std::vector<SavedBuffer> saves;
    for (const std::string& save : options.saves) {
        const auto [buffer, file] = splitAssignment(save, "--save", "BUFFER=FILE");
        saves.push_back({pickBuffer(document, buffer, options.input.file).name, file});
    }
    if (options.saveAll) {
        requireFolderName(*options.saveAll, "--save-all");
        for (const Buffer& buffer : document.buffers) {
            saves.push_back({buffer.name, fileInFolder(*options.saveAll, buffer.name), false});
        }
        std::error_code error;
        if (std::filesystem::create_directories(*options.saveAll, error); error) {
            throw FileError(*options.saveAll, "cannot be made: " + error.message());
        }
    }
    claimRunOutputs(options, saves, inputs);
    return saves;
}

void saveBuffers(const std::vector<SavedBuffer>& saves, const Run& run) {
    for (const SavedBuffer& save : saves) {
        const BufferContents* contents = run.find(save.buffer);
        if (contents != nullptr) {
            writeBuffer(save.file, *run.document.find(save.buffer), contents->bytes);
        } else if (save.isRequired) {
            throw FileError(save.file, fmt::format("not written: {} is graph memory that does not outlive the launch",
                                                   save.buffer.text));
        }
    }
}

} // namespace heddle::cli
