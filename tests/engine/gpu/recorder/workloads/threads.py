"""Captures on one thread while others run Python, allocate, and hold a lock that the capture needs too.

Usage: threads.py ROUNDS. It prints a checksum of the results, which must be the same under the recorder. It also reads
the allocator's own history, which the recorder must leave alone.
"""
import sys
import threading

import torch

lock, done = threading.Lock(), threading.Event()


def allocate():
    with torch.cuda.stream(torch.cuda.Stream()):
        while not done.is_set():
            with lock:
                torch.empty(1 << 10, device="cuda")


def compute():
    while not done.is_set():
        with lock:
            sum(range(200))


def step(x):
    for _ in range(5):
        with lock:
            x = (x * 3 + 1) % 1009
    return x


def main(rounds):
    sys.setswitchinterval(1e-4)
    torch.cuda.memory._record_memory_history(context=None)
    x = torch.arange(1 << 12, device="cuda")
    step(x)
    others = [threading.Thread(target=work) for work in (allocate, allocate, compute)]
    for thread in others:
        thread.start()
    total, side = 0, torch.cuda.Stream()
    for _ in range(rounds):
        graph = torch.cuda.CUDAGraph()
        torch.cuda.synchronize()
        with torch.cuda.stream(side):
            graph.capture_begin(capture_error_mode="thread_local")
            result = step(x)
            graph.capture_end()
        graph.replay()
        x.copy_(result)
        total += x.sum().item()
    done.set()
    for thread in others:
        thread.join()
    actions = {event["action"] for event in torch.cuda.memory._snapshot()["device_traces"][0]}
    print(f"checksum {total}; the history has allocations: {'alloc' in actions}")


main(int(sys.argv[1]))
