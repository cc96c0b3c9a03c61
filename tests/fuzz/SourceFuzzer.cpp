#include "engine/gpu/compile/Signature.h"
#include "engine/gpu/source/PythonText.h"
#include "engine/model/Includes.h"
#include "engine/trace/WorkNames.h"

#include <sstream>

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
    using namespace heddle;
    const std::string text(data, size);
    includesIn(text);
    cuda::declaredKernels(text);
    SourceFacts facts;
    cuda::addHostFunctions(facts, text);
    std::vector<std::string> lines;
    std::istringstream stream(text);
    for (std::string line; std::getline(stream, line);) {
        nameOfKernel(line);
        cuda::demangleSignature(line);
        lines.push_back(line);
    }
    const auto last = static_cast<std::uint32_t>(lines.size());
    source::qualifiedName(lines, {.function = "forward", .line = last});
    source::inductorOrigins(lines, last);
    return 0;
}
