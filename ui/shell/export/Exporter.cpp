#include "ui/shell/export/Exporter.h"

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

} // namespace heddle::ui
