#include "engine/gpu/execute/Resources.h"

#include "engine/gpu/compile/Inspect.h"
#include "engine/gpu/execute/NodeParams.h"
#include "engine/gpu/measure/Stamps.h"
#include "engine/gpu/replay/SavedMemory.h"

#include <thread>

namespace heddle::cuda {
namespace {

template <class Key, class T, class Make>
std::shared_ptr<T> findOrMake(std::map<Key, std::weak_ptr<T>>& known, const Key& key, const Make& make) {
    std::shared_ptr<T> resource = known[key].lock();
    if (!resource) {
        std::erase_if(known, [](const auto& entry) { return entry.second.expired(); });
        known[key] = resource = make();
    }
    return resource;
}

} // namespace

Resources::Resources(const Gpu& gpu)
    : m_gpu(gpu), m_journal([start = std::chrono::steady_clock::now()] {
          return Nanoseconds(std::chrono::steady_clock::now() - start);
      }) {}

const KernelFacts* Revision::factsOf(const Node& node) const {
    return node.as<Kernel>() != nullptr ? document.facts.value()->find(node.as<Kernel>()->function) : nullptr;
}

std::shared_ptr<Module> Resources::module(const Document& document, const KernelFacts& kernel, Stamping stamping) {
    if (isSaved(kernel.name)) {
        return saved().module(kernel.file);
    }
    const SourceFacts& facts = *document.facts.value();
    const std::string binary = kernel.isPrecompiled ? kernel.file : "";
    const auto sourceHas = [&](bool KernelFacts::* fact) {
        return std::ranges::any_of(facts.kernels,
                                   [&](const KernelFacts& one) { return !one.isPrecompiled && one.*fact; });
    };
    const bool canStamp =
        !kernel.isPrecompiled && (sourceHas(&KernelFacts::waits) || sourceHas(&KernelFacts::triggers));
    const bool isSecond =
        canStamp && stamping == Stamping::Off && !sourceHas(&KernelFacts::usesGlobals) &&
        std::ranges::all_of(document.buffers, [](const Buffer& buffer) { return buffer.variable.empty(); });
    const Stamping used = canStamp && !isSecond ? Stamping::On : Stamping::Off;
    auto module = findOrMake(m_modules, std::tuple(facts.sourceHash, facts.instances, binary, used), [&] {
        if (!kernel.isPrecompiled) {
            Code code = document.code();
            code.instances = facts.instances;
            return std::make_shared<Module>(m_gpu, withoutInstancesIn(std::move(code), facts), stampPrelude(used));
        }
        const LinkedFile* file = document.linked.find(binary);
        if (file == nullptr || file->contents->empty()) {
            throw Error(fmt::format("{} has not been read; a recording does not hold compiled files", binary));
        }
        return std::make_shared<Module>(m_gpu, *file);
    });
    if (isSecond) {
        m_unstamped = module;
    }
    return module;
}

std::set<std::shared_ptr<Module>> Resources::modules(const Revision& revision) {
    std::set<const KernelFacts*> seen;
    std::set<std::shared_ptr<Module>> needed;
    for (const auto& node : revision.topology.graph().nodes) {
        if (node->kind() == Kind::Call) {
            onBehalfOf(node->name, [&] { hostCode(revision.document); });
            break;
        }
    }
    for (const auto& node : revision.topology.graph().nodes) {
        if (const KernelFacts* kernel = revision.factsOf(*node); kernel != nullptr && seen.insert(kernel).second) {
            needed.insert(module(revision.document, *kernel));
        }
    }
    return needed;
}

const HostCode& Resources::hostCode(const Document& document) {
    if (!document.linked.allowsHostCode) {
        throw Error("it calls the document's host code, which is not built or run until you agree");
    }
    return m_hostCode.try_emplace(hashOfCode({}, document.build, document.linked.files), m_gpu, document).first->second;
}

std::shared_ptr<Storage> Resources::storageOfVariable(const Document& document, const Buffer& buffer) {
    const SourceFacts& facts = *document.facts.value();
    const auto variable = std::ranges::find(facts.variables, buffer.variable, &Variable::name);
    if (variable == facts.variables.end()) {
        throw Error(fmt::format("the code has no variable called {}", buffer.variable));
    }
    const std::shared_ptr<Module> owner = module(document, {});
    const CUdeviceptr address = owner->variable(variable->symbol.c_str(), buffer.size());
    return findOrMake(
        m_storage,
        std::tuple(BufferName(fmt::format("{} at {}", buffer.name.text, address)), buffer.size(), buffer.memory),
        [&] { return std::make_shared<Storage>(Storage::View{address, MemoryKind::Device, owner}); });
}

std::shared_ptr<Storage> Resources::storage(const Document& document, const Buffer& buffer) {
    if (!buffer.variable.empty()) {
        return storageOfVariable(document, buffer);
    }
    if (buffer.saved) {
        return std::make_shared<Storage>(Storage::View{saved().addressOf(buffer), buffer.memory});
    }
    return findOrMake(m_storage, std::tuple(buffer.name, buffer.size(), buffer.memory),
                      [&] { return makeStorage(buffer); });
}

std::shared_ptr<Storage> Resources::makeStorage(const Buffer& buffer) {
    // The memory may be held by an attachment that was just released, whose destructor the driver runs a moment later.
    for (bool retry = true;; retry = false) {
        try {
            return buffer.memory == MemoryKind::Pool ? std::make_shared<Storage>(m_memory, buffer)
                                                     : std::make_shared<Storage>(buffer.size(), buffer.memory);
        } catch (const DriverError& error) {
            if (error.result != CUDA_ERROR_OUT_OF_MEMORY || !retry) {
                throw Error(
                    fmt::format("buffer {} needs {} of {} memory, but {}", buffer.name.text, formatBytes(buffer.size()),
                                spell(buffer.memory),
                                error.result == CUDA_ERROR_OUT_OF_MEMORY && buffer.memory != MemoryKind::Pinned
                                    ? m_memory.shortage(buffer.memory == MemoryKind::Pool ? bufferPool : SourceId{})
                                    : error.what()));
            }
            std::this_thread::sleep_for(std::chrono::milliseconds(50));
            m_attachments.collect();
        }
    }
}

std::shared_ptr<CUevent_st> Resources::event(const EventName& name) {
    return findOrMake(m_events, name, [] { return std::shared_ptr<CUevent_st>(makeEvent(CU_EVENT_DISABLE_TIMING)); });
}

SavedMemory& Resources::saved() const {
    return m_saved != nullptr ? *m_saved : throw Error("it belongs to a snapshot, and this document is none");
}

Module& Resources::stampCollector() {
    if (!m_stampCollector) {
        m_stampCollector = makeStampCollector(m_gpu);
    }
    return *m_stampCollector;
}

Stopwatch& Resources::stopwatch() {
    return m_stopwatch ? *m_stopwatch : m_stopwatch.emplace(m_gpu);
}

} // namespace heddle::cuda
