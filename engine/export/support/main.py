# Support code for the main function in exported Python. It may use the pieces of graph.py.

# @piece parse_options
def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description="Runs the graph once, reports its buffers, and times it.")
    parser.add_argument("--save-all", type=Path, metavar="FOLDER", help="write each buffer to FOLDER/NAME.bin")
    parser.add_argument("--launches", type=int, default=50, metavar="COUNT", help="launches to time (default: 50)")
    options = parser.parse_args()
    if options.launches < 1:
        parser.error("--launches must be 1 or more")
    return options


# @piece Memory
class Memory:
    """Allocates, fills and reads buffers. They live as long as this object."""

    def __init__(self, device: Device, stream: Stream) -> None:
        self._device = device
        self._stream = stream
        self._held: list[Buffer] = []

    def pinned(self, elements: NDArray[Any]) -> int:
        self._held.append(self._stage(elements))
        return int(self._held[-1].handle)

    def on_device(self, elements: NDArray[Any]) -> int:
        staged = self._stage(elements)
        self._held.append(self._device.allocate(elements.nbytes, stream=self._stream))
        self._held[-1].copy_from(staged, stream=self._stream)
        self._stream.sync()
        return int(self._held[-1].handle)

    def read(self, address: int, count: int, dtype: type) -> NDArray[Any]:
        staged = self._stage(np.zeros(count, dtype))
        staged.copy_from(Buffer.from_handle(address, staged.size), stream=self._stream)
        self._stream.sync()
        return host_array(int(staged.handle), count, dtype).copy()

    def _stage(self, elements: NDArray[Any]) -> Buffer:
        staged = LegacyPinnedMemoryResource().allocate(elements.nbytes, stream=self._stream)
        host_array(int(staged.handle), elements.size, elements.dtype)[:] = elements
        return staged


# @piece ramp_values
def ramp_values(count: int, step: float) -> NDArray[Any]:
    return float(step) * np.arange(count, dtype=np.float64)


# @piece random_values
def random_values(count: int, limit: float, seed: int) -> NDArray[Any]:
    """Uniform in [0, limit), from the top 24 bits of C++'s mt19937_64, which NumPy lacks."""
    u64 = np.uint64
    seeds = [seed]
    for index in range(1, 312):
        seeds.append((6364136223846793005 * (seeds[-1] ^ seeds[-1] >> 62) + index) % 2**64)
    words = np.concatenate([np.array(seeds, u64), np.zeros(count + 156, u64)])
    for at in range(0, count, 156):
        mixed = words[at : at + 156] & u64(0xFFFFFFFF80000000) | words[at + 1 : at + 157] & u64(0x7FFFFFFF)
        twist = mixed >> u64(1) ^ (mixed & u64(1)) * u64(0xB5026F5AA96619E9)
        words[at + 312 : at + 468] = words[at + 156 : at + 312] ^ twist
    bits = words[312 : 312 + count]
    bits ^= bits >> u64(29) & u64(0x5555555555555555)
    bits ^= bits << u64(17) & u64(0x71D67FFFEDA60000)
    bits ^= bits << u64(37) & u64(0xFFF7EEE000000000)
    bits ^= bits >> u64(43)
    return float(limit) * (bits >> u64(40)).astype(np.float64) * 2.0**-24


# @piece sine_values
def sine_values(count: int, height: float) -> NDArray[Any]:
    """NumPy's own sine may differ from the C library's in the last bit."""
    return float(height) * np.fromiter((math.sin(2 * math.pi * index / count) for index in range(count)), np.float64)


# @piece file_elements
def file_elements(count: int, path: Path, dtype: type) -> NDArray[Any]:
    """From a .npy or a raw file."""
    data = path.read_bytes()
    elements: NDArray[Any] = np.frombuffer(np.load(path).tobytes() if data.startswith(b"\x93NUMPY") else data, dtype)
    if elements.size != count:
        raise ValueError(f"{path} holds {elements.size} elements, and its buffer has {count}")
    return elements


# @piece report
def report(options: argparse.Namespace, name: str, elements: NDArray[Any], decode: Any = np.asarray) -> None:
    values = decode(elements).astype(np.float64)
    print(f"{name}: {values.size} elements from {values.min():.7g} to {values.max():.7g}, mean {values.mean():.7g}")
    if options.save_all:
        options.save_all.mkdir(parents=True, exist_ok=True)
        elements.tofile(options.save_all / f"{name}.bin")


# @piece time_launches
def time_launches(graph: Graph, device: Device, stream: Stream, launches: int) -> None:
    """All launches are queued before the first wait, so that a time leaves out most of the work of submitting it."""
    timing = EventOptions(timing_enabled=True)
    marks = [(device.create_event(timing), device.create_event(timing)) for _ in range(launches)]
    for start, end in marks:
        stream.record(start)
        graph.launch(stream)
        stream.record(end)
    stream.sync()
    print(f"median of {launches} launches: {1000 * statistics.median(end - start for start, end in marks):.1f} us")


