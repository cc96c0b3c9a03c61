#include "app/gpu/RecordMerger.h"

#include "engine/base/Archive.h"
#include "engine/predict/DriverFaults.h"
#include "engine/trace/builder/Listings.h"
#include "engine/trace/records/Protocol.h"

#include <fcntl.h>
#include <fmt/ranges.h>

namespace heddle::recorder {
namespace {

constexpr std::size_t usualPiece = std::size_t{4} << 20U;
/// A frame holds no more.
constexpr std::size_t largestPiece = std::size_t{1} << 29U;

/// Whether a process has done more than start CUDA, as a launcher does to count the GPUs.
bool showsGpuUse(std::string_view records) {
    constexpr std::array kinds{indexIn<raw::Record, raw::GpuActivity>(), indexIn<raw::Record, raw::Listing>(),
                               indexIn<raw::Record, raw::Allocated>(), indexIn<raw::Record, raw::Notice>()};
    bool shows = records.size() > usualPiece / 4;
    while (const auto kind = shows ? std::nullopt : raw::skipRecord(records)) {
        shows = std::ranges::find(kinds, *kind) != kinds.end();
    }
    return shows;
}

} // namespace

SpoolMerger::SpoolMerger(std::filesystem::path folder, RecordOutputs& output)
    : m_folder(std::move(folder)), m_output(output), m_code(output), m_places(output) {}

bool SpoolMerger::merge() {
    std::set<std::string> stems;
    std::error_code gone;
    for (std::filesystem::directory_iterator entry(m_folder, gone), end; entry != end; entry.increment(gone)) {
        if (entry->path().extension() == spoolSuffix) {
            stems.insert(std::filesystem::path(entry->path()).replace_extension());
        }
    }
    bool hasMore = false;
    for (const std::string& stem : stems) {
        const auto next = static_cast<std::uint32_t>(m_processes.size() + 1);
        Process& process = m_processes.try_emplace(stem, Process{next}).first->second;
        hasMore = mergeSpool(stem, process) || hasMore;
        if (process.hasFile) {
            passOnWanted(stem, process);
        }
    }
    return hasMore;
}

bool SpoolMerger::mergeSpool(const std::string& stem, Process& process) {
    const Descriptor spool(stem + spoolSuffix, O_RDWR);
    std::string bytes;
    bool hasMore = true;
    std::size_t whole = 0;
    for (std::size_t maximum = usualPiece; whole == 0 && hasMore && maximum <= largestPiece; maximum *= 2) {
        bytes = spool.read(process.spoolOffset, maximum);
        hasMore = bytes.size() == maximum;
        whole = raw::wholeRecords(bytes);
    }
    if (whole == 0) {
        return false;
    }
    bytes.resize(whole);
    if (!process.hasFile && !assignFile(bytes, process)) {
        return false;
    }
    std::vector<raw::PlaceWanted> places;
    m_output.append(process.number, tally(bytes, process, places));
    m_places.ask(process.number, std::move(places));
    process.spoolOffset += whole;
    // Gives the space back, which in a temporary folder may be memory.
    fallocate(spool.number(), FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, 0, static_cast<off_t>(process.spoolOffset));
    return hasMore;
}

bool SpoolMerger::assignFile(std::string_view records, Process& process) {
    try {
        std::string_view rest = records;
        if (const auto first = raw::takeRecord(rest); first && std::holds_alternative<raw::ProcessBegan>(*first)) {
            process.began = std::get<raw::ProcessBegan>(*first);
        }
    } catch (const Error&) {
        // `tally` reports the damage.
        process.began = {};
    }
    if (m_output.mayBeLauncher(process.began) && !m_isFinishing && !showsGpuUse(records)) {
        return false;
    }
    m_output.assign(process.number, process.began);
    process.hasFile = true;
    return true;
}

void SpoolMerger::passOnWanted(const std::string& stem, Process& process) {
    const std::string lines = Descriptor(stem + wantedSuffix, O_RDONLY).read(process.wantedOffset, largestPiece);
    std::vector<std::string> symbols;
    std::size_t start = 0;
    for (std::size_t end = 0; (end = lines.find('\n', start)) != std::string::npos; start = end + 1) {
        symbols.push_back(lines.substr(start, end - start));
    }
    process.wantedOffset += start;
    if (!symbols.empty()) {
        m_code.ask({process.number, stem, std::move(symbols)});
    }
}

std::string SpoolMerger::tally(std::string_view records, Process& process, std::vector<raw::PlaceWanted>& places) {
    std::string kept;
    while (!records.empty()) {
        const std::string_view rest = records;
        raw::skipRecord(records);
        std::string_view bytes = rest.substr(0, rest.size() - records.size());
        const auto isOf = [&](std::size_t index) { return bytes.front() == static_cast<char>(index); };
        kept += isOf(indexIn<raw::Record, raw::PlaceWanted>()) ? "" : bytes;
        try {
            // GPU activity is most of the bytes, and has nothing to count.
            if (auto record = isOf(indexIn<raw::Record, raw::GpuActivity>()) ? std::nullopt : raw::takeRecord(bytes)) {
                std::visit(Overloaded{[&](const raw::Instantiated& made) { m_executables += made.executable ? 1 : 0; },
                                      [&](const raw::GraphLaunched& /*launch*/) {
                                          ++m_launches;
                                          process.hasLaunched = true;
                                      },
                                      [&](const raw::ProcessBegan& began) { process.began = began; },
                                      [&](const raw::ProcessEnded& /*ended*/) { process.hasEnded = true; },
                                      [&](const raw::Listing& listing) { warnOfDriverFaults(listing); },
                                      [&](const raw::Dropped& dropped) { m_dropped += dropped.records; },
                                      [&](const raw::PlaceWanted& place) { places.push_back(place); },
                                      [](const raw::Notice& notice) { printMessage(notice.message); },
                                      [](const auto& /*other*/) {}},
                           std::as_const(*record));
            }
        } catch (const Error& error) {
            printMessage(fmt::format("a process wrote a damaged record: {}", error.what()));
        }
    }
    return kept;
}

void SpoolMerger::warnOfDriverFaults(const raw::Listing& listing) {
    if (std::ranges::count(listing.nodes, Kind::Conditional, &raw::GraphNode::kind) < 2) {
        return;
    }
    for (const DriverFault& fault : driverFaultsIn(building::topologyOf(listing))) {
        if (m_shapesWarnedOf.insert(fault.shape).second) {
            printMessage(
                fmt::format("in one of the program's graphs, {}. The driver can make such a graph fail with "
                            "CUDA_ERROR_LAUNCH_FAILED, with or without Heddle, and recording changes how often. {}",
                            fault.shape, fault.remedy));
        }
    }
}

std::uint32_t SpoolMerger::catchUp(const std::string& stem) {
    while (merge()) {
    }
    m_places.finish();
    return m_processes.at(stem).number;
}

void SpoolMerger::finish(std::uint64_t killed) {
    while (merge()) {
    }
    // Processes that only started CUDA are recorded if there is no other.
    m_isFinishing = !m_output.hasFiles();
    while (m_isFinishing && merge()) {
    }
    m_code.finish();
    m_places.finish();
    std::vector<std::string> cut;
    for (const auto& [stem, process] : m_processes) {
        if (process.hasLaunched && !process.hasEnded && process.began.id != killed) {
            cut.push_back(fmt::format("{} ({})", process.began.id, process.began.name));
        }
    }
    if (!cut.empty()) {
        const std::string message = fmt::format("The last launches of {} may be missing, since no exit was seen: {}.",
                                                counted(cut.size(), "process"), fmt::join(cut, ", "));
        m_output.append(0, raw::encodeRecord(raw::Notice{raw::NoticeKind::Incomplete, message}));
        printMessage(message);
    }
}

std::string SpoolMerger::summary() const {
    if (m_processes.empty()) {
        return "no process that Heddle could reach used CUDA";
    }
    return fmt::format(
        "{} and {} in {}{}", counted(m_executables, "executable graph"), counted(m_launches, "launch"),
        counted(std::ranges::count_if(m_processes, [](const auto& entry) { return entry.second.hasFile; }), "process"),
        m_dropped > 0 ? "; CUPTI dropped " + counted(m_dropped, "record") : "");
}

} // namespace heddle::recorder
