-- Every table and column that Heddle reads of an Nsight Systems export. The kernels are those of pdl.verbose.dot.
PRAGMA page_size = 512;
CREATE TABLE StringIds (id INTEGER PRIMARY KEY, value);
INSERT INTO StringIds VALUES (1, 'cudaGraphLaunch_v10000'), (2, 'stage'), (3, 'ncclDevKernel_AllReduce_Sum'),
    (4, 'attention'), (5, 'cudaDeviceSynchronize_v3020');
CREATE TABLE CUPTI_ACTIVITY_KIND_RUNTIME (start, end, globalTid, correlationId, nameId, returnValue);
INSERT INTO CUPTI_ACTIVITY_KIND_RUNTIME VALUES (900, 910, 16777217, 7, 1, 0), (1900, 1910, 16777217, 8, 1, 0),
    (2900, 2910, 33554434, 7, 1, 0), (3000, 3500, 16777217, 9, 5, 0), (4000, 4010, 16777217, 10, 1, 700);
CREATE TABLE CUPTI_ACTIVITY_KIND_KERNEL (start, end, globalPid, deviceId, streamId, correlationId, graphNodeId,
    mangledName, demangledName, gridX, gridY, gridZ, blockX, blockY, blockZ, registersPerThread);
WITH RECURSIVE n(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n WHERE i < 13)
INSERT INTO CUPTI_ACTIVITY_KIND_KERNEL SELECT 1000 + 1000 * (i / 7) + 50 * (i % 7), 1040 + 1000 * (i / 7) + 50 * (i % 7),
    16777216, 0, 7, 7 + i / 7, (2 << 32) + i % 7, 2, 2, 64, 1, 1, 128, 1, 1, 32 FROM n;
INSERT INTO CUPTI_ACTIVITY_KIND_KERNEL (start, end, globalPid, correlationId, demangledName)
    VALUES (3100, 3300, 16777216, 11, 3), (3200, 3300, 33554432, 11, 3);
CREATE TABLE CUPTI_ACTIVITY_KIND_MEMCPY (start, end, globalPid, correlationId, graphNodeId, bytes, copyKind, srcKind, dstKind);
INSERT INTO CUPTI_ACTIVITY_KIND_MEMCPY VALUES (1400, 1410, 16777216, 7, (2 << 32) + 8, 64, 1, 1, 2);
CREATE TABLE CUPTI_ACTIVITY_KIND_MEMSET (start, end, globalPid, correlationId, graphNodeId, bytes);
INSERT INTO CUPTI_ACTIVITY_KIND_MEMSET VALUES (1420, 1430, 16777216, 0, 3 << 32, 64);
CREATE TABLE CUPTI_ACTIVITY_KIND_GRAPH_TRACE (start, end, globalPid, correlationId, graphId, graphExecId);
INSERT INTO CUPTI_ACTIVITY_KIND_GRAPH_TRACE VALUES (3000, 3100, 33554432, 7, 1, 2), (3400, 3500, 33554432, 0, 1, 2);
CREATE TABLE NVTX_EVENTS (start, end, eventType, globalTid, text, textId);
INSERT INTO NVTX_EVENTS VALUES (30, 50, 59, 16777217, NULL, 4), (10, NULL, 59, 16777217, 'decode', NULL);
CREATE TABLE CUDA_GRAPH_NODE_EVENTS (start, globalTid, graphNodeId, originalGraphNodeId);
INSERT INTO CUDA_GRAPH_NODE_EVENTS VALUES (210, 16777217, 2 << 32, 1 << 32), (40, 16777217, 1 << 32, NULL);
CREATE TABLE CUDA_GRAPH_EVENTS AS SELECT 20 AS start, 33554434 AS globalTid, 1 AS graphId, 0 AS originalGraphId;
CREATE TABLE PROCESSES AS SELECT 16777216 AS globalPid, 'train' AS name;
CREATE TABLE ThreadNames AS SELECT 16777217 AS globalTid, 4 AS nameId;
CREATE TABLE TARGET_INFO_SYSTEM_ENV AS SELECT 'Hostname' AS name, 'a' AS value;
CREATE TABLE TARGET_INFO_SESSION_START_TIME AS SELECT 1700000000000000000 AS utcEpochNs;
CREATE TABLE TARGET_INFO_GPU (id, cuDevice, name, computeMajor, computeMinor, smCount, totalMemory);
INSERT INTO TARGET_INFO_GPU VALUES (3, 0, 'H100', 9, 0, 132, 1 << 36);
CREATE TABLE TARGET_INFO_CUDA_DEVICE AS SELECT 1 AS pid, 0 AS cudaId, 3 AS gpuId;
CREATE TABLE META_DATA_CAPTURE AS SELECT 'PROCESS_0:ENVIRONMENT_VARIABLE' AS name, 'RANK="1"' AS value;
CREATE TABLE MPI_RANKS (globalTid, rank);
INSERT INTO MPI_RANKS VALUES (16777217, 0), (33554434, 1);
