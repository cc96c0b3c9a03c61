#pragma once

#include "engine/formats/snapshot/SnapshotFolder.h"

namespace heddle::take {

struct AddressRange {
    std::uint64_t start = 0;
    Bytes size;

    std::uint64_t end() const { return start + size.value; }
    bool contains(std::uint64_t address) const { return address - start < size.value; }
};

/// A process that stands still just before a launch. Each call throws Error if the process has gone.
class PausedProgram {
public:
    /// The most that one `read` takes. It is a whole number of pages.
    static constexpr std::uint64_t maxRead = 256 * snapshotPageSize;

    virtual ~PausedProgram() = default;

    /// Valid until the next call. Nothing if the memory cannot be read.
    virtual std::optional<std::string_view> read(RegionKind kind, AddressRange range) = 0;
    /// What the driver has around an address that the program did not allocate.
    virtual std::optional<AddressRange> rangeAround(std::uint64_t address) = 0;
    virtual std::optional<AddressRange> variable(std::uint64_t module, const std::string& symbol) = 0;
    /// The cubins that it has loaded, in order, and which of those has this handle, if that is known.
    virtual std::vector<std::filesystem::path> modules() = 0;
    virtual std::optional<std::size_t> moduleWithHandle(std::uint64_t handle) = 0;
    /// Lets the launch go, and waits for it.
    virtual LaunchEnd launch() = 0;
};

} // namespace heddle::take
