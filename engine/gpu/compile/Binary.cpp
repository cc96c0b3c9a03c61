#include "engine/gpu/compile/Binary.h"

#include "engine/base/Error.h"
#include "engine/gpu/compile/Elf.h"
#include "engine/gpu/compile/Ptx.h"

#include <gelf.h>
#include <zstd.h>

#include <cstring>
#include <map>

// NVIDIA documents neither container. Module::function holds what is read here to the driver's own answer.
namespace heddle::cuda {
namespace {

void requireWhole(bool isWhole) {
    if (!isWhole) {
        throw Error("it is damaged or cut short");
    }
}

std::string_view slice(std::string_view bytes, std::uint64_t offset, std::uint64_t size) {
    requireWhole(offset <= bytes.size() && size <= bytes.size() - offset);
    return bytes.substr(offset, size);
}

template <class T>
T fieldAt(std::string_view bytes, std::uint64_t offset) {
    T value{};
    std::memcpy(&value, slice(bytes, offset, sizeof value).data(), sizeof value);
    return value;
}

enum class Attribute : std::uint8_t {
    MaxThreads = 0x05,
    Parameter = 0x17,
    Registers = 0x2f,
    Cluster = 0x3d,
    LargeParameter = 0x45
};

/// An .nv.info section is a row of records: a format, an attribute and 16 bits, which in format 4 count what follows.
std::vector<std::pair<Attribute, std::string_view>> attributesIn(std::string_view section) {
    std::vector<std::pair<Attribute, std::string_view>> attributes;
    for (std::size_t at = 0; at < section.size();) {
        const std::size_t size = section[at] == 4 ? fieldAt<std::uint16_t>(section, at + 2) : 0;
        attributes.emplace_back(fieldAt<Attribute>(section, at + 1), slice(section, at + 4, size));
        at += 4 + size;
    }
    return attributes;
}

/// Each parameter has an attribute, so there are at most `attributes` of them.
void applyAttribute(KernelFacts& kernel, Attribute attribute, std::string_view value, std::size_t attributes) {
    const auto word = [&](std::size_t index) -> std::uint64_t { return fieldAt<std::uint32_t>(value, 4 * index); };
    if (attribute == Attribute::Parameter || attribute == Attribute::LargeParameter) {
        const std::size_t ordinal = fieldAt<std::uint16_t>(value, 4);
        requireWhole(ordinal < attributes);
        kernel.parameters.resize(std::max(kernel.parameters.size(), ordinal + 1));
        kernel.parameters[ordinal].size = {attribute == Attribute::Parameter ? word(2) >> 18U : word(2) & 0xffffU};
    } else if (attribute == Attribute::MaxThreads) {
        kernel.maxThreads = Dim3{word(0), word(1), word(2)}.volume();
    } else if (attribute == Attribute::Cluster) {
        kernel.requiredCluster = Dim3{word(0), word(1), word(2)};
    }
}

class CubinReader {
public:
    explicit CubinReader(std::string_view bytes) : m_bytes(bytes), m_image(bytes) {}

    std::vector<KernelFacts> kernels() const {
        constexpr unsigned entryFlag = 0x10;
        std::map<std::uint32_t, std::uint32_t> registers;
        for (const auto& [attribute, value] : attributesIn(contentsOf(".nv.info"))) {
            if (attribute == Attribute::Registers) {
                registers[fieldAt<std::uint32_t>(value, 0)] = fieldAt<std::uint32_t>(value, 4);
            }
        }
        std::vector<KernelFacts> found;
        const std::string_view symbols = contentsOf(".symtab");
        // Kernels that shared their names or their attributes could make a small file fill the memory.
        std::size_t described = 0;
        for (std::uint32_t index = 0; index < symbols.size() / sizeof(Elf64_Sym); ++index) {
            const auto symbol = fieldAt<Elf64_Sym>(symbols, index * sizeof(Elf64_Sym));
            const char* name = elf_strptr(m_image.handle(), m_sections.at(".symtab").sh_link, symbol.st_name);
            if (ELF64_ST_TYPE(symbol.st_info) == STT_FUNC && (symbol.st_other & entryFlag) != 0 && name != nullptr) {
                described += std::strlen(name) + contentsOf(std::string(".nv.info.") + name).size();
                requireWhole(described <= m_bytes.size());
                found.push_back(describe(name));
                found.back().registers = registers.contains(index) ? std::optional(registers[index]) : std::nullopt;
            }
        }
        return found;
    }

    /// From Hopper to Blackwell an instruction has 16 bytes, and the low 12 bits of ACQBULK are these.
    bool callsWait(const std::string& symbol) const {
        constexpr std::uint16_t waitOpcode = 0x82e;
        const std::string_view code = contentsOf(".text." + symbol);
        for (std::size_t at = 0; at + 16 <= code.size(); at += 16) {
            if ((fieldAt<std::uint16_t>(code, at) & 0xfffU) == waitOpcode) {
                return true;
            }
        }
        return false;
    }

    std::vector<std::string> variables() const {
        std::vector<std::string> found;
        const std::string_view symbols = contentsOf(".symtab");
        for (const std::string section : {".nv.global", ".nv.global.init", ".nv.constant3"}) {
            for (std::size_t at = 0; m_sections.contains(section) && at < symbols.size(); at += sizeof(Elf64_Sym)) {
                const auto symbol = fieldAt<Elf64_Sym>(symbols, at);
                const char* name = elf_strptr(m_image.handle(), m_sections.at(".symtab").sh_link, symbol.st_name);
                // The compiler's own, such as the texts of assertions, start with a dollar or two underscores.
                if (name != nullptr && name[0] != '$' && !std::string_view(name).starts_with("__") &&
                    symbol.st_size > 0 && isIn(symbol, section) && !isRelocated(symbol, section)) {
                    found.emplace_back(name);
                }
            }
        }
        return found;
    }

private:
    bool isIn(const Elf64_Sym& symbol, const std::string& section) const {
        GElf_Shdr header{};
        return gelf_getshdr(elf_getscn(m_image.handle(), symbol.st_shndx), &header) != nullptr &&
               header.sh_name == m_sections.at(section).sh_name;
    }

    bool isRelocated(const Elf64_Sym& symbol, const std::string& section) const {
        for (const auto& [prefix, size] :
             {std::pair(".rela", sizeof(Elf64_Rela)), std::pair(".rel", sizeof(Elf64_Rel))}) {
            const std::string_view entries = contentsOf(prefix + section);
            for (std::size_t at = 0; at < entries.size(); at += size) {
                if (fieldAt<std::uint64_t>(entries, at) - symbol.st_value < symbol.st_size) {
                    return true;
                }
            }
        }
        return false;
    }

    std::string_view contentsOf(const std::string& name) const {
        const auto section = m_sections.find(name);
        return section == m_sections.end() ? "" : slice(m_bytes, section->second.sh_offset, section->second.sh_size);
    }

    KernelFacts describe(const std::string& symbol) const {
        KernelFacts kernel{.symbol = symbol, .isMachineCode = true};
        const auto attributes = attributesIn(contentsOf(".nv.info." + symbol));
        for (const auto& [attribute, value] : attributes) {
            applyAttribute(kernel, attribute, value, attributes.size());
        }
        if (const auto shared = m_sections.find(".nv.shared." + symbol); shared != m_sections.end()) {
            // From Hopper on, the section also counts what the driver reserves in each block.
            const std::uint64_t reserved = m_sections.contains(".nv.shared.reserved.0") ? 1024 : 0;
            kernel.staticSharedMemory = {shared->second.sh_size - std::min(reserved, shared->second.sh_size)};
        }
        return kernel;
    }

    std::string_view m_bytes;
    ElfImage m_image;
    std::map<std::string, GElf_Shdr> m_sections = sectionsOf(m_image.handle());
};

std::string imageOfEntry(std::string_view entry) {
    constexpr std::uint64_t lz4Flag = 0x2000;
    constexpr std::uint64_t zstdFlag = 0x8000;
    const std::string_view payload = slice(entry, fieldAt<std::uint32_t>(entry, 4), fieldAt<std::uint64_t>(entry, 8));
    const auto flags = fieldAt<std::uint64_t>(entry, 40);
    if ((flags & lz4Flag) != 0) {
        throw Error("it is compressed with LZ4; build it with --no-compress");
    }
    if ((flags & zstdFlag) == 0) {
        return std::string(payload);
    }
    const std::string_view packed = slice(payload, 0, fieldAt<std::uint32_t>(entry, 16));
    std::string image(std::min<std::uint64_t>(fieldAt<std::uint64_t>(entry, 56), 1U << 30U), '\0');
    if (ZSTD_decompress(image.data(), image.size(), packed.data(), packed.size()) != image.size()) {
        throw Error("an image in it does not decompress");
    }
    return image;
}

/// Machine code where there is some, and that for Hopper if there is a choice.
std::string bestImage(std::string_view fatbin) {
    constexpr std::uint16_t cubinKind = 2;
    std::string_view rest = slice(fatbin, fieldAt<std::uint16_t>(fatbin, 6), fieldAt<std::uint64_t>(fatbin, 8));
    std::map<std::pair<bool, bool>, std::string_view> ranked;
    while (!rest.empty()) {
        const std::uint64_t headerSize = std::max(fieldAt<std::uint32_t>(rest, 4), 1U);
        const std::string_view entry = slice(rest, 0, saturatingSum(headerSize, fieldAt<std::uint64_t>(rest, 8)));
        ranked[{fieldAt<std::uint16_t>(entry, 0) == cubinKind, fieldAt<std::uint32_t>(entry, 28) == 90}] = entry;
        rest.remove_prefix(entry.size());
    }
    return ranked.empty() ? std::string() : imageOfEntry(ranked.rbegin()->second);
}

} // namespace

std::vector<KernelFacts> kernelsInCubin(std::string_view cubin) {
    return CubinReader(cubin).kernels();
}

std::vector<KernelFacts> kernelsWithWaits(std::string_view cubin) {
    const CubinReader reader(cubin);
    std::vector<KernelFacts> kernels = reader.kernels();
    for (KernelFacts& kernel : kernels) {
        kernel.waits = reader.callsWait(kernel.symbol);
        kernel.isMachineCode = false;
    }
    return kernels;
}

std::vector<std::string> variablesInCubin(std::string_view cubin) {
    return CubinReader(cubin).variables();
}

std::vector<KernelFacts> kernelsInBinary(std::string_view contents) {
    const std::string image = contents.starts_with("\x50\xed\x55\xba") ? bestImage(contents) : std::string(contents);
    std::vector<KernelFacts> kernels = image.starts_with(ELFMAG) ? kernelsInCubin(image) : PtxModule(image).kernels();
    if (kernels.empty()) {
        throw Error("it holds no kernel; Heddle reads PTX, cubin and fatbin files");
    }
    return kernels;
}

} // namespace heddle::cuda
