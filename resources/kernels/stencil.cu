// One step of heat diffusion along a rod whose ends stay fixed.
extern "C" __global__ void stencil(const float* in, float* out, int n, float rate) {
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
        const bool isEnd = i == 0 || i == n - 1;
        out[i] = isEnd ? in[i] : in[i] + rate * (in[i - 1] - 2 * in[i] + in[i + 1]);
    }
}
