#pragma once

#include "engine/formats/OpenFile.h"
#include "engine/formats/codegen/Export.h"

namespace heddle::ui {

enum class ExportFormat : std::uint8_t { Cpp, Python, Dot, Svg, Png };
constexpr auto spellings(ExportFormat /*tag*/) {
    return std::to_array<std::string_view>({"cpp", "python", "dot", "svg", "png"});
}
constexpr bool isPicture(ExportFormat format) {
    return format == ExportFormat::Svg || format == ExportFormat::Png;
}
constexpr bool isProgram(ExportFormat format) {
    return format == ExportFormat::Cpp || format == ExportFormat::Python;
}

struct ExportJob {
    ExportFormat format = ExportFormat::Cpp;
    /// Linked, and for a program compiled.
    Document document;
    std::size_t graphIndex = 0;
    /// Null, or the run whose times the nodes show.
    RunPointer run;
    ExportPaths paths;
    /// Null, or the trace whose document this is. Its own times are then shown.
    TracePointer trace;
};

/// The contents of the output file. A picture needs a QApplication, and runs its events while nodes are laid out.
/// Throws Error.
std::string exportedBytes(const ExportJob& job);
/// Writes that, or the header and the source that ExportPaths::output asks for. None may be one of the `inputs`.
/// Throws Error.
void writeExport(const ExportJob& job, const std::filesystem::path& name, const Paths& inputs);

} // namespace heddle::ui
