#include <cublas_v2.h>
#include <stdexcept>

// c = alpha * a * b + beta * c, with a of m x k, b of k x n and c of m x n, all stored row by row.
void gemm(cudaStream_t stream, const float* a, const float* b, float* c, int m, int n, int k, float alpha, float beta,
          void* scratch, size_t scratchBytes) {
    const auto check = [](cublasStatus_t status) {
        if (status != CUBLAS_STATUS_SUCCESS) {
            throw std::runtime_error(cublasGetStatusString(status));
        }
    };
    static cublasHandle_t handle = nullptr;
    if (handle == nullptr) {
        check(cublasCreate(&handle));
    }
    check(cublasSetStream(handle, stream));
    // Without a workspace, cuBLAS would add memory nodes to the capture.
    check(cublasSetWorkspace(handle, scratch, scratchBytes));
    // cuBLAS reads column by column, so it is asked for the transpose of c.
    check(cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, n, m, k, &alpha, b, n, a, k, &beta, c, n));
}
