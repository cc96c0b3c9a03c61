#pragma once

#include "engine/gpu/compile/Tokens.h"
#include "engine/model/KernelFacts.h"

#include <map>
#include <set>

namespace heddle::cuda {

/// PTX, parsed once. The text must outlive it.
class PtxModule {
public:
    explicit PtxModule(std::string_view ptx);
    PtxModule(const PtxModule&) = delete;
    PtxModule& operator=(const PtxModule&) = delete;

    /// Each entry's symbol, parameter sizes, limits and shared memory, and whether it or anything that it calls waits
    /// or triggers. PTX has no names or types for parameters.
    const std::vector<KernelFacts>& kernels() const { return m_kernels; }
    /// The __device__ and __constant__ variables.
    std::vector<Variable> variables() const;
    /// For one of `kernels`, once its parameters' types are known: see PointerUses.h.
    void findPointerUses(KernelFacts& kernel) const;

private:
    void addVariable(Tokens declaration);
    void addFunction(Tokens header, Tokens body);
    void followCalls(KernelFacts& kernel) const;

    std::vector<Token> m_tokens;
    std::vector<KernelFacts> m_kernels;
    std::map<std::string_view, Tokens> m_bodies;
    std::map<std::string_view, Bytes> m_shared;
    std::set<std::string_view> m_dynamicShared;
    std::map<std::string_view, Variable> m_variables;
};

} // namespace heddle::cuda
