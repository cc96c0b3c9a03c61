#pragma once

#include "engine/formats/Text.h"
#include "engine/trace/WorkNames.h"

namespace heddle::importing {

/// Adds each distinct name to a trace once, so that it is demangled once.
class NameTable {
public:
    explicit NameTable(Trace& trace) : m_names(trace.names) {}

    Ref<WorkName> kernel(std::string_view name) {
        return interned(m_known, name, [&] { return addTo(m_names, nameOfKernel(name)); });
    }

    /// From "Memcpy HtoD (Pinned -> Device)" or "Memset".
    Ref<WorkName> transfer(Kind kind, std::string_view name) {
        return interned(m_known, name, [&] {
            return addTo(m_names, WorkName{.whole = std::string(name),
                                           .brief = std::string(name.substr(0, name.find(" ("))),
                                           .family = std::string(spell(kind))});
        });
    }

private:
    std::vector<WorkName>& m_names;
    TextMap<Ref<WorkName>> m_known;
};

} // namespace heddle::importing
