# Support code for the class in exported Python. An export holds only the pieces that it needs.

# @piece whole_number
def whole_number(value: float) -> int:
    if value != int(value):
        raise ValueError(f"the constants give {value} where a whole number is needed")
    return int(value)


# @piece to_bfloat16
def to_bfloat16(values: Any) -> Any:
    """Rounds to the nearest bfloat16 and gives its bits, since NumPy has no such type."""
    exact = np.asarray(values, np.float64)
    step = np.ldexp(1.0, np.maximum(np.frexp(exact)[1] - 8, -133))
    rounded = np.asarray(np.rint(exact / step) * step, np.float32)
    return (rounded.view(np.uint32) >> np.uint32(16)).astype(np.uint16)


# @piece from_bfloat16
def from_bfloat16(bits: NDArray[Any]) -> NDArray[Any]:
    return (bits.astype(np.uint32) << np.uint32(16)).view(np.float32)


# @piece to_integers
def to_integers(values: Any, dtype: type) -> Any:
    """Drops the fraction and wraps."""
    if isinstance(values, int):
        return np.uint64(values % 2**64).astype(dtype)
    magnitude = np.array(np.fmod(np.abs(values), 2.0**64)).astype(np.uint64)
    return np.where(values < 0, np.negative(magnitude), magnitude).astype(dtype)[()]


# @piece repeated_half
def repeated_half(value: np.generic) -> np.uint32:
    low, high = np.frombuffer(value.tobytes(), np.uint32)
    if low != high:
        raise ValueError("a memset node repeats 32 bits, so both halves of a 64-bit value must be equal")
    return np.uint32(low)


# @piece host_array
def host_array(address: int, count: int, dtype: Any) -> NDArray[Any]:
    """A view of pinned memory."""
    return np.frombuffer((ctypes.c_char * (count * np.dtype(dtype).itemsize)).from_address(address), dtype)


# @piece add_to_each
def add_to_each(elements: NDArray[Any], amount: float) -> None:
    if elements.dtype.kind == "f":
        elements[:] = elements.astype(np.float64) + amount
    else:
        elements += to_integers(amount, elements.dtype.type)


# @piece add_to_bfloat16
def add_to_bfloat16(bits: NDArray[Any], amount: float) -> None:
    bits[:] = to_bfloat16(from_bfloat16(bits).astype(np.float64) + amount)


# @piece print_first host_nodes_print
host_nodes_print = True


def print_first(name: str, values: NDArray[Any]) -> None:
    if host_nodes_print:
        print(name, "=", " ".join(f"{value:.7g}" for value in values[:8]) + (" ..." if len(values) > 8 else ""))


# @piece toolkit_includes
def toolkit_includes() -> list[Path]:
    for root in (os.environ.get("CUDA_HOME"), os.environ.get("CUDA_PATH"), "/usr/local/cuda", "/opt/cuda"):
        if root and Path(root, "include", "cuda_device_runtime_api.h").exists():
            return [Path(root, "include"), Path(root, "include", "cccl")]
    raise RuntimeError("the headers of the CUDA toolkit were not found: set CUDA_HOME")


# @piece checked
def checked(outcome: tuple[Any, ...]) -> Any:
    """The value that a call of cuda.bindings gave."""
    if outcome[0] != driver.CUresult.CUDA_SUCCESS:
        raise RuntimeError(f"a call of the CUDA driver failed with {outcome[0].name}")
    return outcome[-1]


# @piece add_edge
def add_edge(graph: GraphDefinition, source: Any, target: Any, port: int = 0, programmatic: bool = False) -> None:
    """The edges of a GraphDefinition have no port or type, so this calls the driver on its handle."""
    edge = driver.CUgraphEdgeData()
    edge.from_port = port
    if programmatic:
        edge.type = driver.CUgraphDependencyType.CU_GRAPH_DEPENDENCY_TYPE_PROGRAMMATIC
    checked(driver.cuGraphAddDependencies(graph.handle, [source.handle], [target.handle], [edge], 1))


# @piece struct_type
def struct_type(size: int, *members: tuple[str, type, int]) -> np.dtype[Any]:
    """Each member is a name, a type and an offset."""
    names, formats, offsets = zip(*members)
    return np.dtype({"names": names, "formats": formats, "offsets": offsets, "itemsize": size})


# @piece DriverNode launch_with_structs
@dataclass(frozen=True)
class DriverNode:
    handle: driver.CUgraphNode


def launch_with_structs(graph: GraphDefinition, config: LaunchConfig, kernel: Kernel, *arguments: Any) -> DriverNode:
    """cuda.core cannot pass a struct by value, so this calls the driver on the graph's handle."""
    values = [np.asarray(argument) for argument in arguments]
    addresses = np.array([value.ctypes.data for value in values], np.uint64)
    params = driver.CUDA_KERNEL_NODE_PARAMS()
    params.kern = kernel.handle
    params.gridDimX, params.gridDimY, params.gridDimZ = config.grid
    params.blockDimX, params.blockDimY, params.blockDimZ = config.block
    params.sharedMemBytes = config.shmem_size
    params.kernelParams = addresses.ctypes.data
    return DriverNode(checked(driver.cuGraphAddKernelNode(graph.handle, None, 0, params)))


