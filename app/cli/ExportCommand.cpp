#include "app/cli/Findings.h"
#include "app/cli/Input.h"
#include "app/cli/Outputs.h"
#include "app/cli/Terminal.h"
#include "engine/formats/SpanExport.h"
#include "ui/shell/export/Exporter.h"
#include "ui/widgets/Theme.h"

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

void exportSpans(const ExportOptions& options) {
    if (options.graphName) {
        throw CommandError(Exit::BadInput, "--definition: a trace or a table holds every graph of the file");
    }
    const FileContents contents = openInput(options.input);
    if (!traceOf(contents)) {
        throw FileError(options.input.file,
                        "a document has no measured times; run it with \"heddle run -o run.hrec\", and export that");
    }
    OutputFile output(claimOutput(options.output, filesOf(options.input, documentOf(contents))));
    try {
        (options.format == "csv" ? exportCsv : exportTrace)(*traceOf(contents),
                                                            std::bind_front(&OutputFile::write, &output));
    } catch (const OutputError&) {
        throw;
    } catch (const Error& error) {
        throw FileError(options.input.file, error.what());
    }
    output.finish();
}

void exportGraph(const ExportOptions& options) {
    const std::string& file = options.input.file;
    ui::ExportJob job{.format = parseEnum<ui::ExportFormat>(options.format).value()};
    if (isProgram(job.format)) {
        job.document = openCompiled(options.input);
    } else {
        const FileContents contents = openInput(options.input);
        job.document = documentOf(contents);
        job.run = traceOf(contents) ? latestRun(traceOf(contents)) : nullptr;
        job.trace = hasCode(contents) ? nullptr : traceOf(contents);
    }
    const Paths inputs = filesOf(options.input, job.document);
    const bool isStream = claimOutput(options.output, inputs).file.empty();
    // A program that goes to a stream is taken to land in the working folder.
    job.paths = {file, isStream ? "graph.cu" : options.output};
    job.graphIndex = job.trace ? pickTracedGraph(*job.trace, options.graphName, file)
                               : &pickGraph(job.document, options.graphName, file) - job.document.graphs.data();
    if (isPicture(job.format)) {
        ui::theme().setMode(options.theme == "light" ? ui::ThemeMode::Light : ui::ThemeMode::Dark);
    } else if (isProgram(job.format)) {
        if (job.document.currentFacts() == nullptr) {
            throw CommandError(Exit::Unavailable, "a program needs the types of the kernels' parameters, and only a "
                                                  "CUDA toolkit can tell them");
        }
        warnOfFindings(job.document, job.document.graphs[job.graphIndex], file);
    }
    ui::writeExport(job, options.output, inputs);
}

} // namespace

bool ExportOptions::wantsPicture() const {
    const auto parsed = parseEnum<ui::ExportFormat>(format);
    return parsed && isPicture(*parsed);
}

Exit exportCommand(const ExportOptions& options) {
    if (options.format == "trace" || options.format == "csv") {
        exportSpans(options);
    } else {
        exportGraph(options);
    }
    return Exit::Fine;
}

} // namespace heddle::cli
