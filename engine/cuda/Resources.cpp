#include "engine/cuda/Resources.h"

#include "engine/cuda/Stamps.h"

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

std::shared_ptr<Module> Resources::module(const Document& document) {
    return findOrMake(m_modules, document.facts.value()->sourceHash,
                      [&] { return std::make_shared<Module>(m_gpu, *document.source, stampPrelude()); });
}

std::shared_ptr<Storage> Resources::storage(const Buffer& buffer) {
    try {
        return findOrMake(m_storage, std::tuple(buffer.name, buffer.size(), buffer.memory),
                          [&] { return std::make_shared<Storage>(m_gpu, buffer.size(), buffer.memory); });
    } catch (const DriverError& error) {
        throw Error(fmt::format("buffer {} needs {} of {} memory, and {}", buffer.name.text, formatBytes(buffer.size()),
                                spell(buffer.memory), error.what()));
    }
}

std::shared_ptr<CUevent_st> Resources::event(const EventName& name) {
    return findOrMake(m_events, name, [] { return std::shared_ptr<CUevent_st>(makeEvent(CU_EVENT_DISABLE_TIMING)); });
}

Module& Resources::stampCollector() {
    if (!m_stampCollector) {
        m_stampCollector = makeStampCollector(m_gpu);
    }
    return *m_stampCollector;
}

} // namespace heddle::cuda
