#include "engine/gpu/execute/HostCode.h"

#include "engine/base/TemporaryFolder.h"
#include "engine/gpu/compile/HostLibrary.h"
#include "engine/gpu/execute/Dependencies.h"

#include <algorithm>
#include <csignal>
#include <map>
#include <unistd.h>

namespace heddle::cuda {

namespace {

Library buildAndLoad(const Gpu& gpu, const Document& document) {
    const TemporaryFolder folder("heddle-host-");
    return Library::fromUser(
        buildHostLibrary(document.code(), document.facts.value()->kernels, gpu.info().capability, folder.path()));
}

/// While it lives, a crash names the function on standard error, which the client shows.
class CrashNotice {
public:
    explicit CrashNotice(const FunctionName& function) {
        text() = fmt::format("The function {} of the host code crashed.\n", function.text);
        struct sigaction action{};
        action.sa_flags = static_cast<int>(SA_RESETHAND);
        action.sa_handler = [](int number) {
            [[maybe_unused]] const auto written = write(STDERR_FILENO, text().data(), text().size());
            raise(number);
        };
        for (std::size_t index = 0; index < signals.size(); ++index) {
            sigaction(signals.at(index), &action, &m_former.at(index));
        }
    }
    CrashNotice(const CrashNotice&) = delete;
    CrashNotice& operator=(const CrashNotice&) = delete;
    ~CrashNotice() {
        for (std::size_t index = 0; index < signals.size(); ++index) {
            sigaction(signals.at(index), &m_former.at(index), nullptr);
        }
    }

private:
    static constexpr std::array signals{SIGSEGV, SIGBUS, SIGABRT, SIGFPE, SIGILL};

    static std::string& text() {
        static std::string notice;
        return notice;
    }

    std::array<struct sigaction, signals.size()> m_former{};
};

std::vector<CapturedNode> describeCaptured(CUgraph graph) {
    const std::vector<CUgraphNode> handles = nodesOf(graph);
    std::map<CUgraphNode, std::uint32_t> positions;
    std::vector<CapturedNode> nodes;
    for (CUgraphNode handle : handles) {
        CapturedNode node{.kind = kindOfNode(handle)};
        if (node.kind == Kind::Alloc || node.kind == Kind::Free || node.kind == Kind::Conditional) {
            throw Error(fmt::format("the call makes {} node, which a child graph cannot hold",
                                    node.kind == Kind::Conditional ? "a conditional" : "an alloc or free") +
                        (node.kind == Kind::Conditional ? "" : ". Pass it a buffer as its workspace"));
        }
        if (node.kind == Kind::Kernel) {
            CUDA_KERNEL_NODE_PARAMS params{};
            const char* symbol = "";
            CU(cuGraphKernelNodeGetParams, handle, &params);
            checkDriver(params.func != nullptr ? CU_RAW(cuFuncGetName)(&symbol, params.func)
                                               : CU_RAW(cuKernelGetName)(&symbol, params.kern),
                        "cuFuncGetName");
            node.symbol = symbol;
            node.grid = {params.gridDimX, params.gridDimY, params.gridDimZ};
            node.block = {params.blockDimX, params.blockDimY, params.blockDimZ};
        }
        for (const Dependency& dependency : dependenciesOf(handle)) {
            if (const auto earlier = positions.find(dependency.from); earlier != positions.end()) {
                node.after.push_back({earlier->second, dependency.type});
            }
        }
        positions[handle] = nodes.size();
        nodes.push_back(std::move(node));
    }
    return nodes;
}

} // namespace

HostCode::HostCode(const Gpu& gpu, const Document& document) : m_library(buildAndLoad(gpu, document)) {}

// Relaxed mode lets a library make its handle on the first call.
CapturedCall HostCode::capture(const KernelFacts& function, void** arguments) const {
    HostEntry* entry = m_library.function<HostEntry>(entryOf(function).c_str());
    CU(cuStreamBeginCapture, m_stream.get(), CU_STREAM_CAPTURE_MODE_RELAXED);
    const CrashNotice notice(function.name);
    const char* failure = entry(m_stream.get(), arguments);
    CUgraph graph = nullptr;
    const CUresult ended = CU_RAW(cuStreamEndCapture)(m_stream.get(), &graph);
    CapturedCall call{Owned<CUgraph>(graph)};
    if (ended != CUDA_SUCCESS) {
        throw Error(fmt::format(
            "{} broke its capture ({}). A captured call must not synchronize or end the capture, and "
            "must join each stream that it forks",
            function.name.text, failure != nullptr ? failure : DriverError(ended, "cuStreamEndCapture").what()));
    }
    if (failure != nullptr) {
        throw Error(fmt::format("{} failed: {}", function.name.text, failure));
    }
    call.nodes = describeCaptured(graph);
    return call;
}

} // namespace heddle::cuda
