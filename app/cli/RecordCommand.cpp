#include "app/cli/RecordCommand.h"

#include "app/cli/Commands.h"

#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <filesystem>

namespace heddle::cli {

void recordCommand(char** argv) {
    std::string program = std::filesystem::read_symlink("/proc/self/exe").replace_filename("heddle-gpu");
    argv[0] = program.data();
    execv(program.c_str(), argv);
    throw CommandError(Exit::Unavailable,
                       fmt::format("recording needs heddle-gpu, which is built only with a CUDA 13 toolkit; {}: {}",
                                   program, std::strerror(errno)));
}

} // namespace heddle::cli
