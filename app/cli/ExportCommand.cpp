#include "app/cli/ExportCommand.h"

#include "app/cli/Findings.h"
#include "app/cli/Input.h"
#include "app/cli/Terminal.h"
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

} // namespace

bool ExportOptions::wantsPicture() const {
    const auto parsed = parseEnum<ui::ExportFormat>(format);
    return parsed && isPicture(*parsed);
}

Exit exportCommand(const ExportOptions& options) {
    const std::string& file = options.input.file;
    ui::ExportJob job{.format = parseEnum<ui::ExportFormat>(options.format).value(), .paths = {file, options.output}};
    if (isProgram(job.format)) {
        job.document = openCompiled(options.input);
    } else {
        const FileContents contents = openInput(options.input);
        const auto* recording = std::get_if<Recording>(&contents);
        job.document = documentOf(contents);
        job.run = recording != nullptr ? recording->latest() : nullptr;
    }
    const Graph& graph = pickDefinition(job.document, options.definition, file);
    job.definition = &graph - job.document.definitions.data();
    probeOutput(options.output, filesOf(options.input, job.document));
    if (isPicture(job.format)) {
        ui::theme().setMode(options.theme == "light" ? ui::ThemeMode::Light : ui::ThemeMode::Dark);
    } else if (isProgram(job.format)) {
        if (job.document.currentFacts() == nullptr) {
            throw CommandError(Exit::Unavailable, "a program needs the types of the kernels' parameters, and only a "
                                                  "CUDA toolkit can tell them");
        }
        warnOfFindings(job.document, graph, file);
    }
    writeOutput(options.output, ui::exportedBytes(job));
    return Exit::Fine;
}

} // namespace heddle::cli
