// Twenty short kernels, launched one by one and then as a graph.
// Build and run: nvcc -arch=sm_90 program.cu && ./a.out
#include <chrono>
#include <cstdio>
#include <cstdlib>

void check(cudaError_t error) {
    if (error == cudaSuccess) return;
    printf("CUDA error: %s\n", cudaGetErrorString(error));
    exit(2);
}

__global__ void tick(int* count) { ++*count; }

void twentyTicks(cudaStream_t stream, int* count) {
    for (int i = 0; i < 20; ++i) tick<<<1, 1, 0, stream>>>(count);
    check(cudaGetLastError());
}

// The mean time of 100 rounds, after one round that warms up.
template <class Launch> double microseconds(cudaStream_t stream, Launch run) {
    using Clock = std::chrono::steady_clock;
    Clock::time_point start;
    for (int round = 0; round <= 100; ++round) {
        if (round == 1) start = Clock::now();
        run();
        check(cudaStreamSynchronize(stream));
    }
    std::chrono::duration<double, std::micro> all = Clock::now() - start;
    return all.count() / 100;
}

int main() {
    int* count;
    cudaStream_t stream;
    check(cudaMalloc(&count, sizeof(int)));
    check(cudaMemset(count, 0, sizeof(int)));
    check(cudaStreamCreate(&stream));

    // During a capture the same calls are recorded instead of run.
    cudaGraph_t graph;
    cudaGraphExec_t exec;
    check(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    twentyTicks(stream, count);
    check(cudaStreamEndCapture(stream, &graph));
    check(cudaGraphInstantiate(&exec, graph, 0));

    auto oneByOne = [&] { twentyTicks(stream, count); };           // 20 calls
    auto asGraph = [&] { check(cudaGraphLaunch(exec, stream)); };  // 1 call
    printf("stream: %.1f us\n", microseconds(stream, oneByOne));
    printf("graph:  %.1f us\n", microseconds(stream, asGraph));

    int result, expected = 2 * 101 * 20;
    check(cudaMemcpy(&result, count, sizeof result, cudaMemcpyDeviceToHost));
    printf("count = %d, expected %d\n", result, expected);

    check(cudaGraphExecDestroy(exec));
    check(cudaGraphDestroy(graph));
    check(cudaStreamDestroy(stream));
    check(cudaFree(count));
    return result == expected ? 0 : 1;
}
