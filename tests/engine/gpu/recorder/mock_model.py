"""Captures three kernels through the mock driver, with tensors from the mock allocator. Usage: mock_model.py LIBRARIES"""
import ctypes
import sys
import threading

allocator = ctypes.CDLL(sys.argv[1] + "/libc10_cuda.so")
cuda = ctypes.CDLL("libcuda.so.1")
cuda.mockKernel.restype = ctypes.c_void_p
stream, graph, executable = ctypes.c_void_p(), ctypes.c_void_p(), ctypes.c_void_p()
pool = ctypes.c_uint64()


def block(offset, change):
    allocator.mockBlock(ctypes.c_void_p(pool.value + offset), ctypes.c_int64(change))


def launch(name, offset):
    pointer, number = ctypes.c_uint64(pool.value + offset), ctypes.c_int(1)
    arguments = (ctypes.c_void_p * 2)(ctypes.addressof(pointer), ctypes.addressof(number))
    cuda.cuLaunchKernel(ctypes.c_void_p(cuda.mockKernel(name)), 1, 1, 1, 32, 1, 1, 0, stream, arguments, None)


class Größe:
    def forward(self):
        for offset in (0, 512):
            if offset >= 0:
                launch(b"scale", offset)  # in the layer


def steps():
    yield Größe().forward()


def hog():
    while not done:
        sum(range(1000))


cuda.cuInit(0)
cuda.cuStreamCreate(ctypes.byref(stream), 0)
cuda.cuMemAlloc_v2(ctypes.byref(pool), 1 << 20)
for _ in range(1000):
    block(4096, 512)
    block(4096, -512)
block(0, 512)  # the weights

done = False
other = threading.Thread(target=hog)
other.start()
cuda.cuStreamBeginCapture_v2(stream, 0)  # the capture
block(512, 1024)
list(steps())
block(512, -1024)
# Topologically Sorted Source Nodes: [gate], Original ATen: [aten.mul, aten.silu]
#   File "model.py", line 2, in gate
arguments = (ctypes.c_void_p * 2)(ctypes.addressof(pool), ctypes.addressof(pool))  # get_raw_stream(0)
cuda.cuLaunchKernel(ctypes.c_void_p(cuda.mockKernel(b"fused")), 1, 1, 1, 32, 1, 1, 0, stream, arguments, None)
cuda.cuStreamEndCapture(stream, ctypes.byref(graph))
done = True
other.join()

cuda.cuGraphInstantiateWithFlags(ctypes.byref(executable), graph, ctypes.c_uint64(0))
block(0, -512)  # dropped
cuda.cuGraphLaunch(executable, stream)
print(ctypes.c_int.in_dll(allocator, "mockReports").value, "reports")
