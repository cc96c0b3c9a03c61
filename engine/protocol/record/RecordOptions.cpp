#include "engine/protocol/record/RecordOptions.h"

#include "engine/base/Error.h"
#include "engine/base/ParseWhole.h"
#include "engine/protocol/record/NamePattern.h"
#include "engine/protocol/record/RecordFiles.h"

#include <getopt.h>

namespace heddle::recorder {
namespace {

using Action = RecordOptions::Action;

class UsageError : public Error {
public:
    using Error::Error;
};

[[noreturn]] void refuseUsage(const std::string& cause) {
    throw UsageError(cause);
}

std::uint64_t parseCount(std::string_view option, std::string_view text, std::uint64_t least) {
    const auto count = parseWhole<std::uint64_t>(text);
    if (!count || *count < least) {
        refuseUsage(fmt::format("{} needs a whole number from {}, not \"{}\"", option, least, text));
    }
    return *count;
}

void applyOption(RecordOptions& options, int letter, const char* value) {
    if (options.snapshot && letter == 'o') {
        options.snapshot->output = value;
    } else if (letter == 'd') {
        options.snapshot.value().graph = value;
    } else if (letter == 'L') {
        options.snapshot.value().launch = parseCount("--launch", value, 1);
    } else if (letter == 'r') {
        options.file = value;
        options.action = Action::Order;
    } else if (letter == 't') {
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

const char* snapshotUsage() {
    return R"(Save one launch of an unmodified program, to run, debug and edit it
Usage: heddle snapshot -o DOC [OPTIONS] -- PROGRAM [ARGUMENTS...]
       heddle snapshot -o DOC [--definition NAME] [--launch N] --running REC

Options:
  -o,--output DOC      The document to write. The code and memory go into a folder beside it
  --definition NAME    The graph, as heddle report names it (default: the first to come to the launch)
  --launch N           Which of its launches, from 1 (default: 1)
  --running REC        Take it from the program that is being recorded to REC; this returns at once
  --no-source          Save no stacks, lines of source or tensors
  --host HOST          Run the program there, through ssh; the folder stays there
  --folder DIR         The folder on the host to start it in (default: the home folder)
  --env NAME=VALUE     A variable to set on the host; repeatable

Exit status: the program's own; 2 if it cannot be started or no snapshot was written;
3 if the host cannot be used, or the connection drops.
)";
}

const char* recordUsage() {
    return R"(Record the CUDA graphs of an unmodified program
Usage: heddle record -o REC [OPTIONS] -- PROGRAM [ARGUMENTS...]
       heddle record --start REC | --stop REC

Options:
  -o,--output REC      The recording to write; it can be opened while it grows. An existing file
                       must be a recording. With -, the program's output goes to standard error.
                       With %r (rank), %p (process) or %h (host) in it, each gets a file; %% is %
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
        writeOutput("-", options.snapshot ? snapshotUsage() : recordUsage());
    } else if (options.action == Action::Order) {
        sendOrder(options.file, options.snapshot.value());
    } else {
        sendCommand(options.file, options.action == Action::Start ? startCommand : stopCommand);
    }
}

namespace {

std::vector<option> knownOptions(bool isSnapshot) {
    std::vector<option> known{{"output", required_argument, nullptr, 'o'}, {"no-source", no_argument, nullptr, 'n'},
                              {"host", required_argument, nullptr, 'H'},   {"folder", required_argument, nullptr, 'f'},
                              {"env", required_argument, nullptr, 'e'},    {"help", no_argument, nullptr, 'h'}};
    if (isSnapshot) {
        known.insert(known.end(), {{"definition", required_argument, nullptr, 'd'},
                                   {"launch", required_argument, nullptr, 'L'},
                                   {"running", required_argument, nullptr, 'r'},
                                   {}});
    } else {
        known.insert(known.end(), {{"trace", required_argument, nullptr, 't'},
                                   {"skip-launches", required_argument, nullptr, 's'},
                                   {"launches", required_argument, nullptr, 'l'},
                                   {"start", required_argument, nullptr, startCommand},
                                   {"stop", required_argument, nullptr, stopCommand},
                                   {}});
    }
    return known;
}

void requireComplete(const RecordOptions& options, bool hasSettings) {
    if (options.snapshot && options.snapshot->output.empty()) {
        refuseUsage("name the snapshot, as in: heddle snapshot -o step.heddle -- python3 serve.py");
    }
    if (!options.snapshot && options.file.empty()) {
        refuseUsage("name the recording, as in: heddle record -o run.hrec -- python3 train.py");
    }
    if (options.action == Action::Record && options.command.empty()) {
        refuseUsage("name the program to record after --");
    }
    if (options.action != Action::Record && (hasSettings || !options.command.empty())) {
        refuseUsage(options.snapshot ? "--running takes no program, and none of its settings"
                                     : "--start and --stop take nothing but the recording");
    }
    if (!options.host && (!options.folder.empty() || !options.environment.empty())) {
        refuseUsage("--folder and --env need --host");
    }
}

} // namespace

RecordOptions parseRecordOptions(int argc, char** argv) try {
    RecordOptions options;
    if (std::string_view(argv[0]) == "snapshot") {
        options.snapshot.emplace();
        options.settings.mode = raw::TraceMode::Off;
    }
    const std::vector<option> known = knownOptions(options.snapshot.has_value());
    bool hasSettings = false;
    for (int letter = 0; (letter = getopt_long(argc, argv, "+:o:h", known.data(), nullptr)) != -1;) {
        if (letter == 'h') {
            return {.action = Action::Help, .snapshot = options.snapshot};
        }
        if (letter == '?' || letter == ':') {
            const std::string given = letter == '?' && optopt != 0 ? fmt::format("-{:c}", optopt) : argv[optind - 1];
            refuseUsage(given + (letter == '?' ? fmt::format(" is not an option of {}", argv[0]) : " needs a value"));
        }
        hasSettings = hasSettings || letter == 't' || letter == 's' || letter == 'l' || letter == 'n' || letter == 'H';
        applyOption(options, letter, optarg);
    }
    options.command.assign(argv + optind, argv + argc);
    requireComplete(options, hasSettings);
    if (options.host && isNamePattern(options.file)) {
        refuseUsage("--host writes one recording, so its name takes no %r, %p or %h");
    }
    if (options.host) {
        options.file = expandName(options.file, {});
    }
    if (options.snapshot) {
        requireSnapshotTarget(options.snapshot->output);
    }
    if (options.action == Action::Order) {
        options.snapshot->output = std::filesystem::absolute(options.snapshot->output);
    }
    return options;
} catch (const UsageError& error) {
    throw Error(fmt::format("{}; see heddle {} --help", error.what(), argv[0]));
}

int withRecordingFile(RecordOptions options, const std::function<int(const RecordOptions&)>& record) {
    if (!options.file.empty()) {
        return record(options);
    }
    const SpoolFolder temporary({});
    options.file = temporary.path() / "run.hrec";
    return record(options);
}

} // namespace heddle::recorder
