#pragma once

#include "engine/gpu/execute/Resources.h"
#include "engine/model/ArgumentBlock.h"

namespace heddle::cuda {

struct KnownKernel {
    ArgumentLayout layout;
    std::shared_ptr<Module> module;
    CUfunction function = nullptr;
    /// Its one argument holds all the parameters, as a library passed them through `extra`.
    bool takesBlock = false;
};

struct KnownBuffer {
    const Buffer& declared;
    /// Null until something needs its address.
    std::shared_ptr<Storage> storage;
};

/// What a document's names stand for, found once for all the nodes that use them. It keeps that alive, so it should
/// last no longer than one build.
class Lookups {
public:
    Lookups(Resources& resources, const Document& document, Stamping stamping = Stamping::On)
        : m_resources(resources), m_document(document), m_stamping(stamping) {}

    Resources& resources() const { return m_resources; }
    const Document& document() const { return m_document; }
    /// These throw Error for a name that the document lacks.
    const KnownKernel& kernel(const FunctionName& name);
    KnownBuffer& buffer(const BufferName& name);
    void forget();

private:
    Resources& m_resources;
    const Document& m_document;
    Stamping m_stamping;
    std::unordered_map<std::string, KnownKernel> m_kernels;
    std::unordered_map<std::string, KnownBuffer> m_buffers;
};

} // namespace heddle::cuda
