#include "engine/protocol/record/RecordOptions.h"

#include "engine/base/Error.h"
#include "engine/protocol/record/RecordFiles.h"

#include <getopt.h>

#include <charconv>

namespace heddle::recorder {
namespace {

using Action = RecordOptions::Action;

[[noreturn]] void refuseUsage(const std::string& cause) {
    throw Error(cause + "; see heddle record --help");
}

std::uint64_t parseCount(std::string_view option, std::string_view text, std::uint64_t least) {
    std::uint64_t count = 0;
    const auto [end, problem] = std::from_chars(text.begin(), text.end(), count);
    if (problem != std::errc() || end != text.end() || count < least) {
        refuseUsage(fmt::format("{} needs a whole number from {}, not \"{}\"", option, least, text));
    }
    return count;
}

void applyOption(RecordOptions& options, int letter, const char* value) {
    if (letter == 't') {
        const auto mode = parseEnum<raw::TraceMode>(value);
        if (!mode) {
            refuseUsage(fmt::format("--trace takes auto, all, profiler, manual or off, not \"{}\"", value));
        }
        options.settings.mode = *mode;
    } else if (letter == 's') {
        options.settings.skippedLaunches = parseCount("--skip-launches", value, 0);
    } else if (letter == 'l') {
        options.settings.tracedLaunches = parseCount("--launches", value, 1);
    } else if (letter == 'n') {
        options.settings.withSource = false;
    } else if (letter == 'H') {
        options.host = SshHost(value);
    } else if (letter == 'f') {
        options.folder = value;
    } else if (letter == 'e') {
        if (const std::size_t sign = std::string_view(value).find('='); sign == 0 || sign == std::string_view::npos) {
            refuseUsage(fmt::format("--env takes NAME=VALUE, not \"{}\"", value));
        }
        options.environment.emplace_back(value);
    } else if (!options.file.empty()) {
        refuseUsage("give only one of -o, --start and --stop");
    } else {
        options.file = value;
        options.action = letter == 'o' ? Action::Record : letter == startCommand ? Action::Start : Action::Stop;
    }
}

const char* recordUsage() {
    return R"(Record the CUDA graphs of an unmodified program
Usage: heddle record -o REC [OPTIONS] -- PROGRAM [ARGUMENTS...]
       heddle record --start REC | --stop REC

Options:
  -o,--output REC      The recording to write; it can be opened while it grows. An existing file
                       must be a recording. With -, the program's output goes to standard error
  --trace MODE         When to trace GPU work; graphs and memory are always recorded
                         auto      from the start, then as cudaProfilerStart and cudaProfilerStop say (default)
                         all       from start to end
                         profiler  only between cudaProfilerStart and cudaProfilerStop
                         manual    only between --start and --stop
                         off       never
  --skip-launches N    Begin tracing after N graph launches, in each process
  --launches N         End tracing after N graph launches, in each process
  --no-source          Record no stacks, lines of source or tensors
  --host HOST          Run the program there, through ssh; REC is written here
  --folder DIR         The folder on the host to start it in (default: the home folder)
  --env NAME=VALUE     A variable to set on the host; repeatable
  --start REC          Start tracing in the program that is being recorded to REC
  --stop REC           Stop it

Exit status: the program's own; 2 if it cannot be started or REC cannot be written;
3 if the host cannot be used, or the connection drops.
)";
}

} // namespace

void controlOrHelp(const RecordOptions& options) {
    if (options.action == Action::Help) {
        writeOutput("-", recordUsage());
    } else {
        sendCommand(options.file, options.action == Action::Start ? startCommand : stopCommand);
    }
}

RecordOptions parseRecordOptions(int argc, char** argv) {
    constexpr std::array<option, 12> known{{{"output", required_argument, nullptr, 'o'},
                                            {"trace", required_argument, nullptr, 't'},
                                            {"skip-launches", required_argument, nullptr, 's'},
                                            {"launches", required_argument, nullptr, 'l'},
                                            {"no-source", no_argument, nullptr, 'n'},
                                            {"host", required_argument, nullptr, 'H'},
                                            {"folder", required_argument, nullptr, 'f'},
                                            {"env", required_argument, nullptr, 'e'},
                                            {"start", required_argument, nullptr, startCommand},
                                            {"stop", required_argument, nullptr, stopCommand},
                                            {"help", no_argument, nullptr, 'h'},
                                            {}}};
    RecordOptions options;
    bool hasSettings = false;
    for (int letter = 0; (letter = getopt_long(argc, argv, "+:o:h", known.data(), nullptr)) != -1;) {
        if (letter == 'h') {
            return {.action = Action::Help};
        }
        if (letter == '?' || letter == ':') {
            const std::string given = letter == '?' && optopt != 0 ? fmt::format("-{:c}", optopt) : argv[optind - 1];
            refuseUsage(given + (letter == '?' ? " is not an option of record" : " needs a value"));
        }
        hasSettings = hasSettings || letter == 't' || letter == 's' || letter == 'l' || letter == 'n' || letter == 'H';
        applyOption(options, letter, optarg);
    }
    options.command.assign(argv + optind, argv + argc);
    if (options.file.empty()) {
        refuseUsage("name the recording, as in: heddle record -o run.hrec -- python3 train.py");
    }
    if (options.action == Action::Record && options.command.empty()) {
        refuseUsage("name the program to record after --");
    }
    if (options.action != Action::Record && (hasSettings || !options.command.empty())) {
        refuseUsage("--start and --stop take nothing but the recording");
    }
    if (!options.host && (!options.folder.empty() || !options.environment.empty())) {
        refuseUsage("--folder and --env need --host");
    }
    return options;
}

} // namespace heddle::recorder
