#include "engine/gpu/execute/Launcher.h"

#include "engine/gpu/execute/Shortage.h"
#include "engine/gpu/replay/SavedMemory.h"
#include "engine/predict/TimedCopies.h"

namespace heddle::cuda {

OwnerId Launcher::begin(const LiveExecutable& executable, std::uint32_t launches, Nanoseconds time) {
    const std::uint32_t first = std::exchange(m_launches, m_launches + launches) + 1;
    Journal& journal = m_resources.journal();
    journal.note(time, StepTaken{StepKind::Launch, labelOfLaunches(first, launches), executable.id()});
    return journal.ownerMade(
        {{}, OwnerKind::Launch, nameOfLaunches(first, launches), executable.id(), executable.owner()}, time);
}

void Launcher::noteEscaped(const LiveExecutable& executable) {
    const Revision& revision = executable.revision();
    for (const BufferName& name : escapingBuffers(revision.topology)) {
        m_resources.memory().noteEscaped(*revision.document.find(name), executable.bindings().allocations.at(name),
                                         executable.id(), m_launches);
    }
    m_resources.memory().sample();
}

void Launcher::runBatch(LiveExecutable& executable, std::uint32_t launches, const std::function<void()>& batch) {
    if (!executable.revision().topology.graph().flags.autoFree) {
        m_resources.memory().freeEscaped(executable.id());
    }
    const OwnerId owner = begin(executable, launches, m_resources.journal().now());
    try {
        withGraphMemory(m_resources.memory(), executable.revision(), batch);
    } catch (...) {
        m_resources.journal().note(OwnerEnded{owner});
        throw;
    }
    noteEscaped(executable);
    m_resources.journal().note(OwnerEnded{owner});
}

/// Behind a held launch only new buffers are filled, and on another stream, since the GPU's own is waiting.
void Launcher::resetBuffers(const Revision& revision) {
    if (revision.document.snapshot && !isHolding()) {
        m_resources.saved().restore();
    }
    for (const Buffer* buffer : storedBuffers(revision)) {
        const auto storage = m_resources.storage(revision.document, *buffer);
        if (!isHolding() || !storage->hasBeenReset()) {
            storage->reset(revision.document, *buffer, isHolding() ? m_sideStream.get() : m_resources.gpu().stream());
        }
    }
}

void Launcher::uploadTraced(const LiveExecutable& executable) {
    const Gpu& gpu = m_resources.gpu();
    gpu.setTracing(true);
    CU(cuGraphUpload, executable.handle(), gpu.stream());
    gpu.synchronize();
}

void Launcher::closeGate() {
    const Gpu& gpu = m_resources.gpu();
    gpu.setTracing(false);
    if (!m_flag) {
        m_sideStream = makeStream();
        m_passedGate = makeEvent(CU_EVENT_DEFAULT);
        m_flag.emplace(Bytes{sizeof(std::uint32_t)}, MemoryKind::Pinned);
    }
    m_gate.emplace(gpu, reinterpret_cast<std::uint32_t*>(m_flag->host()), m_resources.journal().clock());
    m_resources.attachments().setParking(true);
    CU(cuEventRecord, m_passedGate.get(), gpu.stream());
}

void Launcher::submit(LiveExecutable& executable) {
    try {
        withGraphMemory(m_resources.memory(), executable.revision(), [&] { executable.launch(); });
    } catch (const DriverError& error) {
        const std::vector<Allocated> escaped = m_resources.memory().escapedFrom(executable.id());
        if (error.result != CUDA_ERROR_INVALID_VALUE || escaped.empty()) {
            throw;
        }
        throw Error(fmt::format("The driver refused the launch (invalid value), since {} from launch {} is still "
                                "allocated. Free it first, or instantiate with auto-free.",
                                escaped.back().buffer.text, escaped.back().launch));
    }
}

void Launcher::launch(LiveExecutable& executable, Manner manner) {
    const Gpu& gpu = m_resources.gpu();
    resetBuffers(executable.revision());
    if (manner.hold && !isHolding()) {
        closeGate();
    }
    const Nanoseconds time = m_resources.journal().now();
    // Tracing stops again, since CUPTI may wait for a held launch when a graph that it traces changes.
    gpu.setTracing(manner.traced);
    try {
        submit(executable);
        gpu.setTracing(false);
    } catch (const Error&) {
        gpu.setTracing(false);
        if (isHolding() && m_inFlight.empty()) {
            finishHeld();
        }
        throw;
    }
    const OwnerId owner = begin(executable, 1, time);
    noteEscaped(executable);
    if (isHolding()) {
        m_inFlight.push_back({owner, executable.id(), m_launches, makeEvent(CU_EVENT_DEFAULT)});
        CU(cuEventRecord, m_inFlight.back().end.get(), gpu.stream());
    } else {
        gpu.synchronize();
        m_resources.journal().note(OwnerEnded{owner});
    }
}

void Launcher::letGo() {
    if (!isHolding()) {
        throw Error("No launch is being held.");
    }
    m_resources.journal().step(StepKind::LetGo, "let go");
    finishHeld();
}

/// The driver may release an attachment before this thread hears that its launch has ended, so the GPU times the end.
void Launcher::finishHeld() {
    m_gate->open();
    const Nanoseconds opened = m_gate->openedAt().value();
    m_gate.reset();
    m_resources.attachments().setParking(false);
    m_resources.gpu().synchronize();
    for (const InFlight& launch : std::exchange(m_inFlight, {})) {
        const Nanoseconds end = opened + timeBetween(m_passedGate.get(), launch.end.get());
        m_resources.journal().note(
            end, StepTaken{StepKind::LaunchEnd, labelOfLaunches(launch.number, 1) + " ends", launch.executable});
        m_resources.journal().note(end, OwnerEnded{launch.owner});
    }
}

void Launcher::requireIdle(std::string_view what) const {
    if (isHolding()) {
        throw Error(fmt::format("{} would wait for the launch that is held. Press “Let go” first.", what));
    }
}

void Launcher::watch() {
    if (!isHolding()) {
        return;
    }
    m_gate->noteProgress();
    if (const auto opened = m_gate->openedAt()) {
        m_resources.journal().note(
            *opened,
            StepTaken{StepKind::Refused, m_gate->heldTooLong()
                                             ? "The launch had been held for ten minutes, so Heddle resumed it."
                                             : "The driver was waiting for the held launch, so Heddle resumed it."});
        finishHeld();
    }
}

} // namespace heddle::cuda
