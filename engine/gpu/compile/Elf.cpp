#include "engine/gpu/compile/Elf.h"

#include "engine/base/Error.h"

namespace heddle::cuda {

ElfImage::ElfImage(std::string_view bytes) : m_bytes(bytes.begin(), bytes.end()), m_elf(nullptr, elf_end) {
    elf_version(EV_CURRENT);
    m_elf.reset(elf_memory(m_bytes.data(), m_bytes.size()));
    GElf_Ehdr header{};
    if (!m_elf || gelf_getehdr(handle(), &header) == nullptr || header.e_machine != EM_CUDA) {
        throw Error("it is not a cubin, which nvcc writes with -cubin");
    }
}

std::map<std::string, GElf_Shdr> sectionsOf(Elf* elf) {
    std::map<std::string, GElf_Shdr> sections;
    std::size_t names = 0;
    elf_getshdrstrndx(elf, &names);
    for (Elf_Scn* section = nullptr; (section = elf_nextscn(elf, section)) != nullptr;) {
        GElf_Shdr header{};
        const char* name = gelf_getshdr(section, &header) != nullptr ? elf_strptr(elf, names, header.sh_name) : nullptr;
        sections[name != nullptr ? name : ""] = header;
    }
    return sections;
}

} // namespace heddle::cuda
