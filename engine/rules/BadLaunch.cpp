#include "engine/rules/Fixes.h"
#include "engine/rules/Rules.h"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

namespace heddle {
namespace {

constexpr Dim3 largestGrid{0x7fffffff, 65535, 65535};
constexpr Dim3 largestBlock{1024, 1024, 64};
constexpr std::uint64_t maxBlockThreads = 1024;
constexpr std::uint64_t maxClusterBlocks = 16;
constexpr Bytes maxSharedMemory{227 * 1024};

std::string dimensionsText(Dim3 size) {
    return fmt::format("{} × {} × {}", size.x, size.y, size.z);
}

Dim3 clampedTo(Dim3 size, Dim3 largest) {
    const auto clamp = [](std::uint64_t value, std::uint64_t maximum) {
        return std::clamp<std::uint64_t>(value, 1, maximum);
    };
    return {clamp(size.x, largest.x), clamp(size.y, largest.y), clamp(size.z, largest.z)};
}

Dim3 shrunkTo(Dim3 size, std::uint64_t volume) {
    size.x = std::min(size.x, volume);
    size.y = std::min(size.y, volume / size.x);
    size.z = std::min(size.z, volume / size.x / size.y);
    return size;
}

Fix resizeFix(const Node& node, std::string_view what, Dim3 Kernel::* member, Dim3 size) {
    return operationFix<Kernel>(fmt::format("Make the {} {}", what, dimensionsText(size)), node,
                                [=](Kernel& kernel) { kernel.*member = size; });
}

void checkFunction(const Subject& subject, NodeIndex index, const Kernel& kernel, const NodeErrors& errors) {
    if (kernel.function.text.empty()) {
        errors.add(fmt::format("{} has no function.", errors.name),
                   "Choose one in the inspector, from the source or from the library.");
    } else if (subject.facts() != nullptr && subject.facts()->compiled() && subject.factsOf(index) == nullptr) {
        const std::string& wanted = kernel.function.text;
        std::vector<std::string_view> candidates;
        for (const KernelFacts& other : subject.facts()->kernels) {
            if (const std::string& name = other.name.text;
                name.starts_with(wanted + '(') || name.starts_with(wanted + '<') || name.ends_with("::" + wanted)) {
                candidates.emplace_back(name);
            }
        }
        if (!candidates.empty()) {
            errors.add(
                fmt::format("{} launches {}, which is not a kernel's full name.", errors.name, kernel.function.text),
                fmt::format("It may mean {}.", fmt::join(candidates, " or ")));
            return;
        }
        errors.add(fmt::format("{} launches {}, which is not in the source{}.", errors.name, kernel.function.text,
                               subject.document().build.files.empty() ? "" : " or a linked file"),
                   "A kernel node needs a __global__ function of that name, with its namespace and any template "
                   "arguments, as in scale<float>. Write one, or choose another.");
    }
}

void checkGridAndBlock(const Kernel& kernel, const KernelFacts* facts, const NodeErrors& errors) {
    if (const Dim3 legal = clampedTo(kernel.grid, largestGrid); legal != kernel.grid) {
        errors.add(fmt::format("{} has a grid of {}.", errors.name, dimensionsText(kernel.grid)),
                   "A grid has 1 to 2,147,483,647 blocks along x, and 1 to 65,535 along y and z.",
                   resizeFix(errors.node, "grid", &Kernel::grid, legal));
    }
    if (const auto required = facts != nullptr ? facts->requiredBlock : std::nullopt;
        required && *required != kernel.block) {
        errors.add(
            fmt::format("{} has a block of {} threads.", errors.name, dimensionsText(kernel.block)),
            fmt::format("The __block_size__ of {} fixes it at {}.", kernel.function.text, dimensionsText(*required)),
            resizeFix(errors.node, "block", &Kernel::block, *required));
        return;
    }
    const std::uint64_t bound = std::clamp<std::uint64_t>(
        facts != nullptr ? facts->maxThreads.value_or(maxBlockThreads) : maxBlockThreads, 1, maxBlockThreads);
    if (const Dim3 legal = shrunkTo(clampedTo(kernel.block, largestBlock), bound); legal != kernel.block) {
        errors.add(
            fmt::format("{} has a block of {} threads.", errors.name, dimensionsText(kernel.block)),
            bound < maxBlockThreads && kernel.block.volume() > bound
                ? fmt::format("The __launch_bounds__ of {} allow {} threads at most.", kernel.function.text, bound)
                : "A block has 1 to 1,024 threads in all, and at most 64 along z.",
            resizeFix(errors.node, "block", &Kernel::block, legal));
    }
}

void checkCluster(const Kernel& kernel, const KernelFacts* facts, std::uint64_t maxBlocks, const NodeErrors& errors) {
    const std::optional<Dim3> required = facts != nullptr ? facts->requiredCluster : std::nullopt;
    const std::optional<Dim3> cluster = kernel.cluster ? kernel.cluster : required;
    if (!cluster) {
        return;
    }
    const auto clusterFix = [&](Dim3 size) {
        return operationFix<Kernel>(fmt::format("Make the cluster {}", dimensionsText(size)), errors.node,
                                    [=](Kernel& edited) { edited.cluster = size; });
    };
    const std::string message = fmt::format("{} has a cluster of {} blocks.", errors.name, dimensionsText(*cluster));
    const Dim3 legal = shrunkTo(clampedTo(*cluster, largestBlock), maxBlocks);
    if (required && *cluster != *required) {
        errors.add(
            message,
            fmt::format("The __cluster_dims__ of {} fix it at {}.", kernel.function.text, dimensionsText(*required)),
            clusterFix(*required));
    } else if (legal != *cluster) {
        errors.add(message, "A cluster has 1 to 16 blocks in all, and only up to 8 are portable.",
                   required ? std::nullopt : std::optional(clusterFix(legal)));
    } else if ((facts == nullptr || !facts->gridCountsClusters) &&
               (kernel.grid.x % legal.x != 0 || kernel.grid.y % legal.y != 0 || kernel.grid.z % legal.z != 0)) {
        const auto roundUp = [](std::uint64_t value, std::uint64_t step, std::uint64_t maximum) {
            return std::min((std::min(value, maximum) + step - 1) / step, maximum / step) * step;
        };
        errors.add(
            fmt::format("The cluster of {}, {}, does not divide its grid, {}.", errors.name, dimensionsText(legal),
                        dimensionsText(kernel.grid)),
            "A grid is made of whole clusters along each axis.",
            resizeFix(errors.node, "grid", &Kernel::grid,
                      {roundUp(kernel.grid.x, legal.x, largestGrid.x), roundUp(kernel.grid.y, legal.y, largestGrid.y),
                       roundUp(kernel.grid.z, legal.z, largestGrid.z)}));
    }
}

void checkHasSharedMemory(const Kernel& kernel, const KernelFacts& facts, const NodeErrors& errors) {
    if (facts.dynamicSharedUses != 0 && kernel.sharedMemory == Bytes{}) {
        const Bytes guess = Bytes{sizeof(float)} * kernel.block.volume();
        errors.add(fmt::format("{} has no dynamic shared memory, though {} uses an extern __shared__ array.",
                               errors.name, kernel.function.text),
                   "The array is as large as the launch makes it, so the kernel would fault or overwrite its other "
                   "shared memory.",
                   operationFix<Kernel>(fmt::format("Ask for 4 bytes a thread, {}", formatBytes(guess)), errors.node,
                                        [=](Kernel& edited) { edited.sharedMemory = guess; }),
                   (facts.dynamicSharedUses & IsAlwaysUsed) != 0 ? Severity::Error : Severity::Warning);
    }
}

void checkCall(const Subject& subject, NodeIndex index, const Call& call, const NodeErrors& errors) {
    if (call.function.text.empty()) {
        errors.add(fmt::format("{} has no function.", errors.name),
                   "Choose one in the inspector, from the host code or from those that are ready.");
    } else if (subject.facts() != nullptr && subject.facts()->compiled() && subject.factsOf(index) == nullptr) {
        errors.add(fmt::format("{} calls {}, which is not in the host code.", errors.name, call.function.text),
                   "A call node needs a function void f(cudaStream_t, ...) that is not static, is in no namespace, and "
                   "takes only pointers and numbers.");
    }
}

void checkSharedMemory(const Kernel& kernel, Bytes fixed, const NodeErrors& errors) {
    if (kernel.sharedMemory + fixed <= maxSharedMemory) {
        return;
    }
    const Bytes room{maxSharedMemory.value - std::min(fixed, maxSharedMemory).value};
    errors.add(fmt::format("{} asks for {} bytes of shared memory{}.", errors.name, kernel.sharedMemory.value,
                           fixed == Bytes{} ? "" : fmt::format(", beside {} of its own", fixed.value)),
               "No GPU gives a block more than 227 KiB (232,448 bytes), static and dynamic together.",
               operationFix<Kernel>(fmt::format("Ask for {}", formatBytes(room)), errors.node,
                                    [=](Kernel& edited) { edited.sharedMemory = room; }));
}

/// The true limit depends on the GPU and on the kernel's registers, so this is a warning.
void checkCooperative(const Kernel& kernel, Bytes fixed, const NodeErrors& errors) {
    constexpr std::uint64_t multiprocessors = 132;
    const std::uint64_t warps = std::clamp<std::uint64_t>(saturatingSum(kernel.block.volume(), 31) / 32, 1, 32);
    const std::uint64_t byMemory = 228 * 1024 / (kernel.sharedMemory + fixed + Bytes{1024}).value;
    const std::uint64_t resident = multiprocessors * std::clamp<std::uint64_t>(std::min(64 / warps, byMemory), 1, 32);
    if (kernel.cooperative && kernel.grid.volume() > resident) {
        errors.add(fmt::format("{} is cooperative and has {} blocks.", errors.name, kernel.grid.volume()),
                   fmt::format("The driver refuses a cooperative launch unless every block is resident at once. An "
                               "H100 holds at most {} blocks of this size.",
                               resident),
                   operationFix<Kernel>("Turn cooperative launch off", errors.node,
                                        [](Kernel& edited) { edited.cooperative = false; }),
                   Severity::Warning);
    }
}

} // namespace

void checkLaunches(const Subject& subject, FindingSink& report) {
    for (const NodeIndex index : subject.topology().order()) {
        const Node& node = subject.node(index);
        const NodeErrors errors(subject, index, Rule::BadLaunch, report);
        const auto* kernel = node.as<Kernel>();
        if (kernel != nullptr && !subject.isDesigned()) {
            // A program may opt in to larger clusters, and the other limits depend on its GPU.
            checkGridAndBlock(*kernel, nullptr, errors);
            checkCluster(*kernel, nullptr, std::numeric_limits<std::uint64_t>::max(), errors);
        } else if (kernel != nullptr) {
            const KernelFacts* facts = subject.factsOf(index);
            const Bytes fixed = facts != nullptr ? facts->staticSharedMemory : Bytes{};
            checkFunction(subject, index, *kernel, errors);
            checkGridAndBlock(*kernel, facts, errors);
            checkCluster(*kernel, facts, maxClusterBlocks, errors);
            checkSharedMemory(*kernel, fixed, errors);
            checkCooperative(*kernel, fixed, errors);
            if (facts != nullptr) {
                checkHasSharedMemory(*kernel, *facts, errors);
            }
        } else if (const auto* call = node.as<Call>()) {
            checkCall(subject, index, *call, errors);
        } else if (node.kind() == Kind::Other && subject.isDesigned()) {
            errors.add(fmt::format("{} is of a kind that Heddle cannot run.", errors.name),
                       "Heddle shows such nodes, but does not know their parameters.", removeNodeFix(node));
        }
    }
}

} // namespace heddle
