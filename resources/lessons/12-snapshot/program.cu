// A normalisation whose third batch gives NaN, and a node update as the cure.
// Build and run: nvcc -g -arch=sm_90 program.cu && ./a.out
// Take the snapshot: heddle snapshot -o start.heddle --launch 3 -- ./a.out
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <initializer_list>

constexpr int rows = 16, columns = 64;

void check(cudaError_t error) {
    if (error == cudaSuccess) return;
    printf("CUDA error: %s\n", cudaGetErrorString(error));
    exit(2);
}

__global__ void average(const float* x, float* mean) {
    float sum = 0;
    for (int i = 0; i < columns; ++i) sum += x[threadIdx.x * columns + i];
    mean[threadIdx.x] = sum / columns;
}

// The bug: this subtracts two large numbers that are nearly equal.
__global__ void variance(const float* x, const float* mean, float* var) {
    const float *row = x + threadIdx.x * columns, m = mean[threadIdx.x];
    float sum = 0;
    for (int i = 0; i < columns; ++i) sum += row[i] * row[i];
    var[threadIdx.x] = sum / columns - m * m;
}

__global__ void centredVariance(const float* x, const float* mean,
                                float* var) {
    const float *row = x + threadIdx.x * columns, m = mean[threadIdx.x];
    float sum = 0;
    for (int i = 0; i < columns; ++i) sum += (row[i] - m) * (row[i] - m);
    var[threadIdx.x] = sum / columns;
}

__global__ void inverseRoot(const float* var, float* scale) {
    scale[threadIdx.x] = rsqrtf(var[threadIdx.x] + 1e-5f);
}

__global__ void normalise(const float* x, const float* mean,
                          const float* scale, float* y) {
    const int i = blockIdx.x * columns + threadIdx.x;
    y[i] = (x[i] - mean[blockIdx.x]) * scale[blockIdx.x];
}

__global__ void meanSquare(const float* y, float* loss) {
    float sum = 0;
    for (int i = 0; i < rows * columns; ++i) sum += y[i] * y[i];
    *loss = sum / (rows * columns);
}

// Launches the graph on a batch, and gives its loss.
// Row 11 of batch 3 lies far from zero.
float run(cudaGraphExec_t exec, int batch, float* x, const float* loss) {
    float host[rows * columns], result;
    for (int i = 0; i < rows * columns; ++i)
        host[i] = (i + batch) * 37 % 101 / 64.0f;
    for (int i = 0; batch == 3 && i < columns; ++i)
        host[11 * columns + i] += 3000;
    check(cudaMemcpy(x, host, sizeof host, cudaMemcpyHostToDevice));
    check(cudaGraphLaunch(exec, 0));
    check(cudaMemcpy(&result, loss, sizeof result, cudaMemcpyDeviceToHost));
    return result;
}

int main() {
    float *x, *mean, *var, *scale, *y, *loss;
    check(cudaMalloc(&x, rows * columns * sizeof(float)));
    check(cudaMalloc(&mean, rows * sizeof(float)));
    check(cudaMalloc(&var, rows * sizeof(float)));
    check(cudaMalloc(&scale, rows * sizeof(float)));
    check(cudaMalloc(&y, rows * columns * sizeof(float)));
    check(cudaMalloc(&loss, sizeof(float)));

    cudaStream_t stream;
    cudaGraph_t graph;
    cudaGraphExec_t exec;
    check(cudaStreamCreate(&stream));
    check(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    average<<<1, rows, 0, stream>>>(x, mean);
    variance<<<1, rows, 0, stream>>>(x, mean, var);
    inverseRoot<<<1, rows, 0, stream>>>(var, scale);
    normalise<<<rows, columns, 0, stream>>>(x, mean, scale, y);
    meanSquare<<<1, 1, 0, stream>>>(y, loss);
    check(cudaStreamEndCapture(stream, &graph));
    check(cudaGraphInstantiate(&exec, graph, 0));
    for (int batch = 1; batch <= 3; ++batch)
        printf("batch %d: loss = %.2f\n", batch, run(exec, batch, x, loss));

    // Find the bad kernel's node, and update it to the other kernel.
    cudaGraphNode_t nodes[5];
    size_t count = 5;
    check(cudaGraphGetNodes(graph, nodes, &count));
    for (cudaGraphNode_t node : nodes) {
        cudaKernelNodeParams params;
        check(cudaGraphKernelNodeGetParams(node, &params));
        if (params.func != (void*)variance) continue;
        params.func = (void*)centredVariance;
        check(cudaGraphExecKernelNodeSetParams(exec, node, &params));
    }
    const float result = run(exec, 3, x, loss);
    printf("batch 3, cured: loss = %.2f, expected 1.00\n", result);

    check(cudaGraphExecDestroy(exec));
    check(cudaGraphDestroy(graph));
    check(cudaStreamDestroy(stream));
    for (float* buffer : {x, mean, var, scale, y, loss})
        check(cudaFree(buffer));
    return fabsf(result - 1) < 0.01f ? 0 : 1;
}
