#pragma once

#include "engine/base/OutputTarget.h"
#include "engine/formats/OpenFile.h"

namespace heddle {

/// Whatever a user may name at once: one file, a dump and its trace, or the files or folders of a job, which become one
/// trace on one clock. Throws FileError.
FileContents openFiles(const std::filesystem::path& first, const Paths& others = {});

/// The paths themselves and, of a folder, the files that would be opened.
Paths filesNamedBy(const std::filesystem::path& first, const Paths& others);

} // namespace heddle
