// A PDL consumer: it does the work that needs no input, waits for its producer, then writes out = gain * in.
extern "C" __global__ void consume(const float* in, float* out, int n, float gain, float beforeUs, float afterUs) {
    busyUntil(gpuClock(), beforeUs);
    cudaGridDependencySynchronize();
    busyUntil(gpuClock(), afterUs);
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
        out[i] = gain * in[i];
    }
}
