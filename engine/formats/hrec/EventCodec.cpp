#include "engine/formats/hrec/EventCodec.h"

namespace heddle {

template <>
inline constexpr auto lastValue<GraphChange> = GraphChange::Captured;
template <>
inline constexpr auto lastValue<LogSource> = LogSource::Heddle;
template <>
inline constexpr auto lastValue<FailureKind> = FailureKind::NeedsFreshProcess;
template <>
inline constexpr auto lastValue<StepKind> = StepKind::Refused;
template <>
inline constexpr auto lastValue<SourceKind> = SourceKind::PoolView;
template <>
inline constexpr auto lastValue<AllocationOrigin> = AllocationOrigin::Escaped;
template <>
inline constexpr auto lastValue<FreedBy> = FreedBy::Release;

void fields(auto& archive, DeviceInfo& device) {
    archive(device.name, device.capability, device.multiprocessors, device.memory, device.driverVersion,
            device.cuptiVersion, device.tracingProblem);
}
void fields(auto& archive, Dim3& size) {
    archive(size.x, size.y, size.z);
}
void fields(auto& archive, CapturedNode::After& edge) {
    archive(edge.node, edge.type);
}
void fields(auto& archive, CapturedNode& node) {
    archive(node.call, node.kind, node.symbol, node.grid, node.block, node.after);
}
void fields(auto& archive, RunStarted& run) {
    archive(run.process, run.executable, run.version, run.document, run.disabled, run.mode, run.files, run.captured);
}
void fields(auto& archive, Reason& reason) {
    archive(reason.method, reason.nodes, reason.message);
}
void fields(auto& archive, Updated& update) {
    archive(update.method, update.planned, update.reasons, update.nodesUpdated, update.time, update.graphChange,
            update.rebuildReason, update.graphTime);
}
void fields(auto& archive, Span& span) {
    archive(span.node, span.kind, span.start, span.end, span.iteration, span.trigger, span.waitStart, span.waitEnd);
}
void fields(auto& archive, TracedLaunch& launch) {
    archive(launch.spans);
}
void fields(auto& archive, TimedLaunches& launches) {
    archive(launches.totals);
}
void fields(auto& archive, ValueRange& range) {
    archive(range.lowest, range.highest);
}
void fields(auto& archive, ReferenceCheck& check) {
    archive(check.mismatches, check.worstIndex, check.worstError, check.actual, check.expected);
}
void fields(auto& archive, BufferContents& buffer) {
    archive(buffer.name, buffer.type, buffer.count, buffer.bytes, buffer.hash, buffer.range, buffer.mean,
            buffer.notFinite, buffer.buckets, buffer.reference);
}
void fields(auto& archive, Logged& entry) {
    archive(entry.source, entry.text);
}
void fields(auto& archive, RunEnded& run) {
    archive(run.droppedRecords);
}
void fields(auto& archive, Failed& failure) {
    archive(failure.kind, failure.message, failure.nodes);
}
void fields(auto& archive, Parameter& parameter) {
    archive(parameter.name, parameter.type, parameter.size, parameter.offset, parameter.members, parameter.uses,
            parameter.isRestrict);
}
void fields(auto& archive, Variable& variable) {
    archive(variable.name, variable.symbol, variable.size, variable.isConstant, variable.uses);
}
void fields(auto& archive, KernelFacts& kernel) {
    archive(kernel.name, kernel.symbol, kernel.line, kernel.parameters, kernel.waits, kernel.triggers,
            kernel.staticSharedMemory, kernel.maxThreads, kernel.requiredCluster, kernel.file, kernel.registers,
            kernel.usesGlobals, kernel.isPrecompiled, kernel.isMachineCode, kernel.isCall, kernel.dynamicSharedUses,
            kernel.requiredBlock, kernel.gridCountsClusters, kernel.variables);
}
void fields(auto& archive, Diagnostic& diagnostic) {
    archive(diagnostic.severity, diagnostic.line, diagnostic.message, diagnostic.file);
}
void fields(auto& archive, Compiled& compiled) {
    archive(compiled.facts.sourceHash, compiled.facts.kernels, compiled.facts.diagnostics, compiled.facts.instances,
            compiled.facts.requestedFiles, compiled.facts.variables);
}
void fields(auto& archive, Captured& captured) {
    archive(captured.document);
}
void fields(auto& archive, StepTaken& step) {
    archive(step.kind, step.label, step.executable, step.source);
}
void fields(auto& archive, AttachmentMade& made) {
    archive(made.id, made.node, made.version, made.buffers, made.bufferBytes, made.hasModule, made.hasEvent,
            made.hasHostPayload);
}
void fields(auto& archive, OwnerMade& made) {
    archive(made.id, made.kind, made.name, made.executable, made.parent);
}
void fields(auto& archive, Retained& hold) {
    archive(hold.owner, hold.attachment);
}
void fields(auto& archive, Dropped& hold) {
    archive(hold.owner, hold.attachment);
}
void fields(auto& archive, HoldsCopied& copied) {
    archive(copied.from, copied.to, copied.besides);
}
void fields(auto& archive, OwnerEnded& ended) {
    archive(ended.owner);
}
void fields(auto& archive, Released& released) {
    archive(released.attachment);
}
void fields(auto& archive, SourceDescribed& source) {
    archive(source.id, source.kind, source.name, source.settings, source.destroyed);
}
void fields(auto& archive, MemoryCounters& counters) {
    archive(counters.used, counters.reserved, counters.usedHigh, counters.reservedHigh);
}
void fields(auto& archive, MemorySampled& sample) {
    archive(sample.source, sample.counters);
}
void fields(auto& archive, Allocated& made) {
    archive(made.id, made.source, made.origin, made.buffer, made.size, made.address, made.executable, made.launch);
}
void fields(auto& archive, Freed& freed) {
    archive(freed.id, freed.by);
}
void fields(auto& archive, JournalEntry& journalEntry) {
    archive(journalEntry.time, journalEntry.what);
}
void fields(auto& archive, JournalBatch& journalBatch) {
    archive(journalBatch.journalEntries);
}
void fields(auto& archive, TensorDifference& difference) {
    archive(difference.buffer, difference.check);
}

void fields(auto& archive, ReplayChecked& replay) {
    archive(replay.verdict, replay.isEdited, replay.changed, replay.differences, replay.elsewhere, replay.poisoned);
}

void fields(auto& archive, DebugAnswer& answer) {
    archive(answer.isFound, answer.node, answer.buffer, answer.message);
}

void fields(auto& archive, NodeInspected& inspected) {
    archive(inspected.node, inspected.before, inspected.after);
}

void fields(auto& archive, TensorHashes& hashes) {
    archive(hashes.node, hashes.buffer, hashes.argument, hashes.byte, hashes.before, hashes.after);
}

void fields(auto& archive, LaunchHashed& launch) {
    archive(launch.tensors);
}

void fields(auto& archive, Observed& observed) {
    archive(observed.process, observed.records);
}

std::string encodeEvent(const Event& event) {
    return encodeVariant(event);
}

std::optional<Event> decodeEvent(std::string_view payload) {
    return decodeVariant<Event>(payload);
}

} // namespace heddle
