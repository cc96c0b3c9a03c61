# Four transformer layers, captured once and replayed twenty times.
# Run: python3 program.py
# Record: heddle record -o run.hrec -- python3 program.py
import sys

import torch
from torch import Tensor

TOKENS, WIDTH, HEADS = 1024, 1024, 16


def random(rows: int, columns: int) -> Tensor:
    values = torch.randn(rows, columns, device="cuda", dtype=torch.float16)
    return values * rows**-0.5


def attend(x: Tensor) -> Tensor:
    heads = x.view(TOKENS, HEADS, -1).transpose(0, 1)
    scores = heads @ heads.transpose(1, 2)
    scores = scores / 8
    scores = scores.softmax(dim=-1)
    return (scores @ heads).transpose(0, 1).reshape(TOKENS, WIDTH)


def feed_forward(x: Tensor, up: Tensor, down: Tensor) -> Tensor:
    hidden = x @ up
    hidden = hidden.relu()
    return hidden @ down


def layer(x: Tensor, up: Tensor, down: Tensor) -> Tensor:
    x = x + attend(x)
    return x + feed_forward(x, up, down)


def model(x: Tensor) -> Tensor:
    for up, down in weights:
        x = layer(x, up, down)
    return x


weights = [
    (random(WIDTH, 4 * WIDTH), random(4 * WIDTH, WIDTH)) for _ in range(4)
]
static_input = random(TOKENS, WIDTH)

# Libraries set themselves up in their first call, which must not be captured.
stream = torch.cuda.Stream()
stream.wait_stream(torch.cuda.current_stream())
with torch.cuda.stream(stream):
    model(static_input)

graph = torch.cuda.CUDAGraph()
with torch.cuda.graph(graph, stream=stream):  # cudaStreamBeginCapture
    static_output = model(static_input)
# Leaving the block called cudaStreamEndCapture, and instantiated the graph.

for _ in range(20):
    batch = random(TOKENS, WIDTH)
    static_input.copy_(batch)  # The nodes hold this tensor's address.
    graph.replay()  # cudaGraphLaunch
    torch.cuda.synchronize()

error = (static_output - model(batch)).abs().max().item()
print(f"the replay differs from eager PyTorch by {error:g}, expected 0")
sys.exit(0 if error < 0.01 else 1)
