// Saves the buffers of a new graph to fresh/, and to set/ those of one that setters have brought to the same values.
#include "graph.cuh"

#include <cstdio>
#include <filesystem>
#include <fstream>
#include <numeric>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <vector>

using namespace project_graph;

static_assert(std::is_same_v<decltype(Buffers::input), const float*>);
static_assert(std::is_same_v<decltype(Buffers::x), float*>);
static_assert(std::is_const_v<decltype(Constants::HALVES)>);

namespace {

constexpr std::size_t count = 1024;

void require(bool holds, const char* what) {
    if (!holds) {
        throw std::runtime_error(what);
    }
}

void fillWithRamp(float* address, std::size_t size) {
    std::vector<float> ramp(size);
    std::iota(ramp.begin(), ramp.end(), 0.0f);
    require(cudaMemcpy(address, ramp.data(), 4 * size, cudaMemcpyDefault) == cudaSuccess, "filling failed");
}

template <class Element>
Element* zeros() {
    Element* address = nullptr;
    require(cudaMalloc(&address, 4 * count) == cudaSuccess && cudaMemset(address, 0, 4 * count) == cudaSuccess,
            "allocating failed");
    return address;
}

Buffers allocate(bool fills) {
    float* input = zeros<float>();
    if (fills) {
        fillWithRamp(input, count);
    }
    return {input, zeros<float>(), zeros<float>(), zeros<float>(), zeros<int>(), zeros<int>()};
}

void launchAndSave(Graph& graph, const Buffers& buffers, const std::filesystem::path& folder) {
    graph.launch(nullptr);
    const auto save = [&](const std::string& name, const void* address, std::size_t size) {
        std::string bytes(4 * size, '\0');
        require(cudaMemcpy(bytes.data(), address, bytes.size(), cudaMemcpyDefault) == cudaSuccess, "the launch failed");
        std::ofstream(folder / (name + ".bin"), std::ios::binary) << bytes;
    };
    std::filesystem::create_directories(folder);
    save("input", buffers.input, count);
    save("x", buffers.x, count);
    save("y", buffers.y, count);
    save("z", buffers.z, count);
    save("marks", buffers.marks, count);
    save("turns", buffers.turns, 1);
    save("bias", variables().bias, 4);
}

void saveAfterSetters() {
    Constants other;
    other.N = 512;
    other.OFFSET = -1;
    other.MARK = 1;
    Graph graph(allocate(false), other);
    graph.launch(nullptr);

    const Buffers wanted = allocate(true);
    const Constants defaults;
    require(!graph.setN(defaults.N), "a node update resized a memset");
    require(!graph.setTurns(wanted.turns), "a node update passed a condition");
    other = graph.constants();
    other.GAIN = 9;
    std::printf("update in place: %d\n", graph.update(graph.buffers(), other));

    const cudaGraphExec_t executable = graph.handle();
    require(graph.setGAIN(defaults.GAIN), "a kernel had no node update");
    require(graph.setMARK(defaults.MARK) && graph.setMarks(wanted.marks), "a memset had no node update");
    require(graph.setInput(wanted.input) && graph.setX(wanted.x), "a memcpy had no node update");
    require(graph.handle() == executable, "node updates replaced the executable graph");
    std::printf("node update of a call: %d\n", graph.setY(wanted.y));
    std::printf("node updates of a call and in a body: %d\n", graph.setZ(wanted.z));
    std::printf("node updates in a body: %d\n", graph.setOFFSET(defaults.OFFSET));

    unsigned isEnabled = 0;
    require(cudaGraphNodeGetEnabled(graph.handle(), graph.nodes().part_3, &isEnabled) == cudaSuccess && isEnabled == 1,
            "a node's handle is not of the executable graph");
    launchAndSave(graph, wanted, "set");
}

} // namespace

int main() try {
    fillWithRamp(variables().bias, 4);
    const Buffers buffers = allocate(true);
    Graph graph(buffers);
    launchAndSave(graph, buffers, "fresh");
    saveAfterSetters();
    return 0;
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
