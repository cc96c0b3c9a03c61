#include "app/gpu/Commands.h"
#include "app/gpu/RecordMerger.h"
#include "app/gpu/RecordSnapshots.h"
#include "engine/gpu/driver/Toolkit.h"
#include "engine/protocol/record/RecordProgram.h"
#include "engine/trace/records/Records.h"

#include <sys/wait.h>
#include <unistd.h>

namespace heddle::recorder {
namespace {

constexpr const char* driverHook = "CUDA_INJECTION64_PATH";
constexpr const char* nvtxHook = "NVTX_INJECTION64_PATH";

bool isSet(const char* variable) {
    const char* value = std::getenv(variable);
    return value != nullptr && *value != 0;
}

RecordedProgram::Environment recorderEnvironment(const SpoolFolder& folder, const Settings& settings) {
    const std::string library = recorderLibrary();
    return {{driverHook, library},
            {nvtxHook, library},
            {folderVariable, folder.path()},
            {settingsVariable, settings.text()}};
}

/// These may start a program where the recorder's variables do not reach it.
bool mayHideProgram(const std::vector<std::string>& command) {
    constexpr auto launchers = std::to_array<std::string_view>({"mpirun", "mpiexec", "srun", "sbatch", "salloc",
                                                                "jsrun", "ssh", "pdsh", "deepspeed", "ray", "docker",
                                                                "podman", "apptainer", "singularity", "sudo", "env"});
    return std::ranges::any_of(command, [&](const std::string& word) {
        return std::ranges::find(launchers, std::filesystem::path(word).stem().native()) != launchers.end();
    });
}

/// Gives the program's wait status.
int record(RecordOptions options, const std::string& title) {
    RecordOutputs output(options.file, options.settings.mode);
    const std::filesystem::path control = output.single() != nullptr ? output.single()->controlPath() : "";
    const SpoolFolder folder(control);
    options.settings.origin = systemTime();
    options.settings.rawOrigin = rawTime();
    SnapshotTaker snapshots(folder.path(), output.names());
    if (options.snapshot) {
        snapshots.order(*options.snapshot);
    }
    const bool isTaken = isSet(driverHook);
    RecordedProgram program(options.command,
                            isTaken ? RecordedProgram::Environment() : recorderEnvironment(folder, options.settings));
    output.begin(raw::encodeBeginning(
        {options.command, options.settings.mode, static_cast<std::uint64_t>(program.id())}, options.settings.origin));
    if (isTaken) {
        const std::string message =
            fmt::format("Another profiler owns CUPTI, since {} was already set, so nothing was recorded.", driverHook);
        output.append(0, raw::encodeRecord(raw::Notice{raw::NoticeKind::OtherProfiler, message}));
        printMessage(message);
    }
    SpoolMerger merger(folder.path(), output);
    std::optional<int> status;
    while (!status) {
        status = program.wait(merger.merge() ? std::chrono::milliseconds() : flushPeriod / (options.snapshot ? 20 : 2));
        try {
            if (output.single() == nullptr) {
                output.relayCommands(folder.path());
            } else if (auto order = takeOrder(control)) {
                snapshots.order(std::move(*order));
            }
        } catch (const Error& error) {
            printMessage(error.what());
        }
        snapshots.serve(merger);
    }
    const raw::ProgramEnded ended{std::max(systemTime() - options.settings.origin, Nanoseconds{}),
                                  WIFEXITED(*status) ? static_cast<std::uint32_t>(WEXITSTATUS(*status)) : 0,
                                  WIFSIGNALED(*status) ? static_cast<std::uint32_t>(WTERMSIG(*status)) : 0};
    merger.finish(ended.signal != 0 ? program.id() : 0);
    output.finish(raw::encodeRecord(ended));
    if (!isTaken && !output.hasFailed() && !options.snapshot) {
        printMessage(fmt::format("recorded {}: {}", title == options.file ? output.names() : title, merger.summary()));
        if (!merger.hasProcesses() && (output.single() == nullptr || mayHideProgram(options.command))) {
            printMessage("Heddle cannot reach a program on another host, in a container or with a clean environment. "
                         "Let the launcher start Heddle, as in: mpirun heddle record -o run-%r.hrec -- PROGRAM");
        }
    }
    const bool lacksSnapshot = !snapshots.finish() && options.snapshot;
    return (output.hasFailed() || lacksSnapshot) && *status == 0 ? W_EXITCODE(2, 0) : *status;
}

} // namespace

std::filesystem::path recorderLibrary() {
    const auto programs = std::filesystem::read_symlink("/proc/self/exe").parent_path();
    for (const char* folder : {"../lib", HEDDLE_LIBRARY_FOLDER, "."}) {
        if (auto path = (programs / folder / "libheddle-record.so").lexically_normal();
            access(path.c_str(), R_OK) == 0) {
            return path;
        }
    }
    throw cuda::Unavailable(
        fmt::format("libheddle-record.so is missing from {}", (programs.parent_path() / "lib").string()));
}

int recordHere(const RecordOptions& options, const std::string& title) try {
    return endLike(withRecordingFile(options, [&](const RecordOptions& whole) { return record(whole, title); }));
} catch (const std::exception& error) {
    printMessage(error.what());
    return dynamic_cast<const cuda::Unavailable*>(&error) != nullptr ? 3 : 2;
}

int recordCommand(int argc, char** argv) try {
    const RecordOptions options = parseRecordOptions(argc, argv);
    if (options.host) {
        throw Error("--host is an option of heddle record, not of heddle-gpu");
    }
    if (options.action == RecordOptions::Action::Record) {
        return recordHere(options, options.file);
    }
    controlOrHelp(options);
    return 0;
} catch (const std::exception& error) {
    printMessage(error.what());
    return 2;
}

} // namespace heddle::recorder
