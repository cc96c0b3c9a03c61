#include "app/cli/Commands.h"
#include "app/cli/Terminal.h"
#include "ui/model/FilePath.h"

#include <CLI/CLI.hpp>

#include <QApplication>

#include <sstream>

namespace heddle::cli {
namespace {

constexpr std::uint32_t maxLaunches = 1'000'000;
constexpr double maxSeconds = 1'000'000;

/// The command line's grammar, and the values that parsing it leaves.
class CommandLine {
public:
    CommandLine() {
        m_app.set_version_flag("--version", "heddle " HEDDLE_VERSION);
        m_app.add_option("FILE", m_windowFile, "A document, recording, DOT dump or trace to open in the window");
        m_app.add_option("OTHER", m_windowOthers,
                         "The other files of a job; or with a dump, its trace, and with a trace, its dump");
        addMachine(m_app, m_windowMachine);
        m_app.require_subcommand(0, 1);
        m_app.footer("Exit status: 0 fine, 1 the graph has errors or its run failed, 2 bad usage or an unreadable "
                     "file,\n3 no usable GPU or toolkit.");
        addJobInput(addPrinting("info", "Count the nodes, edges and launches in a file",
                                [this] { return infoCommand(m_input, format()); }),
                    m_input);
        CLI::App& check = addPrinting("check", "List what is wrong with a graph, and why",
                                      [this] { return checkCommand(m_input, format()); });
        addInput(check, m_input);
        addHost(check, m_input.machine, "--host", "Compile on that machine, through ssh");
        addDiff();
        addRun();
        addDebug();
        addReport();
        addExport();
        addScreenshot();
        addMachineCommands();
        addLesson();
        // For the list of commands; `execute` hands these over unparsed.
        m_app.add_subcommand("record", "Record the CUDA graphs of an unmodified program");
        m_app.add_subcommand("snapshot", "Save one launch of an unmodified program, to run, debug and edit it");
    }

    int execute(int argc, char** argv) {
        if (argc > 1 && (std::string_view(argv[1]) == "record" || std::string_view(argv[1]) == "snapshot")) {
            return recordCommand(argc, argv);
        }
        try {
            m_app.parse(argc, argv);
        } catch (const CLI::ParseError& error) {
            if (m_windowFile && m_app.get_subcommands().empty() && !ui::fileExists(*m_windowFile)) {
                throw CommandError(
                    Exit::BadInput,
                    fmt::format("\"{}\" is neither a subcommand nor a file; see heddle --help", *m_windowFile));
            }
            std::ostringstream help;
            if (m_app.exit(error, help) != 0) {
                return static_cast<int>(Exit::BadInput);
            }
            printResult(help.str());
            return static_cast<int>(Exit::Fine);
        }
        if (m_windowFile && !m_app.get_subcommands().empty()) {
            throw CommandError(Exit::BadInput, fmt::format("unexpected argument \"{}\"", *m_windowFile));
        }
        if (m_windowMachine != Machine() && !m_app.get_subcommands().empty()) {
            throw CommandError(Exit::BadInput, "--host and --gpu go after the subcommand");
        }
        // Qt sees only the program's name: it would take options such as --style for its own.
        int qtArgc = 1;
        const auto application = makeApplication(qtArgc, argv);
        QCoreApplication::setOrganizationName("heddle");
        QCoreApplication::setApplicationName("heddle");
        QCoreApplication::setApplicationVersion(HEDDLE_VERSION);
        return static_cast<int>(m_action ? m_action() : windowCommand(m_windowFile, m_windowOthers, m_windowMachine));
    }

private:
    Format format() const { return m_json ? Format::Json : Format::Text; }

    std::unique_ptr<QCoreApplication> makeApplication(int& argc, char** argv) const {
        if (m_app.got_subcommand("screenshot") || m_export.wantsPicture()) {
            prepareForScreenshot();
        } else if (m_action) {
            return std::make_unique<QCoreApplication>(argc, argv);
        } else {
            prepareForWindow(m_windowFile, m_windowOthers);
        }
        return std::make_unique<QApplication>(argc, argv);
    }

    CLI::App& add(const std::string& name, const std::string& help, std::function<Exit()> action) {
        return *m_app.add_subcommand(name, help)->callback([this, action = std::move(action)] { m_action = action; });
    }

    CLI::App& addPrinting(const std::string& name, const std::string& help, std::function<Exit()> action) {
        CLI::App& command = add(name, help, std::move(action));
        command.add_flag("--json", m_json, "Print JSON instead of text");
        return command;
    }

    static void addInput(CLI::App& command, Input& input, const std::string& name = "FILE") {
        command.add_option(name, input.file, "A document, recording, DOT dump or trace")->required();
        command.add_option("--set", input.settings, "Give a constant of " + name + " another value or formula")
            ->type_name("NAME=VALUE")
            ->allow_extra_args(false);
        command.add_flag("--allow-outside", input.allowOutside, "Read linked files outside the document's folder");
        command.add_flag("--allow-host-code", input.allowHostCode,
                         "Let a run build and execute the document's host code");
    }

    static void addJobInput(CLI::App& command, Input& input) {
        addInput(command, input);
        command.add_option("OTHER", input.others, "The other files of a job. FILE may also be the folder of them all");
    }

    static void addDump(CLI::App& command, Input& input) {
        command.add_option("--graph", input.dump, "A DOT dump to join to the trace")->type_name("DUMP");
    }

    CLI::Option* addHost(CLI::App& command, Machine& machine, const std::string& name, const std::string& help) {
        const Prompts prompts = &command == &m_app ? Prompts::Never : terminalPrompts();
        const auto take = [&machine, prompts](const std::string& host) {
            try {
                machine.host = SshHost(host);
                machine.prompts = prompts;
            } catch (const Error& error) {
                throw CommandError(Exit::BadInput, error.what());
            }
        };
        return command.add_option_function<std::string>(name, take, help)->type_name("HOST");
    }

    void addMachine(CLI::App& command, Machine& machine) {
        addHost(command, machine, "--host", "Compile and run on that machine, through ssh");
        command.add_option("--gpu", machine.gpu, "The GPU to run on, as heddle devices lists them (default: 0)");
    }

    void addMachineCommands() {
        addHost(addPrinting("devices", "List the GPUs", [this] { return devicesCommand(m_input.machine, format()); }),
                m_input.machine, "--host", "List that machine's GPUs, through ssh");
        addHost(add("copy-to", "Copy the GPU programs to a host", [this] { return copyCommand(m_input.machine); }),
                m_input.machine, "HOST", "As ssh knows it")
            ->required();
    }

    void addDiff() {
        CLI::App& command = addPrinting("diff", "Say what changed, and which update method turns OLD into NEW",
                                        [this] { return diffCommand(m_diff, format()); });
        command.add_option("OLD", m_diff.oldFile, "A document, recording, DOT dump or trace")->required();
        addInput(command, m_diff.newInput, "NEW");
        addHost(command, m_diff.newInput.machine, "--host", "Compile on that machine, through ssh");
        command.add_option("--old-definition", m_diff.oldGraph, "The graph in OLD (default: the first)");
        command.add_option("--new-definition", m_diff.newGraph, "The graph in NEW (default: the first)");
    }

    void addRun() {
        CLI::App& command = addPrinting("run", "Run a graph on the GPU and print the report",
                                        [this] { return runCommand(m_run, format()); });
        addInput(command, m_run.input, "DOC");
        addMachine(command, m_run.input.machine);
        command.add_option("--launches", m_run.launches, "Launches to time, and again to trace (default: 50)")
            ->check(CLI::Range(1U, maxLaunches));
        auto* output =
            command.add_option("-o,--output", m_run.output, "Save the run as a recording; - is standard output");
        auto* graphName = command.add_option("--definition", m_run.graphName, "The graph (default: the first)");
        auto* streams = command.add_option("--streams", m_run.streams, "Capture this stream program and run its graph");
        streams->excludes(graphName);
        command.add_flag("--plain", m_run.plain, "Make the program's calls on plain streams instead")->needs(streams);
        auto* baseline = command.add_option("--baseline", m_run.baseline, "Run this document first, and compare");
        command.add_option("--baseline-definition", m_run.baselineGraph, "The baseline's graph (default: the first)")
            ->needs(baseline);
        command.add_option("--timeout", m_run.timeoutSeconds, "Stop a run that takes longer than this many seconds")
            ->check(CLI::Range(0.001, maxSeconds));
        auto* save = command.add_option("--save", m_run.saves, "Save a result as .npy or, under any other name, raw");
        save->type_name("BUFFER=FILE")->allow_extra_args(false);
        auto* saveAll = command.add_option("--save-all", m_run.saveAll, "Save each result raw, as DIR/NAME.bin");
        saveAll->type_name("DIR");
        command.add_option("--sweep", m_run.sweep, "Run at each of these values of a constant, and list the times")
            ->type_name("NAME=FROM:TO[:STEP|:xFACTOR]")
            ->excludes(output, baseline, save, saveAll);
    }

    void addDebug() {
        CLI::App& command = addPrinting("debug", "Find the node of a snapshot at which a launch goes wrong",
                                        [this] { return debugCommand(m_debug, format()); });
        addInput(command, m_debug.input, "DOC");
        addMachine(command, m_debug.input.machine);
        command.add_option("--definition", m_debug.graphName, "The graph (default: the first)");
        CLI::App& question = *command.add_option_group("Question")->require_option(1);
        question.add_flag("--first-nan", m_debug.firstNan,
                          "The first node to write a NaN or infinity that its inputs did not have");
        question.add_flag("--first-fault", m_debug.firstFault, "The node that faults or asserts");
        question.add_flag("--serial", m_debug.serial, "The first tensor that differs when the nodes run one at a time");
        question.add_option("--against", m_debug.against, "The first node at which this and another snapshot part")
            ->type_name("OTHER");
        auto* node = question.add_option("--node", m_debug.node, "The tensors of this node, before and after it");
        command.add_option("--save", m_debug.saves, "Save a tensor after that node, as .npy or raw")
            ->type_name("BUFFER=FILE")
            ->allow_extra_args(false)
            ->needs(node);
        command.add_option("--save-before", m_debug.savesBefore, "The same before that node")
            ->type_name("BUFFER=FILE")
            ->allow_extra_args(false)
            ->needs(node);
    }

    void addReport() {
        CLI::App& command = addPrinting("report", "Say where the time and memory go",
                                        [this] { return reportCommand(m_report, format()); });
        addJobInput(command, m_report.input);
        auto* graphName = command.add_option("--definition", m_report.graphName, "The graph to report on");
        command.add_option("--run", m_report.run, "The run of a recording to report on, from 1")->excludes(graphName);
        addDump(command, m_report.input);
        command.add_option("--launch", m_report.launch, "Detail this launch of the graph, not the median one")
            ->type_name("N|slowest");
        auto* compare =
            command.add_option("--compare", m_report.compare, "Compare node by node with this earlier file");
        compare->type_name("OTHER");
        command.add_option("--compare-graph", m_report.compareGraph, "A DOT dump to join to OTHER")
            ->type_name("DUMP")
            ->needs(compare);
        command
            .add_option("--compare-definition", m_report.compareGraphName,
                        "Compare with this graph, of OTHER or else of FILE")
            ->type_name("NAME");
        command
            .add_option("--max-slowdown", m_report.maxSlowdown,
                        "Fail if a graph or the step is slower by more than this")
            ->type_name("PERCENT");
        command
            .add_option("--budget", m_report.budgets,
                        "Fail above this launch_us, step_us, nodes, captures or pool_bytes")
            ->type_name("KEY=VALUE")
            ->allow_extra_args(false);
        command
            .add_option("--what-if", m_report.whatIf,
                        "Estimate with a node or a kernel so many times as fast, or an edge gone")
            ->type_name("NODE=FACTOR|FROM:TO")
            ->allow_extra_args(false);
    }

    void addExport() {
        CLI::App& command =
            add("export", "Write a graph as a program, DOT or a picture, or its spans as a trace or CSV",
                [this] { return exportCommand(m_export); });
        addInput(command, m_export.input);
        command.add_option("--to", m_export.format, "The format")
            ->required()
            ->check(CLI::IsMember({"cpp", "python", "dot", "svg", "png", "trace", "csv"}));
        addDump(command, m_export.input);
        command.add_option("-o,--output", m_export.output, "The file to write, or - for standard output")->required();
        command.add_option("--definition", m_export.graphName,
                           "The graph (default: the first, or a program's busiest)");
        command.add_option("--theme", m_export.theme, "Of a picture (default: dark)")
            ->check(CLI::IsMember({"light", "dark"}));
    }

    void addScreenshot() {
        CLI::App& command = add("screenshot", "Save a picture of the window, with no display",
                                [this] { return screenshotCommand(m_screenshot); });
        addJobInput(command, m_screenshot.input);
        command.add_option("-o,--output", m_screenshot.output, "The PNG file to write, or - for standard output")
            ->required();
        command.add_option("--panel", m_screenshot.panel, "The panel to show")
            ->check(CLI::IsMember({"timeline",     "findings",  "nodes",       "buffers",     "source",
                                   "constants",    "log",       "streams",     "executables", "compare",
                                   "memory",       "lifetimes", "program",     "analysis",    "code",
                                   "snapshot",     "kernels",   "edges",       "step",        "idle",
                                   "graph-memory", "ranks",     "collectives", "about",       "calls"}));
        command.add_option("--theme", m_screenshot.theme, "Default: dark")->check(CLI::IsMember({"light", "dark"}));
        command.add_option("--size", m_screenshot.size, "WxH in pixels (default: 1600x1000)");
        command.add_option("--select", m_screenshot.select, "The node to select, or an edge as FROM:TO");
        addDump(command, m_screenshot.input);
        command.add_option("--definition", m_screenshot.graphName, "The graph to show");
        command.add_option("--against", m_screenshot.against, "Show the Compare panel with this file as the old side")
            ->type_name("FILE")
            ->excludes("--panel");
    }

    void addLesson() {
        CLI::App& command = add("lesson", "Check lessons against their recordings, or record them",
                                [this] { return lessonCommand(m_lesson); });
        command.add_option("FOLDER", m_lesson.folders, "A lesson's folder")->required();
        auto* record = command.add_flag("--record", m_lesson.record, "First do every task on the GPU, and record it");
        command.add_option("--launches", m_lesson.launches, "Launches to time, and again to trace (default: 30)")
            ->check(CLI::Range(1U, maxLaunches))
            ->needs(record);
        command.add_option("-o,--output", m_lesson.output, "Keep the recordings under this folder, not in the lessons");
    }

    CLI::App m_app{"Heddle: an editor and profiler for CUDA graphs.", "heddle"};
    std::function<Exit()> m_action;
    bool m_json = false;
    std::optional<std::string> m_windowFile;
    std::vector<std::string> m_windowOthers;
    Machine m_windowMachine;
    Input m_input;
    DiffOptions m_diff;
    RunOptions m_run;
    DebugOptions m_debug;
    ReportOptions m_report;
    ExportOptions m_export;
    ScreenshotOptions m_screenshot;
    LessonOptions m_lesson;
};

int giveUp(const char* cause, Exit status) noexcept {
    try {
        printMessage(fmt::format("heddle: {}", cause));
    } catch (...) {
        std::fputs("heddle: out of memory\n", stderr);
    }
    return static_cast<int>(status);
}

} // namespace
} // namespace heddle::cli

int main(int argc, char** argv) {
    using namespace heddle::cli;
    try {
        return CommandLine().execute(argc, argv);
    } catch (const CommandError& error) {
        return giveUp(error.what(), error.status());
    } catch (const heddle::FileError& error) {
        return giveUp(error.what(), Exit::BadInput);
    } catch (const std::exception& error) {
        return giveUp(error.what(), Exit::Failed);
    }
}
