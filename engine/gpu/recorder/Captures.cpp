#include "engine/gpu/recorder/Captures.h"

#include "engine/gpu/recorder/Nvtx.h"
#include "engine/gpu/recorder/ParamsReader.h"
#include "engine/gpu/recorder/StreamWork.h"

#include <algorithm>

namespace heddle::recorder {

void Captures::returned(const DriverCall& call) {
    switch (call.id) {
    case CALL_ID(cuStreamBeginCapture):
    case CALL_ID(cuStreamBeginCapture_ptsz):
        return began(call, call.as<cuStreamBeginCapture_params>().hStream, CU_STREAM_CAPTURE_MODE_GLOBAL);
    case CALL_ID(cuStreamBeginCapture_v2):
    case CALL_ID(cuStreamBeginCapture_v2_ptsz): {
        const auto& params = call.as<cuStreamBeginCapture_v2_params>();
        return began(call, params.hStream, params.mode);
    }
    case CALL_ID(cuStreamBeginCaptureToGraph):
    case CALL_ID(cuStreamBeginCaptureToGraph_ptsz): {
        const auto& params = call.as<cuStreamBeginCaptureToGraph_params>();
        return began(call, params.hStream, params.mode, params.hGraph);
    }
    case CALL_ID(cuStreamEndCapture):
    case CALL_ID(cuStreamEndCapture_ptsz): {
        const auto& params = call.as<cuStreamEndCapture_params>();
        CUstream stream = call.resolve(params.hStream);
        if (call.succeeded()) {
            ended(call, stream, idOf(params.phGraph != nullptr ? *params.phGraph : nullptr));
        } else if (m_anyIsOpen && captureStatusOf(stream) == CU_STREAM_CAPTURE_STATUS_NONE) {
            ended(call, stream, {});
        }
        return;
    }
    case CALL_ID(cuStreamDestroy_v2):
        if (call.succeeded() && m_anyIsOpen) {
            ended(call, call.as<cuStreamDestroy_v2_params>().hStream, {});
        }
        return;
    default:
        return;
    }
}

void Captures::began(const DriverCall& call, CUstream stream, CUstreamCaptureMode mode, CUgraph into) {
    if (!call.succeeded()) {
        return;
    }
    stream = call.resolve(stream);
    raw::CaptureBegan record{.call = call.call,
                             .stream = numberOf(stream),
                             .mode = static_cast<raw::CaptureMode>(std::min(mode, CU_STREAM_CAPTURE_MODE_RELAXED)),
                             .device = currentDevice(),
                             .ranges = openRanges(m_spool)};
    const raw::GraphId graph = idOf(into);
    const std::scoped_lock lock(m_mutex);
    record.capture = {++m_last.value};
    m_open.push_back({record.capture, stream, call.data.context, call.call.thread, graph});
    m_anyIsOpen = true;
    m_spool.write(std::move(record));
}

void Captures::ended(const DriverCall& call, CUstream stream, raw::GraphId graph) {
    const std::scoped_lock lock(m_mutex);
    const auto open = std::ranges::find_if(m_open, [&](const Open& it) { return it.isOn(stream, call.call.thread); });
    if (open != m_open.end()) {
        const bool gaveGraph = call.succeeded() && call.id != CALL_ID(cuStreamDestroy_v2);
        m_spool.write(raw::CaptureEnded{call.call, open->id, gaveGraph && !graph ? open->into : graph});
        m_open.erase(open);
        m_anyIsOpen = !m_open.empty();
    }
}

void Captures::workLaunched(const DriverCall& call, Stacks& stacks) {
    const std::optional<StreamWork> work = call.succeeded() ? workOf(call) : std::nullopt;
    if (!work || captureStatusOf(call.resolve(work->stream)) != CU_STREAM_CAPTURE_STATUS_NONE) {
        return;
    }
    raw::UncapturedWork record{call.call, work->kind, {}, numberOf(call.resolve(work->stream)), currentDevice()};
    record.call.stack = stacks.whole();
    const RelaxedCapture relaxed;
    record.isRelaxed = relaxed.wasRelaxed();
    if (work->kind == Kind::Kernel) {
        raw::KernelParams kernel = ParamsReader(m_spool).readKernel(work->launch);
        const bool needsName = !kernel.symbol && call.data.symbolName != nullptr;
        record.symbol = needsName ? m_spool.text(call.data.symbolName) : kernel.symbol;
        record.grid = kernel.grid;
        record.block = kernel.block;
        record.arguments = std::move(kernel.arguments);
    }
    for (const std::uint64_t& address : work->addresses) {
        auto& arguments = record.arguments ? *record.arguments : record.arguments.emplace();
        arguments.emplace_back(reinterpret_cast<const char*>(&address), sizeof address);
    }
    m_spool.write(std::move(record));
}

std::vector<raw::CaptureId> Captures::takeInvalidated() {
    std::unique_lock lock(m_mutex);
    const std::vector<Open> open = m_open;
    lock.unlock();
    std::vector<raw::CaptureId> invalidated;
    for (const Open& capture : open) {
        if (!capture.isInvalidated && capture.isOn(capture.stream, threadId()) &&
            captureStatusOf(capture.stream) == CU_STREAM_CAPTURE_STATUS_INVALIDATED) {
            invalidated.push_back(capture.id);
        }
    }
    lock.lock();
    for (Open& capture : m_open) {
        capture.isInvalidated = capture.isInvalidated || std::ranges::count(invalidated, capture.id) > 0;
    }
    return invalidated;
}

void Captures::contextDestroyed(CUcontext context) {
    const std::scoped_lock lock(m_mutex);
    std::erase_if(m_open, [&](const Open& capture) { return capture.context == context; });
    m_anyIsOpen = !m_open.empty();
}

raw::CaptureId Captures::begunBy(std::uint32_t thread) {
    const std::scoped_lock lock(m_mutex);
    const auto open = std::ranges::find(m_open, thread, &Open::thread);
    return open != m_open.end() ? open->id : raw::CaptureId{};
}

} // namespace heddle::recorder
