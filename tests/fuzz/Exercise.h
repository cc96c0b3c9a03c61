#pragma once

#include "engine/formats/OpenJob.h"

/// A reader may refuse its input with FileError. Anything else that it throws, and whatever goes wrong later with what
/// it accepted, is a fault.
namespace heddle::fuzz {

/// Opens the files together, and runs the rules, analyses and exports that the window and the command line would.
/// Nothing if they are refused.
std::optional<FileContents> exercise(const std::filesystem::path& file, const Paths& others = {});
/// The same for the bytes alone, and then with a file of the project, as a dump and its trace or as a job.
void exerciseWith(std::string_view bytes, std::string_view partner);

} // namespace heddle::fuzz
