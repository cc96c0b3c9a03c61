#include "engine/gpu/execute/NodeParams.h"

#include "engine/gpu/toolkit/NodeTypes.h"
#include "engine/model/Extent.h"
#include "engine/model/TensorMap.h"

#include <bit>
#include <cstring>

namespace heddle::cuda {
namespace {

unsigned narrowed(std::uint64_t value) {
    if (!std::in_range<unsigned>(value)) {
        throw Error(fmt::format("{} does not fit in 32 bits", value));
    }
    return static_cast<unsigned>(value);
}

} // namespace

NodeParams::NodeParams(Resources& resources, const Document& document, const Bindings& bindings, const Node& node,
                       const Attachment* same)
    : m_ownLookups(std::in_place, resources, document), m_lookups(*m_ownLookups), m_bindings(bindings), m_node(node) {
    m_attachment.host = same != nullptr ? same->host : nullptr;
    fill();
    m_ownLookups->forget();
}

NodeParams::NodeParams(Lookups& lookups, const Bindings& bindings, const Node& node)
    : m_lookups(lookups), m_bindings(bindings), m_node(node) {
    fill();
}

void NodeParams::fill() {
    // The driver refuses a struct in which any unused byte is not zero.
    std::memset(&m_raw, 0, sizeof m_raw);
    if (m_bindings.emptied.contains(m_node.name)) {
        m_raw.type = CU_GRAPH_NODE_TYPE_EMPTY;
        return;
    }
    std::visit([this](const auto& operation) { this->fill(operation); }, m_node.operation);
    m_raw.type =
        m_node.kind() == Kind::Call ? CU_GRAPH_NODE_TYPE_GRAPH : toolkit::nodeTypes.at(m_node.operation.index());
}

CUdeviceptr NodeParams::addressOf(const BufferRef& reference) {
    KnownBuffer& known = m_lookups.buffer(reference.buffer);
    const Buffer& used = known.declared;
    const std::uint64_t offset = (sizeOf(used.type) * reference.offset).value;
    if (used.memory != MemoryKind::Graph) {
        if (!known.storage) {
            known.storage = m_resources.storage(m_document, used);
        }
        return m_attachment.buffers.emplace_back(known.storage)->address() + offset;
    }
    const auto allocation = m_bindings.allocations.find(used.name);
    if (allocation == m_bindings.allocations.end()) {
        throw Error(fmt::format("no alloc node before it makes {}", used.name.text));
    }
    return allocation->second + offset;
}

std::uint64_t NodeParams::movedBy(const BufferName& name) {
    const std::optional<SavedTensor>& saved = buffer(name).saved;
    return saved ? addressOf({name}) - saved->address
                 : throw Error(fmt::format("{} is not a tensor of a snapshot", name.text));
}

CUgraphConditionalHandle NodeParams::conditionOf(const NodeName& name) const {
    const auto found = m_bindings.conditions.find(name);
    if (found == m_bindings.conditions.end()) {
        throw Error(fmt::format("there is no conditional node called \"{}\"", name.text));
    }
    return found->second;
}

void NodeParams::encodeTensorMap(const StructArgument& fields, void* to) {
    // The copies move bits, so a signed type that the driver lacks goes as the unsigned one.
    constexpr std::array types{
        CU_TENSOR_MAP_DATA_TYPE_UINT8,    CU_TENSOR_MAP_DATA_TYPE_UINT8,   CU_TENSOR_MAP_DATA_TYPE_UINT16,
        CU_TENSOR_MAP_DATA_TYPE_UINT16,   CU_TENSOR_MAP_DATA_TYPE_INT32,   CU_TENSOR_MAP_DATA_TYPE_UINT32,
        CU_TENSOR_MAP_DATA_TYPE_INT64,    CU_TENSOR_MAP_DATA_TYPE_UINT64,  CU_TENSOR_MAP_DATA_TYPE_FLOAT16,
        CU_TENSOR_MAP_DATA_TYPE_BFLOAT16, CU_TENSOR_MAP_DATA_TYPE_FLOAT32, CU_TENSOR_MAP_DATA_TYPE_FLOAT64};
    const TensorMap map = tensorMapOf(fields, m_document);
    std::array<cuuint64_t, 2> strides{};
    std::ranges::transform(map.pitches, strides.begin(),
                           [&](std::uint64_t pitch) { return (sizeOf(map.type) * pitch).value; });
    const std::array<cuuint32_t, 3> steps{1, 1, 1};
    const auto swizzle = static_cast<CUtensorMapSwizzle>(std::bit_width(map.swizzle.value / 32));
    CUtensorMap encoded{};
    CU(cuTensorMapEncodeTiled, &encoded, types.at(static_cast<std::size_t>(map.type)), map.sizes.size(),
       reinterpret_cast<void*>(addressOf(map.data)), map.sizes.data(), strides.data(), map.box.data(), steps.data(),
       CU_TENSOR_MAP_INTERLEAVE_NONE, swizzle, CU_TENSOR_MAP_L2_PROMOTION_NONE, CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE);
    std::memcpy(to, &encoded, sizeof encoded);
}

void NodeParams::pack(const Kernel& invocation, const ArgumentLayout& layout) {
    m_arguments.emplace(
        invocation, layout,
        ArgumentBlock::Resolver{[this](const BufferRef& start) { return addressOf(start); },
                                [this](const NodeName& name) { return conditionOf(name); },
                                [this](const BufferName& name) { return movedBy(name); },
                                [this](const StructArgument& fields, void* to) { encodeTensorMap(fields, to); }});
    // The kernel reaches these by pointers of its own, so they too must stay where they are.
    for (const auto* declared : {&invocation.reads, &invocation.writes}) {
        for (std::size_t index = 0; *declared && index < (*declared)->size(); ++index) {
            addressOf((**declared)[index].start);
        }
    }
}

void NodeParams::fill(const Call& call) {
    const KernelFacts* function = m_document.facts.value()->find(call.function);
    if (function == nullptr || !function->isCall) {
        throw Error(fmt::format("the host code has no function called \"{}\"", call.function.text));
    }
    const HostCode& code = m_resources.hostCode(m_document);
    pack(call, ArgumentLayout(*function));
    m_child = code.capture(*function, m_arguments.value().pointers());
    m_raw.graph.graph = m_child.graph.get();
}

void NodeParams::fill(const Kernel& kernel) {
    const KnownKernel& known = m_lookups.kernel(kernel.function);
    m_attachment.module = known.module;
    pack(kernel, known.layout);
    auto& launch = m_raw.kernel;
    launch.func = known.function;
    launch.gridDimX = narrowed(kernel.grid.x);
    launch.gridDimY = narrowed(kernel.grid.y);
    launch.gridDimZ = narrowed(kernel.grid.z);
    launch.blockDimX = narrowed(kernel.block.x);
    launch.blockDimY = narrowed(kernel.block.y);
    launch.blockDimZ = narrowed(kernel.block.z);
    launch.sharedMemBytes = narrowed(kernel.sharedMemory.value);
    if (known.takesBlock) {
        m_blockSize = std::get<RawArgument>(kernel.arguments.front()).bytes.size();
        m_extra = {CU_LAUNCH_PARAM_BUFFER_POINTER, *m_arguments.value().pointers(), CU_LAUNCH_PARAM_BUFFER_SIZE,
                   &m_blockSize, CU_LAUNCH_PARAM_END};
        launch.extra = m_extra.data();
    } else {
        launch.kernelParams = m_arguments.value().pointers();
    }
}

void NodeParams::fill(const Memcpy& copy) {
    m_raw.memcpy.copyCtx = m_resources.gpu().context();
    CUDA_MEMCPY3D& rows = m_raw.memcpy.copyParams;
    rows.srcMemoryType = rows.dstMemoryType = CU_MEMORYTYPE_UNIFIED;
    rows.srcDevice = addressOf(copy.from);
    rows.dstDevice = addressOf(copy.to);
    const MemcpyExtents extents = extentsOf(copy, m_document).value();
    rows.WidthInBytes = extents.from.width.value;
    rows.Height = copy.rows;
    rows.Depth = 1;
    if (copy.rows > 1) {
        rows.srcPitch = extents.from.pitch.value;
        rows.dstPitch = extents.to.pitch.value;
        rows.srcHeight = rows.dstHeight = copy.rows;
    }
}

void NodeParams::fill(const Memset& set) {
    const auto pattern = memsetPatternOf(set.value, buffer(set.target.buffer).type);
    if (!pattern) {
        throw Error(fmt::format("a memset cannot write {} into {}", toText(set.value), set.target.buffer.text));
    }
    const Extent extent = extentOf(set, m_document).value();
    m_raw.memset.dst = addressOf(set.target);
    m_raw.memset.pitch = extent.pitch.value;
    m_raw.memset.value = pattern->bits;
    m_raw.memset.elementSize = pattern->size.value;
    m_raw.memset.width = extent.width.value / pattern->size.value;
    m_raw.memset.height = extent.rows;
    m_raw.memset.ctx = m_resources.gpu().context();
}

void NodeParams::fill(const Host& host) {
    const Buffer* used = host.buffer ? m_document.find(*host.buffer) : nullptr;
    const bool pinned = used != nullptr && used->memory == MemoryKind::Pinned;
    if (!m_attachment.host) {
        m_attachment.host = std::make_shared<HostFunction>(host, pinned ? *used : Buffer{},
                                                           pinned ? m_resources.storage(m_document, *used) : nullptr);
    }
    m_raw.host.fn = HostFunction::call;
    m_raw.host.userData = m_attachment.host.get();
}

void NodeParams::fill(const EventRecord& record) {
    m_attachment.event = m_resources.event(record.event);
    m_raw.eventRecord.event = m_attachment.event.get();
}

void NodeParams::fill(const EventWait& wait) {
    m_attachment.event = m_resources.event(wait.event);
    m_raw.eventWait.event = m_attachment.event.get();
}

void NodeParams::fill(const Alloc& alloc) {
    m_raw.alloc.poolProps.allocType = CU_MEM_ALLOCATION_TYPE_PINNED;
    m_raw.alloc.poolProps.location.type = CU_MEM_LOCATION_TYPE_DEVICE;
    m_raw.alloc.poolProps.location.id = m_resources.gpu().device();
    m_raw.alloc.bytesize = buffer(alloc.buffer).size().value;
}

void NodeParams::fill(const Free& free) {
    m_raw.free.dptr = addressOf({free.buffer});
}

void NodeParams::fill(const Child& /*child*/) {
    // The driver copies this graph; the copy is then filled and edited in place, like a conditional's body.
    m_child.graph = makeGraph();
    m_raw.graph.graph = m_child.graph.get();
}

void NodeParams::fill(const Conditional& conditional) {
    m_raw.conditional.handle = conditionOf(m_node.name);
    m_raw.conditional.type = conditional.type == ConditionType::While    ? CU_GRAPH_COND_TYPE_WHILE
                             : conditional.type == ConditionType::Switch ? CU_GRAPH_COND_TYPE_SWITCH
                                                                         : CU_GRAPH_COND_TYPE_IF;
    m_raw.conditional.size = bodyCount(conditional);
    m_raw.conditional.ctx = m_resources.gpu().context();
}

void NodeParams::fill(const Other& /*other*/) {
    throw Error("Heddle shows this kind of node, but cannot build it");
}

std::vector<CUgraph> NodeParams::bodiesOf(CUgraphNode added) const {
    std::vector<CUgraph> bodies;
    if (m_raw.type == CU_GRAPH_NODE_TYPE_GRAPH) {
        CU(cuGraphChildGraphNodeGetGraph, added, &bodies.emplace_back());
    } else if (m_raw.type == CU_GRAPH_NODE_TYPE_CONDITIONAL) {
        bodies.assign(m_raw.conditional.phGraph_out, m_raw.conditional.phGraph_out + m_raw.conditional.size);
    }
    return bodies;
}

void NodeParams::complete(CUgraphNode added, Bindings& bindings) const {
    if (const auto* kernel = m_node.as<Kernel>()) {
        for (const CUlaunchAttribute& attribute : launchAttributes(*kernel)) {
            CU(cuGraphKernelNodeSetAttribute, added, attribute.id, &attribute.value);
        }
    } else if (const auto* alloc = m_node.as<Alloc>()) {
        bindings.allocations[alloc->buffer] = m_raw.alloc.dptr;
    }
}

std::vector<CUlaunchAttribute> launchAttributes(const Kernel& kernel) {
    std::vector<CUlaunchAttribute> attributes;
    const auto add = [&](CUlaunchAttributeID id) -> CUlaunchAttributeValue& {
        return attributes.emplace_back(CUlaunchAttribute{.id = id}).value;
    };
    if (kernel.cluster) {
        add(CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION).clusterDim = {
            narrowed(kernel.cluster->x), narrowed(kernel.cluster->y), narrowed(kernel.cluster->z)};
    }
    if (kernel.cooperative) {
        add(CU_LAUNCH_ATTRIBUTE_COOPERATIVE).cooperative = 1;
    }
    if (kernel.priority != 0) {
        add(CU_LAUNCH_ATTRIBUTE_PRIORITY).priority = kernel.priority;
    }
    return attributes;
}

CUgraphConditionalHandle makeCondition(const Gpu& gpu, CUgraph graph, const Conditional& conditional) {
    CUgraphConditionalHandle condition = 0;
    CU(cuGraphConditionalHandleCreate, &condition, graph, gpu.context(), conditional.initial.value_or(0),
       conditional.initial ? CU_GRAPH_COND_ASSIGN_DEFAULT : 0);
    return condition;
}

CUDA_GRAPH_INSTANTIATE_PARAMS instantiateParams(const InstantiateFlags& flags, CUstream uploadOn) {
    const cuuint64_t bits = (flags.autoFree ? CUDA_GRAPH_INSTANTIATE_FLAG_AUTO_FREE_ON_LAUNCH : 0) |
                            (flags.nodePriority ? CUDA_GRAPH_INSTANTIATE_FLAG_USE_NODE_PRIORITY : 0) |
                            (flags.upload ? CUDA_GRAPH_INSTANTIATE_FLAG_UPLOAD : 0) |
                            (flags.deviceLaunch ? CUDA_GRAPH_INSTANTIATE_FLAG_DEVICE_LAUNCH : 0);
    return {.flags = bits, .hUploadStream = flags.upload ? uploadOn : nullptr};
}

} // namespace heddle::cuda
