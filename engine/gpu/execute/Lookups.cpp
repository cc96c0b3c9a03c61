#include "engine/gpu/execute/Lookups.h"

namespace heddle::cuda {

const KnownKernel& Lookups::kernel(const FunctionName& name) {
    if (const auto found = m_kernels.find(name.text); found != m_kernels.end()) {
        return found->second;
    }
    const KernelFacts* facts = m_document.facts.value()->find(name);
    if (facts == nullptr) {
        throw Error(fmt::format("the source has no kernel called \"{}\"", name.text));
    }
    KnownKernel known{ArgumentLayout(*facts), m_resources.module(m_document, *facts, m_stamping)};
    known.takesBlock = isSaved(name) && facts->parameters.size() == 1 && !known.module->takes(*facts);
    known.function = known.takesBlock ? known.module->function(facts->symbol) : known.module->function(*facts);
    return m_kernels.emplace(name.text, std::move(known)).first->second;
}

KnownBuffer& Lookups::buffer(const BufferName& name) {
    if (const auto found = m_buffers.find(name.text); found != m_buffers.end()) {
        return found->second;
    }
    const Buffer* declared = m_document.find(name);
    if (declared == nullptr) {
        throw Error(fmt::format("there is no buffer called \"{}\"", name.text));
    }
    return m_buffers.emplace(name.text, KnownBuffer{*declared}).first->second;
}

void Lookups::forget() {
    m_kernels.clear();
    m_buffers.clear();
}

} // namespace heddle::cuda
