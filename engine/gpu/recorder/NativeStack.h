#pragma once

#include <cstdint>
#include <span>
#include <string>

/// None of these takes the lock that the loader holds while a library's constructors run, which may call CUDA.
namespace heddle::recorder {

/// The program or one of its libraries.
struct LoadedFile {
    /// Empty if there is none at the address.
    std::string path;
    /// What the loader added to the file's addresses.
    std::uintptr_t base = 0;
    /// Of the segment that holds the address.
    std::uintptr_t start = 0;
    std::uintptr_t end = 0;
};

LoadedFile loadedFileAt(std::uintptr_t address);
/// The path of a loaded library of this name, or nothing.
std::string loadedLibrary(std::string_view name);

/// Fills `room` with an address inside each call on this thread's stack, from the innermost, up to the first in `last`.
std::span<std::uintptr_t> readNativeStack(std::span<std::uintptr_t> room, const LoadedFile& last);

} // namespace heddle::recorder
