#include "engine/gpu/take/TakeSnapshot.h"

#include "engine/base/OutputFile.h"
#include "engine/formats/heddle/DocumentFile.h"
#include "engine/formats/hrec/EventCodec.h"
#include "engine/formats/hrec/Frames.h"
#include "engine/formats/hrec/RecordingFile.h"
#include "engine/gpu/take/SavedGraph.h"

#include <random>

namespace heddle::take {

namespace {

/// All that the process has allocated and not freed, on the launch's GPU or on the host.
void addAllocations(ProgramMemory& memory, const Trace& trace, const HeldGraph& held) {
    const Observations& seen = observationsOf(trace);
    for (const ObservedAllocation& each : seen.allocations) {
        const bool isImported = each.kind == AllocationKind::Mapped && each.backing == 0;
        const bool isOwnGraphMemory = each.launch && trace[each.launch].executable == held.executable;
        const bool isHost = each.kind == AllocationKind::Pinned;
        if (each.process == trace[held.graph].process && !each.freed && each.kind != AllocationKind::Physical &&
            !isImported && !isOwnGraphMemory && (isHost || each.device == seen.costs[held.executable.index].device)) {
            // The driver keeps pools and graph memory at the same low addresses in each process, and may have taken
            // those. Mapped memory lies there too, but must not move: two small numbers in a struct can look like a
            // low address, as a divisor of cuBLAS does, and moving it would change them.
            const bool isFixed =
                each.kind == AllocationKind::Mapped || (!isHost && each.kind != AllocationKind::Pooled &&
                                                        each.kind != AllocationKind::Graph && each.address >> 40U != 0);
            memory.add({isHost ? RegionKind::Host : RegionKind::Device, each.address, each.size, isFixed},
                       each.kind == AllocationKind::Mapped);
        }
    }
}

std::string randomId() {
    std::random_device random;
    return fmt::format("{:08x}{:08x}", random(), random());
}

std::string summaryOf(const Document& document, const SnapshotIndex& index) {
    Bytes size;
    for (const MemoryRegion& region : index.regions) {
        size += region.size;
    }
    std::string text = fmt::format("launch {} of \"{}\", with {} and {} of memory.",
                                   (*document.snapshot.value()).launch, document.graphs.front().name.text,
                                   counted(document.graphs.front().nodes.size(), "node"), formatBytes(size));
    text += index.end == LaunchEnd::Faulted   ? " The launch faulted."
            : index.end == LaunchEnd::NotSeen ? " Its end was not seen."
                                              : "";
    for (const std::string& note : document.snapshot.value()->notes) {
        text += ' ' + note;
    }
    return text;
}

} // namespace

ProgramSoFar readUpToPause(std::string_view recording, std::uint32_t process, raw::ExecId executable) {
    TraceBuilder builder;
    builder.follow(process, executable);
    recording.remove_prefix(std::min(recording.size(), writeRecording({}).size()));
    while (const auto payload = takeFrame(recording)) {
        if (const auto event = decodeEvent(*payload); event && std::holds_alternative<Observed>(*event)) {
            builder.add(std::get<Observed>(*event));
        }
    }
    HeldGraph held = builder.takeFollowed(process);
    return {builder.finish(), std::move(held)};
}

std::string takeSnapshot(const ProgramSoFar& soFar, std::uint64_t launch, PausedProgram& program,
                         const std::filesystem::path& output, const ProgramMemory::Progress& progress) {
    const Trace& trace = *soFar.trace;
    const ObservedProcess& process = trace[trace[soFar.held.graph].process];
    const DeviceInfo& device = process.devices.at(soFar.held.ordinal);
    const std::filesystem::path folder = dataFolderOf(output);
    SnapshotWriter writer(folder);
    SavedKernels kernels(program, writer);
    ProgramMemory memory(program, writer);
    addAllocations(memory, trace, soFar.held);
    const Snapshot about{.folder = folder.filename(),
                         .id = randomId(),
                         .program = process.command,
                         .gpu = device.name,
                         .launch = launch};
    const Document document = documentOf(trace, soFar.held, program, kernels, memory, about);
    memory.saveBefore(progress);
    SnapshotIndex index{about.id, device.capability, writeDocument(document), kernels.modules(), memory.saved()};
    try {
        index.end = program.launch();
        if (index.end == LaunchEnd::Finished) {
            memory.saveAfter();
            index.regions = memory.saved();
        }
    } catch (const Error&) {
        // What was saved before the launch is of use without its result.
        index.end = LaunchEnd::NotSeen;
    }
    OutputFile file{OutputTarget(output)};
    file.write(index.document);
    writer.finish(index);
    file.finish();
    return summaryOf(document, index);
}

} // namespace heddle::take
