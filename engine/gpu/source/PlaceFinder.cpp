#include "engine/gpu/source/PlaceFinder.h"

#include "engine/gpu/source/PythonText.h"

#include <algorithm>
#include <array>
#include <fstream>

namespace heddle::source {
namespace {

constexpr std::size_t maxFileBytes = std::size_t{16} << 20U;
constexpr std::size_t maxKeptBytes = std::size_t{64} << 20U;
constexpr std::size_t maxLineBytes = 240;

/// The part of a path that is the same on every machine, if the file was installed or generated.
std::optional<std::string> installedName(const std::string& path) {
    for (const std::string_view folder : {"/site-packages/", "/dist-packages/"}) {
        if (const std::size_t at = path.rfind(folder); at != std::string::npos) {
            return path.substr(at + folder.size());
        }
    }
    if (const std::size_t at = path.rfind("/lib/python3"); at != std::string::npos) {
        return path.substr(at + 5);
    }
    const std::string name = std::filesystem::path(path).filename();
    if (path.find("/torchinductor_") != std::string::npos) {
        return "torchinductor/" + name;
    }
    constexpr std::array system{"/usr/include/", "/usr/lib", "/lib", "/usr/local/cuda", "/opt/cuda", "<"};
    const bool isSystems = std::ranges::any_of(system, [&](const char* start) { return path.starts_with(start); }) ||
                           path.find("/targets/") != std::string::npos || name.starts_with("tmpxft_");
    return isSystems ? std::optional(name) : std::nullopt;
}

} // namespace

const PlaceFinder::Lines& PlaceFinder::linesOf(const std::string& file) {
    if (m_fileBytes > maxKeptBytes) {
        m_files.clear();
        m_fileBytes = 0;
    }
    const auto [entry, isNew] = m_files.try_emplace(file);
    // This fails for anything but a regular file.
    if (std::error_code unreadable; isNew && std::filesystem::file_size(file, unreadable) <= maxFileBytes) {
        std::ifstream stream(file);
        for (std::string line; std::getline(stream, line); m_fileBytes += line.size() + sizeof(std::string)) {
            entry->second.push_back(line);
        }
    }
    return entry->second;
}

void PlaceFinder::complete(SourceLine& frame) {
    if (frame.line == 0) {
        frame.isInstalled = installedName(frame.file).has_value();
        frame.file = std::filesystem::path(frame.file).filename();
        return;
    }
    if (const Lines& lines = linesOf(frame.file); frame.line <= lines.size()) {
        frame.text = stripped(lines[frame.line - 1]).substr(0, maxLineBytes);
    }
    const std::optional<std::string> installed = installedName(frame.file);
    const std::filesystem::path relative = std::filesystem::path(frame.file).lexically_relative(m_folder);
    frame.isInstalled = installed.has_value();
    frame.file = installed.value_or(relative.empty() || *relative.begin() == ".." ? frame.file : relative.string());
}

std::vector<SourceLine> PlaceFinder::linesAt(const raw::PlaceWanted& place) {
    // CPython puts a frame of this file wherever C calls Python.
    if (place.file == "<shim>") {
        return {};
    }
    std::vector<SourceLine> frames{{place.kind, place.function, place.file, static_cast<std::uint32_t>(place.number)}};
    if (place.kind == FrameKind::Native) {
        frames = m_symbols.try_emplace(place.file, place.file).first->second.linesAt(place.number);
    } else if (place.kind == FrameKind::Python) {
        const Lines& lines = linesOf(place.file);
        frames.front().function = qualifiedName(lines, frames.front());
        std::ranges::move(inductorOrigins(lines, frames.front().line), std::back_inserter(frames));
    }
    for (SourceLine& frame : frames) {
        if (frame.kind == FrameKind::Native && (frame.line == 0 || installedName(place.file))) {
            frame = {frame.kind, frame.function, place.file};
        }
        complete(frame);
    }
    return frames;
}

} // namespace heddle::source
