#include "app/cli/Commands.h"
#include "engine/protocol/record/RecordProgram.h"
#include "engine/protocol/record/RemoteRecord.h"

#include <QCoreApplication>

#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <filesystem>

namespace heddle::cli {
namespace {

[[noreturn]] void becomeRecorder(char** argv) {
    std::string program = std::filesystem::read_symlink("/proc/self/exe").replace_filename("heddle-gpu");
    argv[0] = program.data();
    execv(program.c_str(), argv);
    throw CommandError(
        Exit::Unavailable,
        fmt::format("recording without --host needs heddle-gpu, which is built only with a CUDA 13 toolkit; {}: {}",
                    program, std::strerror(errno)));
}

int recordRemotely(const recorder::RecordOptions& options, char** argv) try {
    return recorder::endLike(recorder::recordOnHost(options, terminalPrompts()));
} catch (const recorder::HostError& error) {
    // Only now, since an application object must not be made before a fork. It knows where heddle-gpu lies.
    int programAlone = 1;
    const QCoreApplication application(programAlone, argv);
    throw CommandError(Exit::Unavailable, withRemedy(error.what(), *options.host, error.trouble));
}

} // namespace

int recordCommand(int argc, char** argv) try {
    const recorder::RecordOptions options = recorder::parseRecordOptions(argc - 1, argv + 1);
    if (options.action != recorder::RecordOptions::Action::Record) {
        recorder::controlOrHelp(options);
        return 0;
    }
    if (!options.host) {
        becomeRecorder(argv);
    }
    return recordRemotely(options, argv);
} catch (const CommandError&) {
    throw;
} catch (const Error& error) {
    throw CommandError(Exit::BadInput, error.what());
}

} // namespace heddle::cli
