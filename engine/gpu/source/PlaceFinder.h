#pragma once

#include "engine/gpu/source/Symbols.h"
#include "engine/trace/records/Records.h"

#include <filesystem>
#include <map>

namespace heddle::source {

/// Turns the places on a recorded program's stacks into frames that can be read without the program's files.
class PlaceFinder {
public:
    /// Outermost first.
    std::vector<SourceLine> linesAt(const raw::PlaceWanted& place);

private:
    using Lines = std::vector<std::string>;

    /// Empty if it cannot be read.
    const Lines& linesOf(const std::string& file);
    /// Adds the line's text, and shortens the path.
    void complete(SourceLine& frame);

    std::filesystem::path m_folder = std::filesystem::current_path();
    std::map<std::string, Lines> m_files;
    std::size_t m_fileBytes = 0;
    std::map<std::string, Symbols> m_symbols;
};

} // namespace heddle::source
