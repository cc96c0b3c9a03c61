#pragma once

#include "app/cli/Commands.h"
#include "engine/recording/OpenFile.h"

namespace heddle::cli {

/// Warns on standard error about a recording that is cut short or damaged.
FileContents openInput(const std::string& file);
/// The file's document, with facts that are current wherever a toolkit allows.
Document openCompiled(const std::string& file);

/// Without a name, the first. An unknown name is bad usage, and the message lists the known ones.
const Graph& pickDefinition(const Document& document, const std::optional<std::string>& name, const std::string& file);
const StreamProgram& pickStreamProgram(const Document& document, const std::string& name, const std::string& file);

/// Replaces the file atomically. Throws FileError.
void writeOutput(const std::string& file, std::string_view bytes);
/// Throws FileError if the file could not be written, or is one of the inputs. It leaves the file as it is.
void probeOutput(const std::string& file, const std::vector<std::string>& inputs);

} // namespace heddle::cli
