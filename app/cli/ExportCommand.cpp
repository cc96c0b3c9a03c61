#include "app/cli/ExportCommand.h"

#include "app/cli/Findings.h"
#include "app/cli/Input.h"
#include "app/cli/Terminal.h"
#include "engine/exchange/SpanExport.h"
#include "ui/export/Exporter.h"
#include "ui/theme/Theme.h"

namespace heddle::cli {
namespace {

/// The export itself names the errors that stop it. A race does not, so it is said here.
void warnOfFindings(const Document& document, const Graph& graph, const std::string& file) {
    for (const ListedFinding& finding : findingsOf(document, graph)) {
        if (finding.severity != Severity::Note && !finding.preventsRun) {
            printMessage(findingText(finding, file));
        }
    }
}

FileContents openForExport(const ExportOptions& options) {
    FileContents contents = options.graph ? openJoined(options.input, *options.graph) : openInput(options.input);
    std::vector<std::string> inputs = filesOf(options.input, documentOf(contents));
    if (options.graph) {
        inputs.push_back(*options.graph);
    }
    probeOutput(options.output, inputs);
    return contents;
}

std::string spanBytes(const ExportOptions& options) {
    if (options.definition) {
        throw CommandError(Exit::BadInput, "--definition: a trace or a table holds every graph of the file");
    }
    const FileContents contents = openForExport(options);
    try {
        return options.format == "csv" ? exportCsv(contents) : exportTrace(contents);
    } catch (const Error& error) {
        throw FileError(options.input.file, error.what());
    }
}

std::string graphBytes(const ExportOptions& options) {
    const std::string& file = options.input.file;
    ui::ExportJob job{.format = parseEnum<ui::ExportFormat>(options.format).value(), .paths = {file, options.output}};
    if (isProgram(job.format) && !options.graph) {
        job.document = openCompiled(options.input);
        probeOutput(options.output, filesOf(options.input, job.document));
    } else {
        const FileContents contents = openForExport(options);
        const auto* recording = std::get_if<Recording>(&contents);
        const auto* profile = std::get_if<ProfilePointer>(&contents);
        job.document = isProgram(job.format) ? preparedDocument(contents, options.input) : documentOf(contents);
        job.run = recording != nullptr ? recording->latest() : nullptr;
        job.profile = profile != nullptr ? *profile : nullptr;
    }
    job.definition = job.profile
                         ? pickGraph(*job.profile, options.definition, file)
                         : &pickDefinition(job.document, options.definition, file) - job.document.definitions.data();
    if (isPicture(job.format)) {
        ui::theme().setMode(options.theme == "light" ? ui::ThemeMode::Light : ui::ThemeMode::Dark);
    } else if (isProgram(job.format)) {
        if (job.document.currentFacts() == nullptr) {
            throw CommandError(Exit::Unavailable, "a program needs the types of the kernels' parameters, and only a "
                                                  "CUDA toolkit can tell them");
        }
        warnOfFindings(job.document, job.document.definitions[job.definition], file);
    }
    return ui::exportedBytes(job);
}

} // namespace

bool ExportOptions::wantsPicture() const {
    const auto parsed = parseEnum<ui::ExportFormat>(format);
    return parsed && isPicture(*parsed);
}

Exit exportCommand(const ExportOptions& options) {
    const bool wantsSpans = options.format == "trace" || options.format == "csv";
    writeOutput(options.output, wantsSpans ? spanBytes(options) : graphBytes(options));
    return Exit::Fine;
}

} // namespace heddle::cli
