#pragma once

#include "app/cli/Commands.h"

namespace heddle::cli {

struct ExportOptions {
    Input input;
    /// As ui::ExportFormat is spelled.
    std::string format;
    std::string output;
    std::optional<std::string> definition;
    std::string theme = "dark";

    bool wantsPicture() const;
};

Exit exportCommand(const ExportOptions& options);

} // namespace heddle::cli
