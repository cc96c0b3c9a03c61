#include "engine/predict/MemoryPeak.h"
#include "tests/engine/analysis/MadeUp.h"
#include "tests/support/Suite.h"

#include <fmt/format.h>

#include <random>

using namespace heddle;
using namespace heddle::test;

namespace {

/// Node "a3" allocates, and "f3" frees, a buffer of sizes[3] bytes.
std::uint64_t peakOf(const std::string& nodes, const std::string& edges, const std::vector<std::uint64_t>& sizes) {
    Document document = sketch(nodes, edges);
    for (std::size_t index = 0; index < sizes.size(); ++index) {
        document.buffers.push_back(
            {BufferName(std::to_string(index)), ElementType::U8, sizes[index], MemoryKind::Graph});
    }
    for (auto& node : document.graphs.front().nodes) {
        if (node->kind() == Kind::Alloc || node->kind() == Kind::Free) {
            const BufferName name(node->name.text.substr(1));
            *bufferNames(node.edit().operation).front() = name;
        }
    }
    return graphMemoryPeak(document, Topology(document.graphs.front())).value;
}

struct RandomGraph {
    std::vector<std::uint64_t> sizes;
    /// For each node: its buffer, whether it frees it, and its dependencies as a bit set.
    struct Step {
        std::size_t buffer = 0;
        bool frees = false;
        unsigned needs = 0;

        std::string name() const { return fmt::format("{}{}", frees ? 'f' : 'a', buffer); }
    };
    std::vector<Step> steps;
};

RandomGraph randomGraph(std::mt19937& random) {
    RandomGraph graph;
    std::vector<std::size_t> open;
    for (std::size_t node = 0; node < 12; ++node) {
        RandomGraph::Step step{.buffer = graph.sizes.size()};
        step.needs = random() & ((1U << node) - 1);
        step.needs &= random();
        if (!open.empty() && random() % 2 == 0) {
            std::ranges::shuffle(open, random);
            step = {graph.steps[open.back()].buffer, true, step.needs | 1U << open.back()};
            open.pop_back();
        } else {
            open.push_back(node);
            graph.sizes.push_back(1 + random() % 100);
        }
        graph.steps.push_back(step);
    }
    return graph;
}

/// Tries every set of nodes that could have run at some moment.
std::uint64_t peakByBruteForce(const RandomGraph& graph) {
    std::uint64_t peak = 0;
    for (unsigned done = 0; done < 1U << graph.steps.size(); ++done) {
        std::uint64_t live = 0;
        bool possible = true;
        for (std::size_t node = 0; node < graph.steps.size(); ++node) {
            if (const auto& step = graph.steps[node]; (done >> node & 1U) != 0) {
                possible = possible && (step.needs & ~done) == 0;
                live += step.frees ? -graph.sizes[step.buffer] : graph.sizes[step.buffer];
            }
        }
        peak = possible ? std::max(peak, live) : peak;
    }
    return peak;
}

} // namespace

class MemoryPeakTest : public QObject {
    Q_OBJECT

private slots:
    void parallelTemporariesAddUpAndChainedOnesDoNot() {
        const std::string nodes = "a0:alloc f0:free a1:alloc f1:free a2:alloc f2:free k";
        QCOMPARE(peakOf(nodes, "a0>f0 a1>f1 a2>f2", {10, 20, 30}), 60U);
        QCOMPARE(peakOf(nodes, "a0>f0 a1>f1 a2>f2 f0>k k>a1 f1>a2", {10, 20, 30}), 30U);
        QCOMPARE(peakOf("k", "", {10}), 0U);
    }

    void orderReachesIntoAndOutOfChildren() {
        QCOMPARE(peakOf("a0:alloc f0:free c:child c/a1:alloc c/f1:free a2:alloc", "a0>f0 f0>c a1>f1 c>a2", {5, 9, 7}),
                 9U);
    }

    void absurdSizesDoNotWrapAround() {
        constexpr std::uint64_t half = std::uint64_t{1} << 63U;
        QCOMPARE(peakOf("a0:alloc a1:alloc", "", {half, half}), std::numeric_limits<std::uint64_t>::max());
    }

    void agreesWithEveryPossibleSchedule() {
        std::mt19937 random(7);
        for (int round = 0; round < 300; ++round) {
            const RandomGraph graph = randomGraph(random);
            std::string nodes;
            std::string edges;
            for (const auto& step : graph.steps) {
                nodes += fmt::format(" {}:{}", step.name(), step.frees ? "free" : "alloc");
                for (std::size_t from = 0; from < graph.steps.size(); ++from) {
                    edges += (step.needs >> from & 1U) != 0
                                 ? fmt::format(" {}>{}", graph.steps[from].name(), step.name())
                                 : "";
                }
            }
            QCOMPARE(peakOf(nodes, edges, graph.sizes), peakByBruteForce(graph));
        }
    }

    void aChainOfTenThousandNodesNeedsItsLargestAllocation() {
        std::mt19937 random(11);
        std::string nodes;
        std::string edges;
        std::vector<std::uint64_t> sizes;
        for (int index = 0; index < 5000; ++index) {
            nodes += fmt::format(" a{0}:alloc f{0}:free", index);
            edges += fmt::format(" a{0}>f{0}", index) + (index == 0 ? "" : fmt::format(" f{}>a{}", index - 1, index));
            sizes.push_back(1 + random() % 1'000'000);
        }
        QCOMPARE(peakOf(nodes, edges, sizes), std::ranges::max(sizes));
    }
};

HEDDLE_TEST(MemoryPeakTest)
#include "MemoryPeakTest.moc"
