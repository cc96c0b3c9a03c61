#pragma once

#include "app/cli/Commands.h"

namespace heddle::cli {

struct ExportOptions {
    Input input;
    /// The dump to join to a trace.
    std::optional<std::string> graph;
    /// "trace", "csv", or as ui::ExportFormat is spelled.
    std::string format;
    std::string output;
    std::optional<std::string> graphName;
    std::string theme = "dark";

    bool wantsPicture() const;
};

Exit exportCommand(const ExportOptions& options);

} // namespace heddle::cli
