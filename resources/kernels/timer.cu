// The GPU's clock, in nanoseconds.
__device__ inline unsigned long long gpuClock() {
    unsigned long long now;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now)::"memory");
    return now;
}

// Stands in for real work: busy until `microseconds` after `start`, for a second at most.
__device__ inline void busyUntil(unsigned long long start, float microseconds) {
    const unsigned long long end = start + (unsigned long long)(fminf(fmaxf(microseconds, 0.0f), 1e6f) * 1e3f);
    while (gpuClock() < end) {
    }
}
