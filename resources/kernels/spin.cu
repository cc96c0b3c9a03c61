// Keeps the GPU busy for a given time, and touches no memory.
extern "C" __global__ void spin(float microseconds) {
    busyUntil(gpuClock(), microseconds);
}
