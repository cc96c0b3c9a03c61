// Support code for the class in exported C++. An export holds only the pieces that it needs.

// @piece throwOnError
inline void throwOnError(cudaError_t result, const char* step) {
    if (result != cudaSuccess) {
        throw std::runtime_error(std::string(step) + " failed: " + cudaGetErrorString(result));
    }
}

// @piece Owned DestroyWith
template <auto destroy>
struct DestroyWith {
    template <class Handle>
    void operator()(Handle handle) const {
        destroy(handle);
    }
};
template <class Handle, auto destroy>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, DestroyWith<destroy>>;

// @piece exactly
/// For a number that comes from the constants: throws unless the type holds it.
template <class Integer, class Value>
Integer exactly(Value value) {
    const auto wide = static_cast<long double>(value);
    if (wide != std::floor(wide) || wide < std::numeric_limits<Integer>::min() ||
        wide > std::numeric_limits<Integer>::max()) {
        throw std::range_error("the constants give " + std::to_string(value) + ", which its field cannot hold");
    }
    return static_cast<Integer>(value);
}

// @piece toElement
/// An integer type drops the fraction and wraps.
template <class Element, class Value>
Element toElement(Value value) {
    if constexpr (!std::is_integral_v<Element>) {
        return static_cast<Element>(static_cast<double>(value));
    } else if constexpr (std::is_integral_v<Value>) {
        return static_cast<Element>(value);
    } else {
        const auto magnitude = static_cast<std::uint64_t>(std::fmod(std::abs(value), 0x1p64));
        return static_cast<Element>(value < 0 ? 0 - magnitude : magnitude);
    }
}

// @piece AnyPointer
/// Converts to the pointer type of a kernel's parameter, where that is not the buffer's.
struct AnyPointer {
    void* address;

    template <class Target>
    operator Target*() const {
        return static_cast<Target*>(address);
    }
};

// @piece setMember
/// Converts to the member's type, which may be an enumeration or a pointer to another type.
template <class Member, class Value>
void setMember(Member& member, Value value) {
    if constexpr (std::is_pointer_v<Value>) {
        member = reinterpret_cast<Member>(value);
    } else {
        member = static_cast<Member>(value);
    }
}

// @piece besideThisFile
inline std::filesystem::path besideThisFile(const char* path) {
    return std::filesystem::path(__FILE__).parent_path() / path;
}

// @piece Library loadLibrary kernelIn
using Library = Owned<cudaLibrary_t, cudaLibraryUnload>;

inline Library loadLibrary(const std::filesystem::path& file) {
    cudaLibrary_t library = nullptr;
    throwOnError(cudaLibraryLoadFromFile(&library, file.c_str(), nullptr, nullptr, 0, nullptr, nullptr, 0),
                 ("loading " + file.string()).c_str());
    return Library(library);
}

inline cudaKernel_t kernelIn(const Library& library, const char* symbol) {
    cudaKernel_t kernel = nullptr;
    throwOnError(cudaLibraryGetKernel(&kernel, library.get(), symbol), symbol);
    return kernel;
}

// @piece Event makeEvent
using Event = Owned<cudaEvent_t, cudaEventDestroy>;

inline Event makeEvent(unsigned flags = cudaEventDisableTiming) {
    cudaEvent_t event = nullptr;
    throwOnError(cudaEventCreateWithFlags(&event, flags), "cudaEventCreateWithFlags");
    return Event(event);
}

// @piece Definition Executable makeDefinition instantiate tryUpdate
using Definition = Owned<cudaGraph_t, cudaGraphDestroy>;
using Executable = Owned<cudaGraphExec_t, cudaGraphExecDestroy>;

inline Definition makeDefinition() {
    cudaGraph_t graph = nullptr;
    throwOnError(cudaGraphCreate(&graph, 0), "cudaGraphCreate");
    return Definition(graph);
}

inline Executable instantiate(const Definition& definition, unsigned long long flags) {
    cudaGraphExec_t executable = nullptr;
    throwOnError(cudaGraphInstantiate(&executable, definition.get(), flags), "cudaGraphInstantiate");
    return Executable(executable);
}

/// False if the driver refuses, which leaves the executable as it was.
inline bool tryUpdate(const Executable& executable, const Definition& definition) {
    cudaGraphExecUpdateResultInfo outcome{};
    if (cudaGraphExecUpdate(executable.get(), definition.get(), &outcome) == cudaSuccess) {
        return true;
    }
    cudaGetLastError(); // Otherwise the caller's next check would find the refusal.
    return false;
}

// @piece Dependency After
struct Dependency {
    Dependency(cudaGraphNode_t source, cudaGraphEdgeData data = {}) : from(source), edge(data) {}

    cudaGraphNode_t from;
    cudaGraphEdgeData edge;
};
using After = std::initializer_list<Dependency>;

// @piece addNode
inline cudaGraphNode_t addNode(cudaGraph_t graph, After after, cudaGraphNodeParams& params, const char* step) {
    std::vector<cudaGraphNode_t> sources;
    std::vector<cudaGraphEdgeData> edges;
    for (const Dependency& dependency : after) {
        sources.push_back(dependency.from);
        edges.push_back(dependency.edge);
    }
    cudaGraphNode_t node = nullptr;
    throwOnError(cudaGraphAddNode(&node, graph, sources.data(), edges.data(), sources.size(), &params), step);
    return node;
}

// @piece programmatic
/// The next kernel may start at this one's trigger. Its wait returns when this one has ended.
inline Dependency programmatic(cudaGraphNode_t kernel) {
    return {kernel, {.from_port = cudaGraphKernelNodePortProgrammatic, .type = cudaGraphDependencyTypeProgrammatic}};
}

// @piece programmaticAtLaunch
/// The next kernel may start once all blocks of this one have started. Its wait returns when this one has ended.
inline Dependency programmaticAtLaunch(cudaGraphNode_t kernel) {
    return {kernel,
            {.from_port = cudaGraphKernelNodePortLaunchCompletion, .type = cudaGraphDependencyTypeProgrammatic}};
}

// @piece launchOrder
/// The next node may start once all blocks of this kernel have started. Nothing orders their memory.
inline Dependency launchOrder(cudaGraphNode_t kernel) {
    return {kernel, {.from_port = cudaGraphKernelNodePortLaunchCompletion}};
}

// @piece Launch addLaunch
struct Launch {
    dim3 grid;
    dim3 block;
    unsigned sharedBytes = 0;
};

inline cudaGraphNode_t addLaunch(cudaGraph_t graph, After after, void* kernel, const Launch& launch, void** arguments) {
    if (launch.sharedBytes > 0) {
        cudaFuncAttributes limits{};
        throwOnError(cudaFuncGetAttributes(&limits, kernel), "cudaFuncGetAttributes");
        if (const int wanted = static_cast<int>(launch.sharedBytes); wanted > limits.maxDynamicSharedSizeBytes) {
            throwOnError(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, wanted),
                         "raising a kernel's limit of shared memory");
        }
    }
    const cudaKernelNodeParams params{kernel, launch.grid, launch.block, launch.sharedBytes, arguments, nullptr};
    cudaGraphNode_t node = nullptr;
    throwOnError(cudaGraphAddKernelNode(&node, graph, nullptr, 0, &params), "adding a kernel node");
    for (const Dependency& dependency : after) {
        throwOnError(cudaGraphAddDependencies(graph, &dependency.from, &node, &dependency.edge, 1), "adding an edge");
    }
    return node;
}

// @piece addKernel
/// The compiler checks the arguments against the kernel's parameters.
template <class... Parameters>
cudaGraphNode_t addKernel(cudaGraph_t graph, After after, void (*kernel)(Parameters...), const Launch& launch,
                          std::type_identity_t<Parameters>... arguments) {
    void* addresses[] = {&arguments..., nullptr};
    return addLaunch(graph, after, reinterpret_cast<void*>(kernel), launch, addresses);
}

// @piece addLoadedKernel
/// Nothing checks these arguments: each must have the very type of its parameter.
template <class... Arguments>
cudaGraphNode_t addLoadedKernel(cudaGraph_t graph, After after, cudaKernel_t kernel, const Launch& launch,
                                Arguments... arguments) {
    void* addresses[] = {&arguments..., nullptr};
    return addLaunch(graph, after, kernel, launch, addresses);
}

// @piece setCluster
inline void setCluster(cudaGraphNode_t kernel, dim3 blocks) {
    cudaLaunchAttributeValue value{};
    value.clusterDim = {blocks.x, blocks.y, blocks.z};
    throwOnError(cudaGraphKernelNodeSetAttribute(kernel, cudaLaunchAttributeClusterDimension, &value),
                 "setting a cluster size");
}

// @piece setCooperative
inline void setCooperative(cudaGraphNode_t kernel) {
    cudaLaunchAttributeValue value{};
    value.cooperative = 1;
    throwOnError(cudaGraphKernelNodeSetAttribute(kernel, cudaLaunchAttributeCooperative, &value),
                 "making a launch cooperative");
}

// @piece setPriority
inline void setPriority(cudaGraphNode_t kernel, int priority) {
    cudaLaunchAttributeValue value{};
    value.priority = priority;
    throwOnError(cudaGraphKernelNodeSetAttribute(kernel, cudaLaunchAttributePriority, &value), "setting a priority");
}

// @piece addCopy
/// Copies `rows` runs of `count` source elements. A pitch is in that buffer's elements; with 0, rows leave no gap.
template <class Target, class Source>
cudaGraphNode_t addCopy(cudaGraph_t graph, After after, Target* to, Source* from, std::size_t count,
                        std::size_t rows = 1, std::size_t toPitch = 0, std::size_t fromPitch = 0) {
    const std::size_t width = count * sizeof(Source);
    cudaGraphNodeParams params = {cudaGraphNodeTypeMemcpy};
    cudaMemcpy3DParms& copy = params.memcpy.copyParams;
    copy.dstPtr = make_cudaPitchedPtr(to, rows > 1 && toPitch > 0 ? toPitch * sizeof(Target) : width, width, rows);
    copy.srcPtr = make_cudaPitchedPtr(from, rows > 1 && fromPitch > 0 ? fromPitch * sizeof(Source) : width, width, rows);
    copy.extent = make_cudaExtent(width, rows, 1);
    copy.kind = cudaMemcpyDefault;
    return addNode(graph, after, params, "adding a memcpy node");
}

// @piece addSet
/// Sets `rows` runs of `count` elements, `pitch` elements apart; with 0, rows leave no gap.
template <class Element>
cudaGraphNode_t addSet(cudaGraph_t graph, After after, Element* target, std::type_identity_t<Element> value,
                       std::size_t count, std::size_t rows = 1, std::size_t pitch = 0) {
    unsigned halves[2] = {};
    std::memcpy(halves, &value, sizeof value);
    if (sizeof value == 8 && halves[0] != halves[1]) {
        throw std::range_error("a memset node repeats 32 bits, so both halves of a 64-bit value must be equal");
    }
    cudaGraphNodeParams params = {cudaGraphNodeTypeMemset};
    params.memset.dst = target;
    params.memset.value = halves[0];
    params.memset.elementSize = std::min<unsigned>(sizeof value, 4);
    params.memset.width = count * sizeof value / params.memset.elementSize;
    params.memset.height = rows;
    params.memset.pitch = (rows > 1 && pitch > 0 ? pitch : count) * sizeof value;
    return addNode(graph, after, params, "adding a memset node");
}

// @piece addHost
/// The work must make no CUDA call. It lives as long as `owner`, or any executable or launch made from that.
template <class Work>
cudaGraphNode_t addHost(cudaGraph_t graph, After after, const Definition& owner, Work work) {
    auto copy = std::make_unique<Work>(std::move(work));
    cudaUserObject_t object = nullptr;
    const cudaHostFn_t destroy = [](void* data) { delete static_cast<Work*>(data); };
    throwOnError(cudaUserObjectCreate(&object, copy.get(), destroy, 1, cudaUserObjectNoDestructorSync),
                 "cudaUserObjectCreate");
    cudaGraphNodeParams params = {cudaGraphNodeTypeHost};
    params.host.fn = [](void* data) { (*static_cast<Work*>(data))(); };
    params.host.userData = copy.release();
    const cudaError_t retained = cudaGraphRetainUserObject(owner.get(), object, 1, 0);
    cudaUserObjectRelease(object, 1);
    throwOnError(retained, "cudaGraphRetainUserObject");
    return addNode(graph, after, params, "adding a host node");
}

// @piece sleepMicroseconds
inline void sleepMicroseconds(double length) {
    std::this_thread::sleep_for(std::chrono::duration<double, std::micro>(length));
}

// @piece addToEach
template <class Element, class Value>
void addToEach(Element* elements, std::size_t count, Value amount) {
    for (Element* element = elements; element != elements + count; ++element) {
        if constexpr (std::is_integral_v<Element>) {
            *element = static_cast<Element>(static_cast<std::uint64_t>(*element) + toElement<std::uint64_t>(amount));
        } else {
            *element = toElement<Element>(static_cast<double>(*element) + amount);
        }
    }
}

// @piece printFirst hostNodesPrint
inline std::atomic<bool> hostNodesPrint = true;

template <class Element>
void printFirst(const char* name, const Element* elements, std::size_t count) {
    if (hostNodesPrint) {
        std::printf("%s =", name);
        for (std::size_t index = 0; index < std::min<std::size_t>(count, 8); ++index) {
            std::printf(" %.7g", static_cast<double>(elements[index]));
        }
        std::puts(count > 8 ? " ..." : "");
    }
}

// @piece addEmpty
inline cudaGraphNode_t addEmpty(cudaGraph_t graph, After after) {
    cudaGraphNodeParams params = {cudaGraphNodeTypeEmpty};
    return addNode(graph, after, params, "adding an empty node");
}

// @piece addEventRecord
inline cudaGraphNode_t addEventRecord(cudaGraph_t graph, After after, const Event& event) {
    cudaGraphNodeParams params = {cudaGraphNodeTypeEventRecord};
    params.eventRecord.event = event.get();
    return addNode(graph, after, params, "adding an event record node");
}

// @piece addEventWait
inline cudaGraphNode_t addEventWait(cudaGraph_t graph, After after, const Event& event) {
    cudaGraphNodeParams params = {cudaGraphNodeTypeWaitEvent};
    params.eventWait.event = event.get();
    return addNode(graph, after, params, "adding an event wait node");
}

// @piece addAlloc
/// The address is fixed here, and stays the same at every launch.
template <class Element>
cudaGraphNode_t addAlloc(cudaGraph_t graph, After after, Element*& address, std::size_t count) {
    cudaGraphNodeParams params = {cudaGraphNodeTypeMemAlloc};
    params.alloc.poolProps.allocType = cudaMemAllocationTypePinned;
    params.alloc.poolProps.location.type = cudaMemLocationTypeDevice;
    throwOnError(cudaGetDevice(&params.alloc.poolProps.location.id), "cudaGetDevice");
    params.alloc.bytesize = count * sizeof(Element);
    const cudaGraphNode_t node = addNode(graph, after, params, "adding an alloc node");
    address = static_cast<Element*>(params.alloc.dptr);
    return node;
}

// @piece addFree
inline cudaGraphNode_t addFree(cudaGraph_t graph, After after, void* address) {
    cudaGraphNodeParams params = {cudaGraphNodeTypeMemFree};
    params.free.dptr = address;
    return addNode(graph, after, params, "adding a free node");
}

// @piece LiveAllocations
/// Graph memory that a launch has left allocated.
class LiveAllocations {
public:
    LiveAllocations() = default;
    LiveAllocations(const LiveAllocations&) = delete;
    LiveAllocations& operator=(const LiveAllocations&) = delete;
    ~LiveAllocations() { waitAndFree(); }

    void hold(std::vector<void*> addresses) { m_addresses = std::move(addresses); }

    void freeOn(cudaStream_t stream) {
        for (void* address : std::exchange(m_addresses, {})) {
            throwOnError(cudaFreeAsync(address, stream), "cudaFreeAsync");
        }
    }

    void waitAndFree() noexcept {
        for (void* address : std::exchange(m_addresses, {})) {
            cudaDeviceSynchronize(); // cudaFree does not wait for the users of graph memory.
            cudaFree(address);
        }
    }

private:
    std::vector<void*> m_addresses;
};

// @piece Nested
/// A node and the graphs inside it, which it owns.
struct Nested {
    cudaGraphNode_t node;
    std::vector<cudaGraph_t> bodies;
};

// @piece addChild
inline Nested addChild(cudaGraph_t graph, After after) {
    const Definition empty = makeDefinition(); // The node takes a copy, which is then filled in place.
    cudaGraphNodeParams params = {cudaGraphNodeTypeGraph};
    params.graph.graph = empty.get();
    Nested child{addNode(graph, after, params, "adding a child node"), std::vector<cudaGraph_t>(1)};
    throwOnError(cudaGraphChildGraphNodeGetGraph(child.node, child.bodies.data()), "cudaGraphChildGraphNodeGetGraph");
    return child;
}

// @piece makeCondition addConditional
/// Without a value for the start of each launch, a kernel must set the condition.
inline cudaGraphConditionalHandle makeCondition(cudaGraph_t graph, std::optional<unsigned> initial = {}) {
    cudaGraphConditionalHandle condition = 0;
    throwOnError(cudaGraphConditionalHandleCreate(&condition, graph, initial.value_or(0),
                                                  initial ? cudaGraphCondAssignDefault : 0),
                 "cudaGraphConditionalHandleCreate");
    return condition;
}

inline Nested addConditional(cudaGraph_t graph, After after, cudaGraphConditionalHandle condition,
                             cudaGraphConditionalNodeType type, unsigned bodies) {
    cudaGraphNodeParams params = {cudaGraphNodeTypeConditional};
    params.conditional.handle = condition;
    params.conditional.type = type;
    params.conditional.size = bodies;
    const cudaGraphNode_t node = addNode(graph, after, params, "adding a conditional node");
    return {node, {params.conditional.phGraph_out, params.conditional.phGraph_out + bodies}};
}

