// Stream capture, with events that fork a second stream and join it again.
// Build and run: nvcc -arch=sm_90 program.cu && ./a.out
#include <cstdio>
#include <cstdlib>
#include <initializer_list>

void check(cudaError_t error) {
    if (error == cudaSuccess) return;
    printf("CUDA error: %s\n", cudaGetErrorString(error));
    exit(2);
}

__global__ void scale(const float* in, float* out) {
    out[threadIdx.x] = 2 * in[threadIdx.x];
}

__global__ void checksum(const float* in, float* sum) {
    atomicAdd(sum, in[threadIdx.x]);
}

int main() {
    const size_t bytes = 256 * sizeof(float);
    float *input, *x, *y, *sum;
    check(cudaMallocHost(&input, bytes));
    for (float** buffer : {&x, &y, &sum}) check(cudaMalloc(buffer, bytes));
    check(cudaMemset(sum, 0, sizeof(float)));
    for (int i = 0; i < 256; ++i) input[i] = i + 1;

    cudaStream_t stream0, stream1;
    cudaEvent_t fork, join;
    check(cudaStreamCreate(&stream0));
    check(cudaStreamCreate(&stream1));
    check(cudaEventCreate(&fork));
    check(cudaEventCreate(&join));

    cudaGraph_t graph;
    check(cudaStreamBeginCapture(stream0, cudaStreamCaptureModeGlobal));
    check(cudaMemcpyAsync(x, input, bytes, cudaMemcpyHostToDevice, stream0));
    // Waiting for a captured event brings stream1 into the capture.
    check(cudaEventRecord(fork, stream0));
    check(cudaStreamWaitEvent(stream1, fork));
    checksum<<<1, 256, 0, stream1>>>(x, sum);
    scale<<<1, 256, 0, stream0>>>(x, y);
    // Every stream must rejoin stream0 before the capture ends.
    check(cudaEventRecord(join, stream1));
    check(cudaStreamWaitEvent(stream0, join));
    check(cudaStreamEndCapture(stream0, &graph));

    size_t nodes;  // The events became edges, and made no nodes.
    check(cudaGraphGetNodes(graph, nullptr, &nodes));

    cudaGraphExec_t exec;
    float total, last;
    check(cudaGraphInstantiate(&exec, graph, 0));
    check(cudaGraphLaunch(exec, stream0));
    check(cudaStreamSynchronize(stream0));
    check(cudaMemcpy(&total, sum, sizeof total, cudaMemcpyDeviceToHost));
    check(cudaMemcpy(&last, y + 255, sizeof last, cudaMemcpyDeviceToHost));
    printf("%zu nodes, sum = %g, y[255] = %g\n", nodes, total, last);
    printf("expected 3, 32896 and 512\n");

    check(cudaGraphExecDestroy(exec));
    check(cudaGraphDestroy(graph));
    check(cudaFreeHost(input));
    for (float* buffer : {x, y, sum}) check(cudaFree(buffer));
    return nodes == 3 && total == 256 * 257 / 2 && last == 2 * 256 ? 0 : 1;
}
