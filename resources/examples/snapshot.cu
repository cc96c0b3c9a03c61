// The program that snapshot.heddle was taken from: a softmax over the rows of a matrix, which forgets to subtract each
// row's maximum. Its scores grow from launch to launch, and in the third, one of them overflows.
//   nvcc -g -arch=sm_90 snapshot.cu -o softmax && heddle snapshot -o snapshot.heddle --launch 3 -- ./softmax
#include <cmath>
#include <cstdio>
#include <vector>

constexpr int rows = 32, columns = 128;

__global__ void scale(const float* scores, float* scaled, float factor) {
    const int at = blockIdx.x * columns + threadIdx.x;
    scaled[at] = factor * scores[at];
}

__global__ void exponentiate(const float* scaled, float* powers) {
    const int at = blockIdx.x * columns + threadIdx.x;
    cudaGridDependencySynchronize();
    powers[at] = expf(scaled[at]);
}

__global__ void sumRows(const float* powers, float* sums) {
    float sum = 0;
    for (int column = 0; column < columns; ++column) sum += powers[threadIdx.x * columns + column];
    sums[threadIdx.x] = sum;
}

__global__ void normalise(const float* powers, const float* sums, float* weights) {
    const int at = blockIdx.x * columns + threadIdx.x;
    cudaGridDependencySynchronize();
    weights[at] = powers[at] / sums[blockIdx.x];
}

int main() {
    std::vector<float> host(rows * columns);
    const size_t size = host.size() * sizeof(float);
    float *scores, *scaled, *powers, *sums, *weights;
    cudaMalloc(&scores, size);
    cudaMalloc(&scaled, size);
    cudaMalloc(&powers, size);
    cudaMalloc(&sums, rows * sizeof(float));
    cudaMalloc(&weights, size);

    cudaStream_t stream;
    cudaGraph_t graph;
    cudaGraphExec_t softmax;
    cudaStreamCreate(&stream);
    cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
    scale<<<rows, columns, 0, stream>>>(scores, scaled, 0.125f);
    exponentiate<<<rows, columns, 0, stream>>>(scaled, powers);
    sumRows<<<1, rows, 0, stream>>>(powers, sums);
    normalise<<<rows, columns, 0, stream>>>(powers, sums, weights);
    cudaStreamEndCapture(stream, &graph);
    cudaGraphInstantiate(&softmax, graph);

    for (int launch = 1; launch <= 3; ++launch) {
        for (int at = 0; at < rows * columns; ++at) host[at] = 40 * launch * std::sin(0.05f * (at % columns) + at / columns);
        host[20 * columns + 77] = 250 * launch;
        cudaMemcpy(scores, host.data(), size, cudaMemcpyHostToDevice);
        cudaGraphLaunch(softmax, stream);
        cudaMemcpy(host.data(), weights, size, cudaMemcpyDeviceToHost);
        std::printf("launch %d: the largest weight of row 20 is %g\n", launch, host[20 * columns + 77]);
    }
    return cudaDeviceSynchronize();
}
