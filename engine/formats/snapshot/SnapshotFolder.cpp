#include "engine/formats/snapshot/SnapshotFolder.h"

#include "engine/base/Archive.h"
#include "engine/base/OutputTarget.h"
#include "engine/formats/hrec/Frames.h"

#include <algorithm>
#include <cstring>
#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

namespace heddle {

void fields(auto& archive, SavedPage& page) {
    archive(page.number, page.offset, page.checksum);
}

void fields(auto& archive, MemoryRegion& region) {
    archive(region.kind, region.address, region.size, region.isFixed, region.module, region.symbol, region.before,
            region.after);
}

void fields(auto& archive, SavedModule& module) {
    archive(module.name, module.checksum);
}

void fields(auto& archive, SnapshotIndex& index) {
    archive(index.id, index.capability, index.document, index.modules, index.regions, index.end);
}

namespace {

constexpr const char* indexFile = "index";
constexpr const char* pagesFile = "pages";
/// The last byte is the format's version.
constexpr std::string_view indexStart = "\x89HSNAP\r\n\x01";

std::uint32_t checksumOf(std::string_view bytes) {
    return crc32_z(1, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
}

std::string wholeOf(const Descriptor& file) {
    constexpr off_t largest = off_t{1} << 31U;
    struct stat facts{};
    return fstat(file.number(), &facts) == 0 && facts.st_size < largest ? file.read(0, facts.st_size) : "";
}

bool isSound(const SnapshotIndex& index) {
    constexpr std::uint64_t highestAddress = std::uint64_t{1} << 57U;
    constexpr Bytes maxInAll{std::uint64_t{1} << 40U};
    std::uint64_t free = 0;
    Bytes total;
    const auto fits = [&](const MemoryRegion& region) {
        const auto arePages = [&](const std::vector<SavedPage>& pages) {
            return std::ranges::adjacent_find(pages, std::greater_equal(), &SavedPage::number) == pages.end() &&
                   (pages.empty() || pages.back().number < region.pageCount());
        };
        total += region.size;
        return region.address >= std::exchange(free, saturatingSum(region.address, region.size.value)) &&
               free < highestAddress && region.size > Bytes{} && total <= maxInAll && arePages(region.before) &&
               arePages(region.after);
    };
    return std::ranges::all_of(index.regions, fits) &&
           std::ranges::none_of(index.modules,
                                [](const SavedModule& module) { return module.name.find('/') != std::string::npos; });
}

} // namespace

const SavedPage* findPage(const std::vector<SavedPage>& pages, std::uint64_t number) {
    const auto found = std::ranges::lower_bound(pages, number, {}, &SavedPage::number);
    return found != pages.end() && found->number == number ? &*found : nullptr;
}

bool isAllZeros(std::string_view bytes) {
    return bytes.empty() || (bytes.front() == 0 && bytes.substr(1) == bytes.substr(0, bytes.size() - 1));
}

SnapshotFolder::SnapshotFolder(std::filesystem::path path, const std::string& id) : m_path(std::move(path)) {
    if (std::error_code unreadable; !is_directory(m_path, unreadable)) {
        throw Error(fmt::format("The snapshot's data folder, {}, is not on the GPU's machine. Run it where it was "
                                "taken, or copy the folder to the same path there.",
                                m_path.string()));
    }
    const std::string bytes = wholeOf(open(indexFile));
    if (!bytes.starts_with(indexStart)) {
        damaged(bytes.size() > indexStart.size() && bytes.starts_with(indexStart.substr(0, indexStart.size() - 1))
                    ? "its format is that of a newer Heddle"
                    : "its index is not one");
    }
    bool isRead = false;
    try {
        std::string_view frames = std::string_view(bytes).substr(indexStart.size());
        if (const auto payload = takeFrame(frames)) {
            Decoder{*payload}(m_index);
            isRead = isSound(m_index);
        }
    } catch (const Error& error) {
        damaged(fmt::format("in its index, {}", error.what()));
    }
    if (!isRead) {
        damaged("its index is cut short, or contradicts itself");
    }
    if (m_index.id != id) {
        throw Error(fmt::format("{} holds another snapshot than this document's. A later one has replaced it.",
                                m_path.string()));
    }
    m_pages = open(pagesFile);
}

Descriptor SnapshotFolder::open(const std::string& name) const {
    // A link could lead out of the folder that the user has agreed to, and a FIFO would wait.
    Descriptor file(m_path / name, O_RDONLY | O_NOFOLLOW | O_NONBLOCK);
    if (!file) {
        damaged(fmt::format("{} cannot be read: {}", name, std::strerror(errno)));
    }
    return file;
}

void SnapshotFolder::damaged(std::string_view cause) const {
    throw Error(fmt::format("The snapshot's data folder, {}, cannot be used: {}. Take the snapshot again.",
                            m_path.string(), cause));
}

std::string SnapshotFolder::module(const SavedModule& module) const {
    std::string bytes = wholeOf(open(module.name));
    if (checksumOf(bytes) != module.checksum) {
        damaged(module.name + " is damaged");
    }
    return bytes;
}

void SnapshotFolder::read(const SavedPage* page, std::span<char> bytes) const {
    if (page == nullptr || !page->offset) {
        std::ranges::fill(bytes, 0);
    } else if (pread(m_pages.number(), bytes.data(), bytes.size(), static_cast<off_t>(*page->offset)) !=
                   std::ssize(bytes) ||
               checksumOf({bytes.data(), bytes.size()}) != page->checksum) {
        damaged(fmt::format("{} is damaged or cut short at byte {}", pagesFile, *page->offset));
    }
}

void SnapshotWriter::requireReplaceable(const std::filesystem::path& path) {
    std::error_code unknown;
    if (exists(symlink_status(path, unknown)) &&
        Descriptor(path / indexFile, O_RDONLY | O_NONBLOCK).read(0, indexStart.size()) != indexStart) {
        throw OutputError(path, "it is there already, and is not a snapshot's data folder");
    }
}

SnapshotWriter::SnapshotWriter(std::filesystem::path path)
    : m_path(std::move(path)), m_partial(TemporaryFolder::beside(m_path)), m_pages(create(pagesFile)) {
    requireReplaceable(m_path);
}

Descriptor SnapshotWriter::create(const std::string& name) const {
    return {m_partial.path() / name, O_RDWR | O_CREAT | O_EXCL, S_IRUSR | S_IWUSR};
}

void SnapshotWriter::write(const Descriptor& file, std::string_view bytes) const {
    if (!file || !file.write(bytes)) {
        throw OutputError(m_path, errno);
    }
}

Bytes SnapshotWriter::freeSpace() const {
    return {space(m_partial.path()).available};
}

SavedModule SnapshotWriter::addModule(const std::string& name, std::string_view cubin) {
    write(create(name), cubin);
    return {name, checksumOf(cubin)};
}

SavedPage SnapshotWriter::addPage(std::uint64_t number, std::string_view bytes) {
    if (isAllZeros(bytes)) {
        return {number};
    }
    write(m_pages, bytes);
    return {number, std::exchange(m_written, m_written + bytes.size()), checksumOf(bytes)};
}

bool SnapshotWriter::holds(const SavedPage* page, std::string_view bytes) const {
    return page == nullptr || !page->offset ? isAllZeros(bytes) : m_pages.read(*page->offset, bytes.size()) == bytes;
}

void SnapshotWriter::finish(const SnapshotIndex& index) {
    Encoder encoder;
    encoder(index);
    write(create(indexFile), std::string(indexStart) + makeFrame(encoder.take(), Compression::WhereItPays));
    requireReplaceable(m_path);
    remove_all(m_path);
    rename(m_partial.path(), m_path);
}

} // namespace heddle
