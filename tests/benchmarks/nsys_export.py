"""Times `heddle info` on a made-up Nsight Systems export against Python's sqlite3, and prints JSON.

usage: nsys_export.py HEDDLE NEW_FILE SPANS
"""

import json
import resource
import sqlite3
import subprocess
import sys
import time
from contextlib import closing

NODES = 500
NAMES = 40
PROCESS = (1 << 48) + (1234 << 24)
KERNELS = "CUPTI_ACTIVITY_KIND_KERNEL"
CALLS = "CUPTI_ACTIVITY_KIND_RUNTIME"
READ_BY_HEDDLE = ("start, end, globalPid, deviceId, streamId, correlationId, graphNodeId, mangledName, demangledName, "
                  "gridX, gridY, gridZ, blockX, blockY, blockZ, registersPerThread")


def fill(database: sqlite3.Connection, table: str, rows: int, columns: dict[str, object]) -> None:
    """Each column is an SQL expression of the row's number, i."""
    database.execute(f"CREATE TABLE {table} ({', '.join(f'{name} INTEGER' for name in columns)})")
    database.execute(f"WITH RECURSIVE n(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n WHERE i + 1 < {rows}) "
                     f"INSERT INTO {table} SELECT {', '.join(map(str, columns.values()))} FROM n")


def write_export(path: str, spans: int) -> None:
    """Launches of one graph, with the columns of Nsight Systems 2025. Neighbouring rows are out of order."""
    place = "(i + 1 - 2 * (i % 2))"
    node = f"({place} % {NODES})"
    name = f"1 + {node} % {NAMES}"
    kernel: dict[str, object] = {
        "start": f"1000000000 + 5000 * {place}", "end": f"1000004000 + 5000 * {place} + i % 97", "deviceId": 0,
        "contextId": 1, "greenContextId": 0, "streamId": 7, "correlationId": f"1 + i / {NODES}", "globalPid": PROCESS,
        "demangledName": name, "shortName": name, "mangledName": name, "launchType": 1, "cacheConfig": 1,
        "registersPerThread": 64, "gridX": f"128 + {node} % 8", "gridY": 1, "gridZ": 1, "blockX": 256, "blockY": 1,
        "blockZ": 1, "staticSharedMemory": 0, "dynamicSharedMemory": 0, "localMemoryPerThread": 0,
        "localMemoryTotal": 276824064, "gridId": "i", "sharedMemoryExecuted": 32768,
        "graphNodeId": f"{2 << 32} + {node}", "sharedMemoryLimitConfig": 0, "qmdBulkReleaseDone": "NULL",
        "qmdPreexitDone": "NULL", "qmdLastCtaDone": "NULL", "graphId": 2, "clusterX": 0, "clusterY": 0, "clusterZ": 0,
        "clusterSchedulingPolicy": 0, "maxPotentialClusterSize": 0, "maxActiveClusters": 0}
    call: dict[str, object] = {
        "start": f"999980000 + {5000 * NODES} * i", "end": f"999990000 + {5000 * NODES} * i", "eventClass": 0,
        "globalTid": PROCESS + 1234, "correlationId": "1 + i", "nameId": 0, "returnValue": 0, "callchainId": "NULL"}
    with closing(sqlite3.connect(path)) as database, database:
        database.execute("CREATE TABLE StringIds (id INTEGER PRIMARY KEY, value TEXT)")
        strings = ["cudaGraphLaunch_v10000"] + [f"kernel_{number}" for number in range(NAMES)]
        database.executemany("INSERT INTO StringIds VALUES (?, ?)", enumerate(strings))
        fill(database, KERNELS, spans, kernel)
        fill(database, CALLS, spans // NODES, call)


def seconds_to_fetch(path: str, columns: str) -> float:
    """Keeps no rows, which is Python's fastest way."""
    start = time.perf_counter()
    with closing(sqlite3.connect(path)) as database:
        for query in (f"SELECT {columns} FROM {KERNELS}", f"SELECT * FROM {CALLS}"):
            rows = database.execute(query)
            while rows.fetchmany(500):
                pass
    return time.perf_counter() - start


def main(heddle: str, path: str, spans: int) -> None:
    write_export(path, spans)
    start = time.perf_counter()
    info = json.loads(subprocess.run([heddle, "info", path, "--json"], check=True, stdout=subprocess.PIPE).stdout)
    own = time.perf_counter() - start
    if (info["kernels"], info["launches"], info["nodes"]) != (spans, spans // NODES, NODES):
        sys.exit(f"heddle info miscounted the export: {info}")
    print(json.dumps({"heddle_s": own, "heddle_mb": resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * 1024 / 1e6,
                      "python_s": seconds_to_fetch(path, "*"),
                      "python_same_columns_s": seconds_to_fetch(path, READ_BY_HEDDLE)}))


if __name__ == "__main__":
    if len(sys.argv) != 4 or not sys.argv[3].isdigit() or int(sys.argv[3]) % NODES != 0:
        sys.exit(f"{__doc__}\nSPANS is a multiple of {NODES}.")
    main(sys.argv[1], sys.argv[2], int(sys.argv[3]))
