#include "ui/shell/export/Exporter.h"

#include "engine/base/OutputFile.h"
#include "engine/formats/codegen/Export.h"
#include "ui/shell/export/Picture.h"

namespace heddle::ui {

std::string exportedBytes(const ExportJob& job) {
    const Graph& graph = job.document.graphs.at(job.graphIndex);
    switch (job.format) {
    case ExportFormat::Cpp:
        return exportCpp(job.document, graph, job.paths);
    case ExportFormat::Python:
        return exportPython(job.document, graph, job.paths);
    case ExportFormat::Dot:
        return job.trace && !job.trace->graphs.empty()
                   ? exportDot(job.trace, {static_cast<std::uint32_t>(job.graphIndex)})
                   : exportDot(job.document, graph, job.run.get());
    case ExportFormat::Svg:
        return Picture(job).svg().toStdString();
    case ExportFormat::Png:
        break;
    }
    return Picture(job).png().toStdString();
}

void writeExport(const ExportJob& job, const std::filesystem::path& name, const Paths& inputs) {
    if (job.format == ExportFormat::Cpp && namesCppPair(job.paths.output)) {
        writeCppPair(job.document, job.document.graphs.at(job.graphIndex), job.paths, inputs);
    } else {
        OutputTarget target(name, inputs);
        const std::string bytes = exportedBytes(job);
        OutputFile output(std::move(target));
        output.write(bytes);
        output.finish();
    }
}

} // namespace heddle::ui
