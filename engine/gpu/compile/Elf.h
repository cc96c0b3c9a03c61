#pragma once

#include <gelf.h>

#include <map>
#include <memory>
#include <string>
#include <vector>

namespace heddle::cuda {

/// A cubin opened with libelf. Throws Error if it is not one.
class ElfImage {
public:
    explicit ElfImage(std::string_view bytes);

    Elf* handle() const { return m_elf.get(); }

private:
    /// libelf takes them as writable. They stay in place if this object moves.
    std::vector<char> m_bytes;
    std::unique_ptr<Elf, int (*)(Elf*)> m_elf;
};

/// By name. None for null.
std::map<std::string, GElf_Shdr> sectionsOf(Elf* elf);

} // namespace heddle::cuda
