"""One rank of a job under torchrun. It captures a small graph, and launches it between collectives of gloo."""
import os

import torch
import torch.distributed as dist

LAUNCHES = 10

dist.init_process_group("gloo")
rank = dist.get_rank()
torch.cuda.set_device(int(os.environ["LOCAL_RANK"]) % torch.cuda.device_count())
values = torch.zeros(1 << 16, device="cuda")


def step():
    values.add_(rank + 1)
    values.abs_()


step()
torch.cuda.synchronize()
graph = torch.cuda.CUDAGraph()
with torch.cuda.graph(graph):
    step()
values.zero_()
for _ in range(LAUNCHES):
    graph.replay()
    total = values[:1].cpu()
    dist.all_reduce(total)

expected = LAUNCHES * sum(range(1, dist.get_world_size() + 1))
assert total.item() == expected, f"rank {rank} has {total.item()}, not {expected}"
dist.destroy_process_group()
