#pragma once

#include "engine/base/Error.h"
#include "engine/protocol/Machine.h"

#include <cstdint>
#include <optional>
#include <vector>

/// The subcommands of heddle, described in docs/command-line.md. Each throws CommandError or FileError to give up.
namespace heddle::cli {

enum class Exit : std::uint8_t { Fine = 0, Failed = 1, BadInput = 2, Unavailable = 3, Interrupted = 130 };

class CommandError : public Error {
public:
    CommandError(Exit status, const std::string& message) : Error(message), m_status(status) {}
    Exit status() const { return m_status; }

private:
    Exit m_status;
};

enum class Format : std::uint8_t { Text, Json };

/// A file, and how to read it.
struct Input {
    std::string file;
    /// Each is NAME=VALUE, from --set.
    std::vector<std::string> settings;
    bool allowOutside = false;
    bool allowHostCode = false;
    /// Where it is compiled and run.
    Machine machine;
    /// The dump to join to a trace, from --graph.
    std::optional<std::string> dump;
    /// The rest of a job's files.
    std::vector<std::string> others;
};

struct DiffOptions {
    std::string oldFile;
    Input newInput;
    std::optional<std::string> oldGraph;
    std::optional<std::string> newGraph;
};

struct RunOptions {
    Input input;
    std::optional<std::string> graphName;
    std::optional<std::string> streams;
    bool plain = false;
    std::optional<std::string> baseline;
    std::optional<std::string> baselineGraph;
    std::optional<std::uint32_t> launches;
    std::optional<double> timeoutSeconds;
    std::optional<std::string> output;
    /// Each is BUFFER=FILE.
    std::vector<std::string> saves;
    std::optional<std::string> saveAll;
    std::optional<std::string> sweep;
};

struct DebugOptions {
    Input input;
    std::optional<std::string> graphName;
    bool firstNan = false;
    bool firstFault = false;
    bool serial = false;
    std::optional<std::string> against;
    std::optional<std::string> node;
    /// Each is BUFFER=FILE, for after that node and for before it.
    std::vector<std::string> saves;
    std::vector<std::string> savesBefore;
};

struct ReportOptions {
    Input input;
    std::optional<std::string> graphName;
    /// From 1.
    std::optional<std::size_t> run;
    /// A number from 1, or "slowest".
    std::optional<std::string> launch;
    std::optional<std::string> compare;
    std::optional<std::string> compareGraph;
    std::optional<std::string> compareGraphName;
    /// In percent.
    std::optional<double> maxSlowdown;
    /// Each is KEY=VALUE.
    std::vector<std::string> budgets;
    /// Each is NODE=FACTOR, KERNEL=FACTOR, or FROM:TO for an edge that is gone.
    std::vector<std::string> whatIf;
};

struct ScreenshotOptions {
    Input input;
    std::string output;
    std::optional<std::string> panel;
    std::string theme = "dark";
    std::string size = "1600x1000";
    std::optional<std::string> select;
    std::optional<std::string> graphName;
    std::optional<std::string> against;
};

struct ExportOptions {
    Input input;
    /// "trace", "csv", or as ui::ExportFormat is spelled.
    std::string format;
    std::string output;
    std::optional<std::string> graphName;
    std::string theme = "dark";

    bool wantsPicture() const;
};

struct LessonOptions {
    std::vector<std::string> folders;
    bool record = false;
    std::uint32_t launches = 30;
    /// Where the recordings go, in a folder for each lesson, if not into the lessons themselves.
    std::optional<std::string> output;
};

/// These two come before the application object, which picks its platform as it starts.
void prepareForWindow(const std::optional<std::string>& file, const std::vector<std::string>& others);
void prepareForScreenshot();

Exit windowCommand(const std::optional<std::string>& file, const std::vector<std::string>& others,
                   const Machine& machine);
Exit infoCommand(const Input& input, Format format);
Exit checkCommand(const Input& input, Format format);
Exit diffCommand(const DiffOptions& options, Format format);
Exit runCommand(const RunOptions& options, Format format);
Exit debugCommand(const DebugOptions& options, Format format);
Exit reportCommand(const ReportOptions& options, Format format);
Exit exportCommand(const ExportOptions& options);
Exit screenshotCommand(const ScreenshotOptions& options);
/// Checks each lesson against its recordings and prints its results, after recording it if asked.
Exit lessonCommand(const LessonOptions& options);
/// Lists the GPUs that --gpu chooses from.
Exit devicesCommand(const Machine& machine, Format format);
/// Copies the GPU programs to the machine's host.
Exit copyCommand(const Machine& machine);
/// Takes the whole command line, and gives the exit status. To record here it becomes heddle-gpu with the same
/// arguments, so that nothing more stands between the program and its signals.
int recordCommand(int argc, char** argv);

/// For a subcommand: ssh may ask for a password if the user is at the terminal.
Prompts terminalPrompts();
/// The message with the command that mends it, if there is one.
std::string withRemedy(const std::string& message, const SshHost& host, HostTrouble trouble);

} // namespace heddle::cli
