#include "engine/gpu/measure/Measure.h"

#include "engine/gpu/measure/BareExecutable.h"
#include "engine/gpu/measure/SpanMatcher.h"
#include "engine/gpu/replay/Replay.h"
#include "engine/predict/TimedCopies.h"

#include <algorithm>
#include <set>

namespace heddle::cuda {
namespace {

class Measurement {
public:
    Measurement(Resources& resources, Workload& workload, const MeasureOptions& options, const Outlet& outlet)
        : m_resources(resources),
          m_gpu(resources.gpu()),
          m_workload(workload),
          m_revision(workload.revision()),
          m_options(options),
          m_outlet(outlet),
          m_escaping(escapingBuffers(m_revision.topology)) {}

    void run() {
        m_gpu.setTracing(mustTraceFirstLaunch(m_revision.topology, m_gpu.tracer() != nullptr));
        runBatch(1, [&] { launchForResults(m_options.wholeBuffers); });
        const std::uint32_t launches = m_options.launches;
        const bool isBare = m_options.timing == TimingMethod::BareExecutables;
        const bool isOwn = m_options.timing == TimingMethod::OwnExecutable || (!isBare && !timeApart());
        runBatch((isOwn ? launches : 0) + (m_gpu.tracer() != nullptr ? launches : 0), [&] {
            if (launches == 0) {
                return;
            }
            stopTracing();
            if (isBare) {
                timeBare(launches, isTimedOnCopies(m_revision.topology) ? std::clamp(launches / 3, 1U, 32U) : 1);
            } else if (isOwn) {
                timeLaunches(launches, [&] { m_workload.launch(); });
            }
            if (Tracer* tracer = m_gpu.tracer()) {
                tracer->setEnabled(true);
                traceLaunches(*tracer, launches);
                m_dropped += tracer->takeDropped();
            }
        });
        m_outlet.takeKernelOutput();
        m_outlet.emitEvent(RunEnded{m_dropped});
    }

private:
    void runBatch(std::uint32_t launches, const std::function<void()>& batch) {
        if (m_options.around && launches > 0) {
            m_options.around(launches, batch);
            m_hasEscaped = false;
        } else {
            batch();
            freeEscaped();
            m_gpu.synchronize();
        }
    }

    /// Unless CUPTI is flushed while it traces, just before it is disabled, it goes on adding 0.3 µs to each kernel.
    void stopTracing() const {
        if (Tracer* tracer = m_gpu.tracer()) {
            tracer->setEnabled(true);
            tracer->take();
            tracer->setEnabled(false);
        }
    }

    bool timeApart() try {
        if (m_options.launches > 0) {
            m_outlet.emitEvent(m_options.helpers->time(m_options.launches));
        }
        return true;
    } catch (const Error& error) {
        m_outlet.emitEvent(Logged{LogSource::Heddle,
                                  fmt::format("The launch time may be too high, since it had to be taken beside CUPTI: "
                                              "a second process could not run the graph. {}",
                                              error.what())});
        return false;
    }

    void traceTheRestApart() try {
        for (const TracedLaunch& launch : std::exchange(m_tracingHelpers, nullptr)->trace(m_leftToTrace)) {
            m_outlet.emitEvent(launch);
            --m_leftToTrace;
        }
    } catch (const Error& error) {
        m_outlet.emitEvent(
            Logged{LogSource::Heddle, fmt::format("A fresh process could not trace the graph. {}", error.what())});
    }

    /// A second launch fails while the first one's allocations are live, unless auto-free is on.
    void prepareLaunch() {
        if (!m_revision.topology.graph().flags.autoFree) {
            freeEscaped();
        }
        m_hasEscaped = true;
    }

    void rewind() const {
        if (m_options.replay != nullptr) {
            m_options.replay->memory().rewind();
        }
    }

    void freeEscaped() {
        if (std::exchange(m_hasEscaped, false)) {
            for (const BufferName& name : m_escaping) {
                CU(cuMemFreeAsync, m_workload.bindings().allocations.at(name), m_gpu.stream());
            }
        }
    }

    void launchForResults(const std::vector<BufferName>& whole) {
        std::map<BufferName, std::shared_ptr<Storage>> held;
        for (const Buffer* buffer : storedBuffers(m_revision)) {
            (held[buffer->name] = m_resources.storage(m_revision.document, *buffer))
                ->reset(m_revision.document, *buffer, m_gpu.stream());
        }
        if (m_options.replay != nullptr) {
            m_options.replay->start();
        }
        prepareLaunch();
        m_workload.launch();
        m_gpu.synchronize();
        reportOutput();
        if (m_options.replay != nullptr) {
            m_options.replay->finish(m_revision.document, whole, m_outlet);
        }
        for (const Buffer& buffer : m_revision.document.buffers) {
            if (held.contains(buffer.name) || m_escaping.contains(buffer.name)) {
                const CUdeviceptr address = held.contains(buffer.name)
                                                ? held[buffer.name]->address()
                                                : m_workload.bindings().allocations.at(buffer.name);
                m_outlet.emitEvent(readBuffer(m_gpu, m_revision.document, buffer, address,
                                              std::ranges::count(whole, buffer.name) > 0));
            }
        }
    }

    void reportOutput() const {
        if (std::string printed = m_outlet.takeKernelOutput(); !printed.empty()) {
            m_outlet.emitEvent(Logged{LogSource::Kernel, std::move(printed)});
        }
        for (const NodeIndex index : m_revision.topology.order()) {
            HostFunction* host = m_workload.attachmentOf(index).host.get();
            const auto call = host != nullptr ? host->takeCall() : std::nullopt;
            if (const auto printed = call ? host->printedBy(*call) : std::nullopt) {
                m_outlet.emitEvent(
                    Logged{LogSource::HostNode, m_revision.topology.node(index).name.text + ": " + *printed});
            }
        }
    }

    void timeBare(std::uint32_t launches, std::uint32_t count) {
        // They are kept, so that each lies elsewhere.
        std::vector<std::unique_ptr<BareExecutable>> copies;
        for (std::uint32_t copy = 0; copy < count; ++copy) {
            copies.push_back(std::make_unique<BareExecutable>(m_resources, m_revision, m_options.disabled));
            // This launch uploads it. After cuGraphUpload, or a first launch on an idle GPU, a branching graph can stay
            // slower.
            rewind();
            m_resources.stopwatch().pause();
            copies.back()->launch();
            timeLaunches((launches + copy) / count, [&] { copies.back()->launch(); });
        }
    }

    void timeLaunches(std::uint32_t launches, const std::function<void()>& launch) {
        Stopwatch& stopwatch = m_resources.stopwatch();
        const auto prepare = [&] {
            prepareLaunch();
            rewind();
            if (m_options.mode == LaunchMode::Graph) {
                stopwatch.pause();
            }
        };
        m_outlet.emitEvent(TimedLaunches{stopwatch.time(launches, prepare, launch)});
    }

    /// Null if no kernel that Heddle compiled waits or triggers.
    const Module* stampingModule() const {
        for (NodeIndex index = 0; m_gpu.info().overlapsProgrammaticEdges() && index < m_revision.topology.size();
             ++index) {
            const KernelFacts* facts = m_revision.factsOf(m_revision.topology.node(index));
            if (facts != nullptr && !facts->isPrecompiled && (facts->waits || facts->triggers)) {
                return m_workload.attachmentOf(index).module.get();
            }
        }
        return nullptr;
    }

    void logUnmatched(std::span<const Activity> activities) {
        constexpr int maxLogged = 8;
        const auto nodes = m_workload.nodesOf(activities);
        if (m_unmatchedLogged == 0 && m_revision.topology.contains(Kind::Conditional)) {
            m_outlet.emitEvent(Logged{LogSource::Heddle,
                                      "Inside a conditional, CUPTI can give a kernel the name of one from an "
                                      "executable graph that has been destroyed. Such a span is tied to no node."});
        }
        for (std::size_t at = 0; at < nodes.size() && m_unmatchedLogged < maxLogged; ++at) {
            if (const Activity& record = activities[at]; !nodes[at]) {
                ++m_unmatchedLogged;
                m_outlet.emitEvent(Logged{LogSource::Heddle,
                                          fmt::format("Record {} of {} fits no node: {} \"{}\", {} blocks, {}, {}.",
                                                      at + 1, nodes.size(), spell(record.kind), record.symbol,
                                                      record.grid.volume(), formatTime(record.end - record.start),
                                                      record.graphIndex ? fmt::format("index {}", *record.graphIndex)
                                                                        : "outside any graph")});
            }
        }
    }

    void traceLaunches(Tracer& tracer, std::uint32_t launches) {
        std::optional<StampTable> table;
        if (const Module* module = stampingModule()) {
            table.emplace(m_gpu, m_resources.stampCollector(), *module, m_revision.topology.size());
        }
        tracer.take();
        tracer.takeDropped();
        for (std::uint32_t launch = 0; launch < launches && m_leftToTrace > 0; ++launch) {
            prepareLaunch();
            if (m_options.replay != nullptr) {
                // Its copies are no part of the launch.
                rewind();
                m_gpu.synchronize();
                tracer.take();
            }
            m_workload.launch();
            if (table) {
                table->collect();
            }
            m_gpu.synchronize();
            std::vector<Activity> activities = tracer.take();
            const auto stamps = table ? table->read(activities) : std::unordered_map<std::uint64_t, KernelStamps>();
            const TracedLaunch traced = matchSpans(m_workload, activities, stamps);
            if (m_tracingHelpers != nullptr && hasUntiedSpan(traced)) {
                traceTheRestApart();
            }
            if (m_leftToTrace == 0) {
                return;
            }
            if (hasUntiedSpan(traced)) {
                logUnmatched(activities);
            }
            m_outlet.emitEvent(traced);
            --m_leftToTrace;
        }
    }

    Resources& m_resources;
    const Gpu& m_gpu;
    Workload& m_workload;
    const Revision& m_revision;
    const MeasureOptions& m_options;
    const Outlet& m_outlet;
    std::set<BufferName> m_escaping;
    bool m_hasEscaped = false;
    /// Null once they have been asked to trace.
    Helpers* m_tracingHelpers = m_options.helpers;
    std::uint32_t m_leftToTrace = m_options.launches;
    std::uint64_t m_dropped = 0;
    int m_unmatchedLogged = 0;
};

} // namespace

void measure(Resources& resources, Workload& workload, const MeasureOptions& options, const Outlet& outlet) {
    Measurement(resources, workload, options, outlet).run();
}

} // namespace heddle::cuda
