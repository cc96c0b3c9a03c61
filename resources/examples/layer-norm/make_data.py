"""Writes the example's input and its NumPy reference. NumPy has no bf16, so those files hold its bits as uint16."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray


def to_bf16(values: NDArray[np.float64]) -> NDArray[np.uint16]:
    bits = values.astype(np.float32).view(np.uint32)
    rounded: NDArray[np.uint32] = bits + np.uint32(0x7FFF) + ((bits >> np.uint32(16)) & np.uint32(1))
    return (rounded >> np.uint32(16)).astype(np.uint16)


def from_bf16(bits: NDArray[np.uint16]) -> NDArray[np.float64]:
    return (bits.astype(np.uint32) << np.uint32(16)).view(np.float32).astype(np.float64)


def main() -> None:
    folder = Path(__file__).parent
    row, column = np.mgrid[0:64, 0:256]
    bits = to_bf16(np.cos(np.hypot(row - 32, column - 128) / 5) * (1 + row / 16) + row / 4)
    gain = np.linspace(0.5, 1.5, 256, dtype=np.float32)
    x = from_bf16(bits)
    expected = (x - x.mean(axis=1, keepdims=True)) / np.sqrt(x.var(axis=1, keepdims=True) + 1e-5) * gain
    np.save(folder / "input.npy", bits)
    np.save(folder / "gain.npy", gain)
    np.save(folder / "expected.npy", to_bf16(expected))


if __name__ == "__main__":
    main()
