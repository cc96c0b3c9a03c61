#include "engine/gpu/source/Symbols.h"

#include "engine/base/Demangle.h"

#include <dwarf.h>
#include <fcntl.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <filesystem>
#include <ranges>
#include <span>
#include <utility>

namespace heddle::source {
namespace {

/// libdw's own search would also ask the servers in DEBUGINFOD_URLS, and so tell them what the user runs.
int findDebugFile(Dwfl_Module* module, void** /*user*/, const char* /*name*/, Dwarf_Addr /*base*/, const char* file,
                  const char* link, GElf_Word /*checksum*/, char** /*found*/) {
    const unsigned char* id = nullptr;
    GElf_Addr place = 0;
    const int size = dwfl_module_build_id(module, &id, &place);
    const int beside = link != nullptr && file != nullptr
                           ? open((std::filesystem::path(file).parent_path() / link).c_str(), O_RDONLY | O_CLOEXEC)
                           : -1;
    return beside >= 0 || size < 2 ? beside
                                   : open(fmt::format("/usr/lib/debug/.build-id/{:02x}/{:02x}.debug", id[0],
                                                      fmt::join(id + 1, id + size, ""))
                                              .c_str(),
                                          O_RDONLY | O_CLOEXEC);
}

constexpr Dwfl_Callbacks debugFileCallbacks{nullptr, findDebugFile, dwfl_offline_section_address, nullptr};

std::string nameOfInlined(Dwarf_Die& scope) {
    Dwarf_Attribute attribute;
    const char* symbol = dwarf_formstring(dwarf_attr_integrate(&scope, DW_AT_linkage_name, &attribute));
    symbol = symbol != nullptr ? symbol : dwarf_diename(&scope);
    return symbol != nullptr ? withoutSignature(demangled(symbol)) : "";
}

Dwarf_Word numberIn(Dwarf_Die& scope, unsigned name) {
    Dwarf_Attribute attribute;
    Dwarf_Word value = 0;
    dwarf_formudata(dwarf_attr(&scope, name, &attribute), &value);
    return value;
}

void setLine(SourceLine& frame, Dwarf_Die& unit, const char* file, Dwarf_Word line) {
    Dwarf_Attribute attribute;
    const char* folder = dwarf_formstring(dwarf_attr(&unit, DW_AT_comp_dir, &attribute));
    if (file != nullptr && line != 0) {
        frame.file = (std::filesystem::path(folder != nullptr ? folder : "") / file).lexically_normal();
        frame.line = static_cast<std::uint32_t>(line);
    }
}

/// Adds a frame for each function that is inlined at the address, and gives the frame before it the line of that call.
void addInlined(std::vector<SourceLine>& frames, Dwarf_Die& unit, Dwarf_Addr address) {
    using Scopes = std::unique_ptr<Dwarf_Die, decltype(&std::free)>;
    Dwarf_Die* found = nullptr;
    Dwarf_Files* files = nullptr;
    if (dwarf_getsrcfiles(&unit, &files, nullptr) != 0 || dwarf_getscopes(&unit, address, &found) <= 0) {
        return;
    }
    // Those scopes go on through the inlined function's definition, and these through its callers.
    const Scopes innermost(std::exchange(found, nullptr), std::free);
    const int count = dwarf_getscopes_die(innermost.get(), &found);
    const Scopes callers(found, std::free);
    for (Dwarf_Die& scope : std::views::reverse(std::span(found, std::max(count, 0)))) {
        if (dwarf_tag(&scope) == DW_TAG_inlined_subroutine) {
            setLine(frames.back(), unit, dwarf_filesrc(files, numberIn(scope, DW_AT_call_file), nullptr, nullptr),
                    numberIn(scope, DW_AT_call_line));
            frames.push_back({FrameKind::Native, nameOfInlined(scope)});
        }
    }
}

} // namespace

Symbols::Symbols(const std::string& path) : m_session(dwfl_begin(&debugFileCallbacks), dwfl_end) {
    if (std::error_code absent; !m_session || !std::filesystem::is_regular_file(path, absent)) {
        return;
    }
    m_module = dwfl_report_elf(m_session.get(), path.c_str(), path.c_str(), -1, 0, true);
    dwfl_report_end(m_session.get(), nullptr, nullptr);
    for (int index = 1, count = dwfl_module_getsymtab(m_module); index < count; ++index) {
        GElf_Sym symbol;
        GElf_Addr start = 0;
        const char* name = dwfl_module_getsym_info(m_module, index, &symbol, &start, nullptr, nullptr, nullptr);
        if (name != nullptr && GELF_ST_TYPE(symbol.st_info) == STT_FUNC && symbol.st_size != 0) {
            m_functions.push_back({start, symbol.st_size, name});
        }
    }
    std::ranges::stable_sort(m_functions, {}, &Function::start);
}

std::vector<SourceLine> Symbols::linesAt(std::uint64_t address) const {
    std::vector<SourceLine> frames{{FrameKind::Native}};
    if (auto after = std::ranges::upper_bound(m_functions, address, {}, &Function::start);
        after != m_functions.begin() && address - std::prev(after)->start < std::prev(after)->size) {
        frames.front().function = withoutSignature(demangled(std::prev(after)->name));
    }
    Dwarf_Addr bias = 0;
    if (Dwarf_Die* unit = m_module != nullptr ? dwfl_module_addrdie(m_module, address, &bias) : nullptr) {
        addInlined(frames, *unit, address - bias);
        int line = 0;
        const char* file =
            dwfl_lineinfo(dwfl_module_getsrc(m_module, address), nullptr, &line, nullptr, nullptr, nullptr);
        setLine(frames.back(), *unit, file, line);
    }
    return frames;
}

} // namespace heddle::source
