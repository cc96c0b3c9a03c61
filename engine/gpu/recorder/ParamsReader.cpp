#include "engine/gpu/recorder/ParamsReader.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>

namespace heddle::recorder {
namespace {

using raw::MemoryKind;

/// Arguments may fill 32,764 bytes.
constexpr std::size_t maxArgumentBytes = 32768;

/// A pipe reports a bad address as an error, where reading it would crash.
bool hostCanRead(std::uint64_t address) {
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) != 0) {
        return false;
    }
    const bool readable = write(ends[1], reinterpret_cast<const void*>(address), 1) == 1;
    close(ends[0]);
    close(ends[1]);
    return readable;
}

std::optional<std::string_view> bufferIn(void** extra) {
    const char* start = nullptr;
    const std::size_t* size = nullptr;
    for (; extra != nullptr && extra[0] != CU_LAUNCH_PARAM_END; extra += 2) {
        if (extra[0] == CU_LAUNCH_PARAM_BUFFER_POINTER) {
            start = static_cast<const char*>(extra[1]);
        } else if (extra[0] == CU_LAUNCH_PARAM_BUFFER_SIZE) {
            size = static_cast<const std::size_t*>(extra[1]);
        } else {
            return std::nullopt;
        }
    }
    if (start == nullptr || size == nullptr || *size > maxArgumentBytes) {
        return std::nullopt;
    }
    return std::string_view(start, *size);
}

} // namespace

MemoryKind ParamsReader::memoryAt(std::uint64_t address, CUmemorytype declared) {
    if (declared == CU_MEMORYTYPE_ARRAY) {
        return MemoryKind::Array;
    }
    std::uint64_t type = 0;
    std::uint64_t managed = 0;
    std::array attributes{CU_POINTER_ATTRIBUTE_MEMORY_TYPE, CU_POINTER_ATTRIBUTE_IS_MANAGED};
    std::array<void*, 2> values{&type, &managed};
    if (!DRIVER_OK(cuPointerGetAttributes, 2, attributes.data(), values.data(), address)) {
        return MemoryKind::Unknown;
    }
    if (managed != 0) {
        return MemoryKind::Managed;
    }
    if (type == CU_MEMORYTYPE_HOST) {
        return MemoryKind::Pinned;
    }
    // Graph memory is unknown to the driver, too, until its launch maps it.
    if (type == CU_MEMORYTYPE_DEVICE || declared == CU_MEMORYTYPE_DEVICE) {
        return MemoryKind::Device;
    }
    return hostCanRead(address) ? MemoryKind::Pageable : MemoryKind::Unknown;
}

raw::MemcpyParams ParamsReader::readMemcpy(const CUDA_MEMCPY3D& copy) {
    const auto place = [](CUmemorytype type, const void* host, CUdeviceptr device, std::size_t pitch,
                          std::size_t offset) -> raw::Place {
        const std::uint64_t start = type == CU_MEMORYTYPE_HOST ? numberOf(host) : device;
        const std::uint64_t address = type == CU_MEMORYTYPE_ARRAY ? 0 : start + offset;
        return {address, memoryAt(address, type), pitch};
    };
    return {place(copy.srcMemoryType, copy.srcHost, copy.srcDevice, copy.srcPitch,
                  copy.srcXInBytes + (copy.srcY + copy.srcZ * copy.srcHeight) * copy.srcPitch),
            place(copy.dstMemoryType, copy.dstHost, copy.dstDevice, copy.dstPitch,
                  copy.dstXInBytes + (copy.dstY + copy.dstZ * copy.dstHeight) * copy.dstPitch),
            {copy.WidthInBytes},
            std::max<std::uint64_t>(copy.Height, 1),
            std::max<std::uint64_t>(copy.Depth, 1)};
}

ParamsReader::Function ParamsReader::describe(CUfunction function, CUkernel kernel) {
    const char* name = nullptr;
    if (function == nullptr || !DRIVER_OK(cuFuncGetName, &name, function)) {
        // The driver takes a kernel wherever it takes a function.
        kernel = kernel != nullptr ? kernel : reinterpret_cast<CUkernel>(function);
        if (kernel == nullptr || !DRIVER_OK(cuKernelGetName, &name, kernel)) {
            return {};
        }
        if (!DRIVER_OK(cuKernelGetFunction, &function, kernel)) {
            function = nullptr;
        }
    }
    Function described{.symbol = name != nullptr ? name : ""};
    described.facts.symbol = m_spool.text(described.symbol);
    if (function == nullptr) {
        return described;
    }
    if (CUmodule module = nullptr; DRIVER_OK(cuFuncGetModule, &module, function)) {
        described.facts.module = numberOf(module);
    }
    int value = 0;
    if (DRIVER_OK(cuFuncGetAttribute, &value, CU_FUNC_ATTRIBUTE_NUM_REGS, function)) {
        described.facts.registers = value;
    }
    if (DRIVER_OK(cuFuncGetAttribute, &value, CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES, function)) {
        described.facts.staticShared = {static_cast<std::uint64_t>(value)};
    }
    auto& layout = described.layout.emplace();
    CUresult result = CUDA_SUCCESS;
    for (std::size_t offset = 0, size = 0; result == CUDA_SUCCESS && layout.size() < maxArgumentBytes;) {
        result = DRIVER(cuFuncGetParamInfo, function, layout.size(), &offset, &size);
        if (result == CUDA_SUCCESS) {
            layout.emplace_back(offset, size);
        }
    }
    if (result != CUDA_ERROR_INVALID_VALUE) {
        described.layout.reset();
    }
    return described;
}

raw::KernelParams ParamsReader::readCall(CUfunction function, CUkernel kernel, void** arguments, void** extra) {
    const auto [entry, isNew] = m_functions.try_emplace(function != nullptr ? static_cast<void*>(function) : kernel);
    if (isNew) {
        entry->second = describe(function, kernel);
    }
    const auto& layout = entry->second.layout;
    // A buffer may be shorter than the kernel's parameters, as NCCL's is, so nothing is read past its end.
    const std::optional<std::string_view> buffer = bufferIn(extra);
    raw::KernelParams params = entry->second.facts;
    std::vector<std::string> values;
    for (std::size_t index = 0; layout && index < layout->size(); ++index) {
        const auto [offset, size] = (*layout)[index];
        if (!buffer && arguments != nullptr && arguments[index] != nullptr) {
            values.emplace_back(static_cast<const char*>(arguments[index]), size);
        } else if (buffer && offset + size <= buffer->size()) {
            values.emplace_back(buffer->substr(offset, size));
        }
    }
    const bool bufferIsUnsplit = buffer && !buffer->empty() && values.empty();
    if (layout && values.size() == layout->size() && !bufferIsUnsplit) {
        params.arguments = std::move(values);
    } else if (buffer) {
        params.arguments.emplace().emplace_back(*buffer);
    }
    return params;
}

raw::Params ParamsReader::readKernelNode(CUgraphNode node) {
    CUDA_KERNEL_NODE_PARAMS launch{};
    if (!DRIVER_OK(cuGraphKernelNodeGetParams, node, &launch)) {
        return {};
    }
    raw::KernelParams params = readKernel(launch);
    const auto attribute = [&](CUkernelNodeAttrID id) {
        CUkernelNodeAttrValue value{};
        return DRIVER_OK(cuGraphKernelNodeGetAttribute, node, id, &value) ? value : CUkernelNodeAttrValue{};
    };
    const auto cluster = attribute(CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION).clusterDim;
    params.cluster = {cluster.x, cluster.y, cluster.z};
    params.cooperative = attribute(CU_LAUNCH_ATTRIBUTE_COOPERATIVE).cooperative != 0;
    params.priority = attribute(CU_LAUNCH_ATTRIBUTE_PRIORITY).priority;
    params.isDeviceUpdatable =
        attribute(CU_LAUNCH_ATTRIBUTE_DEVICE_UPDATABLE_KERNEL_NODE).deviceUpdatableKernelNode.deviceUpdatable != 0;
    return params;
}

raw::Params ParamsReader::read(CUgraphNode node, CUgraphNodeType type) {
    CUevent event = nullptr;
    switch (type) {
    case CU_GRAPH_NODE_TYPE_KERNEL:
        return readKernelNode(node);
    case CU_GRAPH_NODE_TYPE_MEMCPY: {
        CUDA_MEMCPY3D copy{};
        return DRIVER_OK(cuGraphMemcpyNodeGetParams, node, &copy) ? readMemcpy(copy) : raw::Params();
    }
    case CU_GRAPH_NODE_TYPE_MEMSET: {
        CUDA_MEMSET_NODE_PARAMS set{};
        return DRIVER_OK(cuGraphMemsetNodeGetParams, node, &set) ? readMemset(set) : raw::Params();
    }
    case CU_GRAPH_NODE_TYPE_MEM_ALLOC: {
        CUDA_MEM_ALLOC_NODE_PARAMS alloc{};
        if (!DRIVER_OK(cuGraphMemAllocNodeGetParams, node, &alloc)) {
            return {};
        }
        return raw::AllocParams{alloc.dptr, {alloc.bytesize}, static_cast<std::uint32_t>(alloc.poolProps.location.id)};
    }
    case CU_GRAPH_NODE_TYPE_MEM_FREE: {
        CUdeviceptr address = 0;
        return DRIVER_OK(cuGraphMemFreeNodeGetParams, node, &address) ? raw::FreeParams{address} : raw::Params();
    }
    case CU_GRAPH_NODE_TYPE_EVENT_RECORD:
        DRIVER(cuGraphEventRecordNodeGetEvent, node, &event);
        return raw::EventParams{numberOf(event)};
    case CU_GRAPH_NODE_TYPE_WAIT_EVENT:
        DRIVER(cuGraphEventWaitNodeGetEvent, node, &event);
        return raw::EventParams{numberOf(event)};
    case CU_GRAPH_NODE_TYPE_EXT_SEMAS_SIGNAL:
        return raw::OtherParams{m_spool.text("external semaphore signal")};
    case CU_GRAPH_NODE_TYPE_EXT_SEMAS_WAIT:
        return raw::OtherParams{m_spool.text("external semaphore wait")};
    case CU_GRAPH_NODE_TYPE_BATCH_MEM_OP:
        return raw::OtherParams{m_spool.text("batch of memory operations")};
    default:
        return {};
    }
}

raw::Params ParamsReader::read(const CUgraphNodeParams& params) {
    switch (params.type) {
    case CU_GRAPH_NODE_TYPE_KERNEL:
        return readKernel(params.kernel);
    case CU_GRAPH_NODE_TYPE_MEMCPY:
        return readMemcpy(params.memcpy.copyParams);
    case CU_GRAPH_NODE_TYPE_MEMSET:
        return readMemset(params.memset);
    case CU_GRAPH_NODE_TYPE_EVENT_RECORD:
        return raw::EventParams{numberOf(params.eventRecord.event)};
    case CU_GRAPH_NODE_TYPE_WAIT_EVENT:
        return raw::EventParams{numberOf(params.eventWait.event)};
    default:
        return {};
    }
}

std::string ParamsReader::symbolOf(const raw::KernelParams& kernel) const {
    const auto found = std::ranges::find_if(
        m_functions, [&](const auto& function) { return function.second.facts.symbol == kernel.symbol; });
    return found != m_functions.end() ? found->second.symbol : std::string();
}

} // namespace heddle::recorder
