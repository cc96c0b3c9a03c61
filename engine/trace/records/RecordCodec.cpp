#include "engine/base/Archive.h"
#include "engine/trace/records/Records.h"

namespace heddle {

template <>
inline constexpr auto lastValue<raw::MemoryKind> = raw::MemoryKind::Array;
template <>
inline constexpr auto lastValue<raw::NoticeKind> = raw::NoticeKind::Incomplete;
template <>
inline constexpr auto lastValue<raw::TraceCause> = raw::TraceCause::ProgramProfiler;
template <>
inline constexpr auto lastValue<raw::CaptureMode> = raw::CaptureMode::Relaxed;
template <>
inline constexpr auto lastValue<raw::CallKind> = raw::CallKind::Memory;
template <>
inline constexpr auto lastValue<raw::AllocationKind> = raw::AllocationKind::Physical;
template <>
inline constexpr auto lastValue<raw::UserObjectAction> = raw::UserObjectAction::GraphRelease;

void fields(auto& archive, SourceLine& it) {
    archive(it.kind, it.function, it.file, it.line, it.text, it.isInstalled);
}

} // namespace heddle

namespace heddle::raw {

void fields(auto& archive, Call& it) {
    archive(it.start, it.end, it.thread, it.name, it.error, it.correlation, it.stack);
}
void fields(auto& archive, Origin& it) {
    archive(it.time, it.stack);
}
void fields(auto& archive, Size3& it) {
    archive(it.x, it.y, it.z);
}
void fields(auto& archive, Place& it) {
    archive(it.address, it.memory, it.pitch);
}
void fields(auto& archive, KernelParams& it) {
    archive(it.symbol, it.grid, it.block, it.cluster, it.dynamicShared, it.staticShared, it.registers, it.cooperative,
            it.priority, it.arguments, it.isDeviceUpdatable, it.module);
}
void fields(auto& archive, MemcpyParams& it) {
    archive(it.source, it.target, it.width, it.height, it.depth);
}
void fields(auto& archive, MemsetParams& it) {
    archive(it.target, it.value, it.elementSize, it.width, it.height);
}
void fields(auto& archive, AllocParams& it) {
    archive(it.address, it.size, it.device);
}
void fields(auto& archive, FreeParams& it) {
    archive(it.address);
}
void fields(auto& archive, EventParams& it) {
    archive(it.event);
}
void fields(auto& archive, ConditionalParams& it) {
    archive(it.type, it.bodies, it.handle, it.initial);
}
void fields(auto& archive, OtherParams& it) {
    archive(it.description);
}
void fields(auto& archive, Dependency& it) {
    archive(it.from, it.fromPort, it.type);
}
void fields(auto& archive, GraphNode& it) {
    archive(it.id, it.kind, it.parent, it.body, it.dependencies, it.params, it.origin);
}
void fields(auto& archive, NodeClone& it) {
    archive(it.original, it.clone);
}
void fields(auto& archive, FreeMemory& it) {
    archive(it.before, it.after);
}
void fields(auto& archive, RecordingBegan& it) {
    archive(it.command, it.mode, it.programId);
}
struct DatedBeginning {
    RecordingBegan began;
    std::uint64_t clockStart = 0;
};
void fields(auto& archive, DatedBeginning& it) {
    fields(archive, it.began);
    archive(it.clockStart);
}
void fields(auto& archive, ProgramEnded& it) {
    archive(it.time, it.status, it.signal);
}
void fields(auto& archive, ProcessBegan& it) {
    archive(it.time, it.id, it.parentId, it.name, it.host, it.rank, it.ranks, it.job);
}
void fields(auto& archive, ProcessEnded& it) {
    archive(it.time);
}
void fields(auto& archive, Device& it) {
    archive(it.ordinal, it.name, it.capability, it.multiprocessors, it.memory, it.driverVersion, it.cuptiVersion,
            it.busId);
}
void fields(auto& archive, ThreadNamed& it) {
    archive(it.thread, it.name);
}
void fields(auto& archive, Text& it) {
    archive(it.id, it.text);
}
void fields(auto& archive, Notice& it) {
    archive(it.kind, it.message);
}
void fields(auto& archive, Dropped& it) {
    archive(it.time, it.records, it.unfinished);
}
void fields(auto& archive, TracingChanged& it) {
    archive(it.time, it.on, it.cause);
}
void fields(auto& archive, Listing& it) {
    archive(it.id, it.graph, it.nodes);
}
void fields(auto& archive, Instantiated& it) {
    archive(it.call, it.executable, it.listing, it.flags, it.device, it.clones, it.tracedAs, it.errorNode,
            it.freeMemory, it.ranges, it.result);
}
void fields(auto& archive, GraphUpdate& it) {
    archive(it.call, it.executable, it.listing, it.result, it.errorNode, it.errorFromNode, it.clones);
}
void fields(auto& archive, NodeUpdate& it) {
    archive(it.call, it.executable, it.node, it.params, it.child);
}
void fields(auto& archive, NodeEnabled& it) {
    archive(it.call, it.executable, it.node, it.enabled);
}
void fields(auto& archive, ExecutableDestroyed& it) {
    archive(it.call, it.executable);
}
void fields(auto& archive, GraphDestroyed& it) {
    archive(it.call, it.graph);
}
void fields(auto& archive, GraphCopied& it) {
    archive(it.call, it.from, it.to, it.embedded);
}
void fields(auto& archive, GraphLaunched& it) {
    archive(it.call, it.executable, it.stream, it.traced, it.freeMemory);
}
void fields(auto& archive, GraphUploaded& it) {
    archive(it.call, it.executable, it.freeMemory);
}
void fields(auto& archive, CaptureBegan& it) {
    archive(it.call, it.capture, it.stream, it.mode, it.device, it.ranges);
}
void fields(auto& archive, CaptureEnded& it) {
    archive(it.call, it.capture, it.graph);
}
void fields(auto& archive, UncapturedWork& it) {
    archive(it.call, it.kind, it.symbol, it.stream, it.device, it.grid, it.block, it.arguments, it.isRelaxed);
}
void fields(auto& archive, CallFailed& it) {
    archive(it.call, it.runtimeCall, it.invalidated);
}
void fields(auto& archive, HostCall& it) {
    archive(it.call, it.kind);
}
void fields(auto& archive, Range& it) {
    archive(it.start, it.end, it.thread, it.name, it.domain, it.nests);
}
void fields(auto& archive, WorkDefined& it) {
    archive(it.id, it.kind, it.name, it.grid, it.block, it.registers, it.size);
}
void fields(auto& archive, Allocated& it) {
    archive(it.call, it.kind, it.address, it.size, it.device, it.source, it.capture, it.context, it.onHost);
}
void fields(auto& archive, Freed& it) {
    archive(it.call, it.kind, it.address, it.size);
}
void fields(auto& archive, ContextDestroyed& it) {
    archive(it.time, it.device, it.context);
}
void fields(auto& archive, MemoryImported& it) {
    archive(it.call);
}
void fields(auto& archive, DeviceMemory& it) {
    archive(it.time, it.device, it.free);
}
void fields(auto& archive, GraphMemory& it) {
    archive(it.time, it.device, it.used, it.reserved);
}
void fields(auto& archive, PoolMemory& it) {
    archive(it.time, it.device, it.pool, it.used, it.reserved, it.releaseThreshold, it.destroyed);
}
void fields(auto& archive, UserObjectChanged& it) {
    archive(it.call, it.action, it.object, it.count, it.graph);
}
void fields(auto& archive, KernelCode& it) {
    archive(it.symbol, it.waits, it.problem);
}
void fields(auto& archive, StackEntry& it) {
    archive(it.id, it.caller, it.place);
}
void fields(auto& archive, PlaceWanted& it) {
    archive(it.id, it.kind, it.file, it.function, it.number);
}
void fields(auto& archive, PlaceFound& it) {
    archive(it.id, it.lines);
}
void fields(auto& archive, TensorMade& it) {
    archive(it.origin, it.thread, it.device, it.address, it.size);
}
void fields(auto& archive, TensorFreed& it) {
    archive(it.origin, it.address);
}
void fields(auto& archive, AllocatorMemory& it) {
    archive(it.time, it.device, it.used, it.reserved);
}
void fields(auto& archive, HostSourceChanged& it) {
    archive(it.time, it.executable, it.address);
}

// GPU records are most of a recording, so they go by columns of differences, which repeat from launch to launch.
using Columns = std::array<std::vector<std::int64_t>, 7>;
using Row = std::array<std::uint64_t, std::tuple_size_v<Columns>>;

void fields(Encoder& archive, GpuActivity& it) {
    Columns columns;
    Row last{};
    for (const GpuRecord& record : it.records) {
        const auto start = static_cast<std::uint64_t>(record.start.count());
        const auto end = static_cast<std::uint64_t>(record.end.count());
        const Row row{start, end, record.work.value, record.device, record.stream, record.correlation, record.node};
        // The gap since the last record's end, and the duration.
        last[0] = std::exchange(last[1], start);
        for (std::size_t column = 0; column < row.size(); ++column) {
            columns[column].push_back(static_cast<std::int64_t>(row[column] - last[column]));
        }
        last = row;
    }
    for (const auto& column : columns) {
        archive(column);
    }
}

void fields(Decoder& archive, GpuActivity& it) {
    constexpr auto latest = static_cast<std::uint64_t>(Nanoseconds(std::chrono::days(365)).count());
    Columns columns;
    for (auto& column : columns) {
        archive(column);
        if (column.size() != columns[0].size()) {
            throw Error("a value is out of range");
        }
    }
    it.records.reserve(columns[0].size());
    Row row{};
    for (std::size_t index = 0; index < columns[0].size(); ++index) {
        row[0] = row[1] + static_cast<std::uint64_t>(columns[0][index]);
        row[1] = row[0];
        for (std::size_t column = 1; column < row.size(); ++column) {
            row[column] += static_cast<std::uint64_t>(columns[column][index]);
        }
        if (row[1] < row[0] || row[1] > latest) {
            throw Error("a value is out of range");
        }
        const auto narrow = [&](std::size_t column) { return static_cast<std::uint32_t>(row[column]); };
        it.records.push_back(
            {Nanoseconds(row[0]), Nanoseconds(row[1]), {narrow(2)}, narrow(3), narrow(4), narrow(5), row[6]});
    }
}

namespace {

std::optional<std::uint64_t> takeVarint(std::string_view& bytes) {
    std::uint64_t value = 0;
    for (unsigned shift = 0; shift < 64 && !bytes.empty(); shift += 7) {
        const auto byte = static_cast<unsigned char>(bytes.front());
        bytes.remove_prefix(1);
        value |= static_cast<std::uint64_t>(byte & 0x7fU) << shift;
        if (byte < 0x80) {
            return value;
        }
    }
    return std::nullopt;
}

} // namespace

std::optional<std::uint64_t> skipRecord(std::string_view& bytes) {
    std::string_view rest = bytes;
    const auto index = takeVarint(rest);
    const auto length = takeVarint(rest);
    if (!index || !length || *length > rest.size()) {
        return std::nullopt;
    }
    bytes = rest.substr(*length);
    return index;
}

std::string encodeRecord(const Record& record) {
    return encodeVariant(record);
}

std::string encodeBeginning(const RecordingBegan& began, Nanoseconds clockStart) {
    static_assert(indexIn<Record, RecordingBegan>() == 0);
    return encodeVariant(
        std::variant<DatedBeginning>(DatedBeginning{began, static_cast<std::uint64_t>(clockStart.count())}));
}

std::optional<Nanoseconds> clockStartIn(std::string_view record) {
    const auto dated = decodeVariant<std::variant<DatedBeginning>>(record);
    const std::uint64_t start = dated ? std::get<0>(*dated).clockStart : 0;
    return start != 0 && start < std::uint64_t{1} << 62U ? std::optional(Nanoseconds(start)) : std::nullopt;
}

std::optional<Record> takeRecord(std::string_view& bytes) {
    const std::string_view start = bytes;
    const auto index = skipRecord(bytes);
    if (!index) {
        throw Error("a record is cut short");
    }
    std::optional<Record> record;
    if (*index < std::variant_size_v<Record>) {
        Decoder(start.substr(0, start.size() - bytes.size()))(record.emplace());
    }
    return record;
}

std::size_t wholeRecords(std::string_view bytes) {
    std::string_view rest = bytes;
    while (skipRecord(rest)) {
    }
    return bytes.size() - rest.size();
}

} // namespace heddle::raw
