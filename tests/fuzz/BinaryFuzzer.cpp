#include "engine/gpu/compile/Binary.h"
#include "engine/gpu/compile/Ptx.h"
#include "engine/gpu/compile/Signature.h"
#include "tests/fuzz/Input.h"

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
    using namespace heddle;
    const std::string_view contents(data, size);
    fuzz::mayRefuse([&] {
        for (const KernelFacts& kernel : cuda::kernelsInBinary(contents)) {
            cuda::demangleSignature(kernel.symbol);
        }
    });
    fuzz::mayRefuse([&] {
        cuda::kernelsWithWaits(contents);
        cuda::variablesInCubin(contents);
    });
    const cuda::PtxModule module(contents);
    for (KernelFacts kernel : module.kernels()) {
        for (Parameter& parameter : kernel.parameters) {
            parameter.type = "float*";
        }
        module.findPointerUses(kernel);
    }
    return 0;
}
