#pragma once

#include "engine/base/Descriptor.h"
#include "engine/base/Enum.h"
#include "engine/base/TemporaryFolder.h"
#include "engine/base/Units.h"

#include <optional>
#include <span>
#include <vector>

namespace heddle {

/// A snapshot's data folder, described in docs/formats.md.

inline constexpr std::uint64_t snapshotPageSize = 65536;

/// A page of a region. The last one of a region may be short.
struct SavedPage {
    std::uint64_t number = 0;
    /// In the file of pages. Nothing if it is all zeros.
    std::optional<std::uint64_t> offset;
    std::uint32_t checksum = 0;
};

enum class RegionKind : std::uint8_t { Device, Host, Variable };
constexpr auto spellings(RegionKind /*tag*/) {
    return std::to_array<std::string_view>({"device", "host", "variable"});
}

/// Consecutive addresses of the program.
struct MemoryRegion {
    RegionKind kind = RegionKind::Device;
    std::uint64_t address = 0;
    Bytes size;
    /// It must have this address again. Otherwise it may move, and the nodes' pointers move with it.
    bool isFixed = false;
    /// Of a __device__ or __constant__ variable.
    std::string module;
    std::string symbol;
    /// Both are by number. Before the launch, the pages that were not zeros; after it, those that it had changed.
    std::vector<SavedPage> before;
    std::vector<SavedPage> after;

    std::uint64_t pageCount() const { return (size.value + snapshotPageSize - 1) / snapshotPageSize; }
    std::uint64_t sizeOfPage(std::uint64_t number) const {
        return std::min(snapshotPageSize, size.value - number * snapshotPageSize);
    }
};

/// How the launch ended in the program.
enum class LaunchEnd : std::uint8_t { NotSeen, Finished, Faulted };
constexpr auto spellings(LaunchEnd /*tag*/) {
    return std::to_array<std::string_view>({"not seen", "finished", "faulted"});
}

struct SavedModule {
    std::string name;
    std::uint32_t checksum = 0;
};

struct SnapshotIndex {
    std::string id;
    /// The machine code runs on no other.
    int capability = 0;
    /// The document as it was taken.
    std::string document;
    std::vector<SavedModule> modules;
    /// By address. No two overlap.
    std::vector<MemoryRegion> regions;
    LaunchEnd end = LaunchEnd::NotSeen;
};

/// Reads a folder. Everything that is read is checked, and damage throws Error with the folder's name.
class SnapshotFolder {
public:
    /// Also throws if it is that of another snapshot than `id`.
    SnapshotFolder(std::filesystem::path path, const std::string& id);

    const SnapshotIndex& index() const { return m_index; }
    std::string module(const SavedModule& module) const;
    /// `bytes` has the page's size. Null is a page of zeros.
    void read(const SavedPage* page, std::span<char> bytes) const;

private:
    Descriptor open(const std::string& name) const;
    [[noreturn]] void damaged(std::string_view cause) const;

    std::filesystem::path m_path;
    SnapshotIndex m_index;
    Descriptor m_pages;
};

/// "step.data" for "step.heddle".
inline std::filesystem::path dataFolderOf(std::filesystem::path document) {
    return document.replace_extension(document.extension() == ".heddle" ? ".data"
                                                                        : document.extension().string() + ".data");
}

/// Null if the sorted list lacks it.
const SavedPage* findPage(const std::vector<SavedPage>& pages, std::uint64_t number);
bool isAllZeros(std::string_view bytes);

/// Writes a folder that only its owner can read. It has another name until `finish`, and goes away without that.
class SnapshotWriter {
public:
    /// Throws Error unless the name is free, or that of an earlier snapshot's folder.
    static void requireReplaceable(const std::filesystem::path& path);

    explicit SnapshotWriter(std::filesystem::path path);

    Bytes freeSpace() const;
    SavedModule addModule(const std::string& name, std::string_view cubin);
    SavedPage addPage(std::uint64_t number, std::string_view bytes);
    /// Whether that page, or else zeros, has these bytes.
    bool holds(const SavedPage* page, std::string_view bytes) const;
    void finish(const SnapshotIndex& index);

private:
    void write(const Descriptor& file, std::string_view bytes) const;
    Descriptor create(const std::string& name) const;

    std::filesystem::path m_path;
    TemporaryFolder m_partial;
    Descriptor m_pages;
    std::uint64_t m_written = 0;
};

} // namespace heddle
