#!/usr/bin/env python3
"""Computes on the host what three examples must give, and writes each result beside this script as raw elements."""
import array
import math
import pathlib

HERE = pathlib.Path(__file__).resolve().parent


def solution(n: int = 512) -> list[float]:
    """Of conjugate-gradient.heddle, by Gauss-Seidel sweeps, which converge since the diagonal dominates."""
    b = [math.sin(2 * math.pi * i / n) + i % 7 for i in range(n)]
    x = [0.0] * n
    for _ in range(60):
        for i in range(n):
            x[i] = (b[i] - sum(x[j] / (1 + abs(i - j)) ** 2 for j in range(n) if j != i)) / 2
    return x


def samples(chunks: int = 8, chunk: int = 1 << 20, rounds: int = 600, count: int = 64) -> list[int]:
    """Of pipeline.heddle."""
    results = []
    for index in range(count):
        value = (index + 1) * (chunks * chunk // count) - 1
        for _ in range(rounds):
            value = (value ^ value >> 13) * 1664525 % 2**32
        results.append(value >> 28)
    return results


def transposed(rows: int = 64, columns: int = 128) -> list[int]:
    """Of tensor-map.heddle."""
    return [row * columns + column for column in range(columns) for row in range(rows)]


if __name__ == "__main__":
    (HERE / "solution.bin").write_bytes(array.array("f", solution()).tobytes())
    (HERE / "samples.bin").write_bytes(array.array("I", samples()).tobytes())
    (HERE / "transposed.bin").write_bytes(array.array("f", transposed()).tobytes())
