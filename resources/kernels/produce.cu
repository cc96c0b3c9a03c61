// A PDL producer: it lets its consumer start early, works on, and writes out[i] = i last of all.
extern "C" __global__ void produce(float* out, int n, float triggerUs, float totalUs) {
    const unsigned long long start = gpuClock();
    busyUntil(start, triggerUs);
    cudaTriggerProgrammaticLaunchCompletion();
    busyUntil(start, totalUs);
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
        out[i] = i;
    }
}
