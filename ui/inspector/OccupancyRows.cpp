#include "ui/inspector/Page.h"

#include "engine/predict/Occupancy.h"
#include "ui/inspector/WavesPicture.h"
#include "ui/model/Observed.h"
#include "ui/widgets/Text.h"

namespace heddle::ui {
namespace {

struct LaunchFit {
    Kernel kernel;
    KernelFacts facts;
    std::uint64_t multiprocessors = 0;
    /// Nothing for a GPU that Heddle has no figures for.
    std::optional<Occupancy> occupancy;
    Waves waves;
};

std::optional<DeviceInfo> knownDevice(const Session& session, const Runner* runner) {
    if (runner != nullptr && !session.document.isReadOnly() && runner->gpu().device()) {
        return runner->gpu().device();
    }
    if (session.trace.run() && session.trace.run()->device.capability > 0) {
        return session.trace.run()->device;
    }
    const ObservedGraph* observed = observedGraphOf(session);
    if (observed == nullptr || !observed->process) {
        return std::nullopt;
    }
    const auto& devices = (*session.trace.get())[observed->process].devices;
    const auto known = std::ranges::find_if(devices, &DeviceInfo::capability);
    return known != devices.end() ? *known : DeviceInfo{"unknown GPU"};
}

/// From the compiler, or from the recorder.
std::optional<KernelFacts> codeFactsOf(const Session& session, NodeIndex node, const Kernel& kernel) {
    if (const ObservedGraph* observed = observedGraphOf(session)) {
        const NodeDetails& details = observed->nodes[node];
        return details.staticSharedMemory ? std::optional(KernelFacts{.staticSharedMemory = *details.staticSharedMemory,
                                                                      .registers = details.registers})
                                          : std::nullopt;
    }
    const KernelFacts* facts =
        session.document.usableFacts() != nullptr ? session.document.usableFacts()->find(kernel.function) : nullptr;
    return facts != nullptr ? std::optional(*facts) : std::nullopt;
}

std::optional<LaunchFit> launchFit(const Session& session, const Runner* runner, NodeId id) {
    const auto* kernel = session.document.topology().find(id)->as<Kernel>();
    const auto facts = codeFactsOf(session, *session.document.topology().indexOf(id), *kernel);
    if (!facts) {
        return std::nullopt;
    }
    const DeviceInfo device = knownDevice(session, runner).value_or(DeviceInfo{"H100", 90, 132});
    const auto multiprocessors = static_cast<std::uint64_t>(std::max(device.multiprocessors, 0));
    const auto occupancy = occupancyOf(
        {kernel->block.volume(), facts->registers.value_or(0), facts->staticSharedMemory, kernel->sharedMemory},
        device.capability);
    return LaunchFit{*kernel, *facts, multiprocessors, occupancy,
                     wavesOf(kernel->grid.volume(), occupancy ? occupancy->blocks : 0, multiprocessors)};
}

Figures occupancyFigures(const LaunchFit& fit) {
    const auto& registers = fit.facts.registers;
    Figures figures{
        {Form::tr("Registers per thread"), registers ? QString::number(*registers) : Form::tr("unknown"),
         registers ? Form::tr("The more a thread has, the fewer threads a multiprocessor holds.")
                   : Form::tr("The driver picks them when it compiles PTX.")},
        {Form::tr("Shared memory per block"), qt(fit.facts.staticSharedMemory + fit.kernel.sharedMemory),
         Form::tr("%1 static and %2 dynamic.").arg(qt(fit.facts.staticSharedMemory), qt(fit.kernel.sharedMemory))}};
    if (!fit.occupancy) {
        figures.push_back({Form::tr("Theoretical"), Form::tr("unknown for this GPU")});
        return figures;
    }
    const Occupancy& occupancy = *fit.occupancy;
    const bool isBound = !registers || fit.kernel.cluster || fit.facts.requiredCluster;
    const QString share = isBound ? Form::tr("at most %1%") : Form::tr("%1% · %2 of %3 warps");
    const QString percent = share.arg(qRound(100 * occupancy.share()));
    figures.push_back({Form::tr("Theoretical"),
                       occupancy.blocks == 0 ? Form::tr("a block does not fit")
                       : isBound             ? percent
                                             : percent.arg(occupancy.warps).arg(occupancy.maxWarps),
                       isBound
                           ? Form::tr("Clusters, and registers that are not known, can only lower it.")
                           : Form::tr("The warps that a multiprocessor holds at once, as a share of its maximum.")});
    figures.push_back({Form::tr("Blocks per multiprocessor"), QString::number(occupancy.blocks),
                       Form::tr("How many of its blocks one multiprocessor holds at once.")});
    figures.push_back(
        {Form::tr("Limited by"), qt(spell(occupancy.limit)), Form::tr("What a multiprocessor runs out of first.")});
    if (fit.waves.count() > 0) {
        const double waves =
            static_cast<double>(fit.kernel.grid.volume()) / static_cast<double>(fit.waves.blocksPerWave);
        figures.push_back({Form::tr("Waves"), waves < 0.01 ? QString("< 0.01") : QString::number(waves, 'f', 2),
                           Form::tr("The grid, over the %1 blocks that %2 multiprocessors hold at once.")
                               .arg(fit.waves.blocksPerWave)
                               .arg(fit.multiprocessors)});
    }
    return figures;
}

} // namespace

void addOccupancy(Form& form, const Session& session, const Runner* runner, const ShownNode& id) {
    addFigures(
        form, "occupancy",
        [&session, runner] {
            const auto device = knownDevice(session, runner);
            return Form::tr("Occupancy · %1")
                .arg(device ? qt(device->name).remove("NVIDIA ") : Form::tr("predicted for an H100"));
        },
        [&session, runner, id] {
            const auto fit = launchFit(session, runner, *id);
            return fit ? occupancyFigures(*fit) : Figures();
        });
    auto* picture = new WavesPicture;
    form.addWidget(picture, [picture, &session, runner, id] {
        const auto fit = launchFit(session, runner, *id);
        picture->display(fit ? fit->waves : Waves{}, fit ? fit->multiprocessors : 0);
    });
}

} // namespace heddle::ui
