// Multiplies two square matrices, stored row by row: c = a * b.
extern "C" __global__ void matmul(const float* a, const float* b, float* c, int side) {
    for (int row = blockIdx.y * blockDim.y + threadIdx.y; row < side; row += gridDim.y * blockDim.y) {
        for (int column = blockIdx.x * blockDim.x + threadIdx.x; column < side; column += gridDim.x * blockDim.x) {
            float sum = 0;
            for (int k = 0; k < side; ++k) {
                sum += a[row * side + k] * b[k * side + column];
            }
            c[row * side + column] = sum;
        }
    }
}
