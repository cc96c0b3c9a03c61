#pragma once

#include "engine/model/SourceLine.h"

#include <elfutils/libdwfl.h>

#include <memory>
#include <vector>

namespace heddle::source {

/// The functions of a program or a library, and its lines if it has debug information on this machine.
class Symbols {
public:
    /// A file that cannot be read has none. O(symbols log symbols).
    explicit Symbols(const std::string& path);

    /// Outermost first: the function around the address, and those that were inlined there. Files are as the compiler
    /// named them, and empty where the line is not known. Never empty.
    std::vector<SourceLine> linesAt(std::uint64_t address) const;

private:
    struct Function {
        std::uint64_t start = 0;
        std::uint64_t size = 0;
        const char* name = nullptr;
    };

    std::unique_ptr<Dwfl, void (*)(Dwfl*)> m_session;
    Dwfl_Module* m_module = nullptr;
    std::vector<Function> m_functions;
};

} // namespace heddle::source
