#include "engine/model/BufferData.h"

#include "engine/base/Error.h"
#include "engine/base/OutputFile.h"

#include <charconv>
#include <cstring>

namespace heddle {
namespace {

constexpr std::string_view npyMagic = "\x93NUMPY";

struct NpyArray {
    /// Without the byte order: "f4".
    std::string_view code;
    std::vector<std::uint64_t> shape;
    std::string_view elements;

    std::uint64_t count() const {
        std::uint64_t product = 1;
        for (const std::uint64_t size : shape) {
            product = saturatingProduct(product, size);
        }
        return product;
    }
};

std::string npyCodeOf(ElementType type) {
    return fmt::format("{}{}", type == ElementType::BF16 ? 'u' : spell(type).front(), sizeOf(type).value);
}

std::optional<ElementType> typeOfNpyCode(std::string_view code) {
    for (const std::string_view name : spellings(ElementType{})) {
        if (const ElementType type = *parseEnum<ElementType>(name); npyCodeOf(type) == code) {
            return type;
        }
    }
    return code == "V2"   ? std::optional(ElementType::BF16)
           : code == "b1" ? std::optional(ElementType::U8)
                          : std::nullopt;
}

/// What follows "'key':" in the header, which is a Python dictionary.
std::string_view headerValue(std::string_view header, std::string_view key) {
    const std::size_t value = header.find_first_not_of(": ", header.find(':', header.find(key)));
    if (value == std::string_view::npos) {
        throw Error(fmt::format("its header has no {}", key));
    }
    return header.substr(value);
}

std::vector<std::uint64_t> parseShape(std::string_view text) {
    std::vector<std::uint64_t> shape;
    text = text.substr(0, text.find(')'));
    for (std::size_t at = 0; (at = text.find_first_not_of("(, L", at)) != std::string_view::npos;) {
        const auto [end, error] = std::from_chars(text.data() + at, text.data() + text.size(), shape.emplace_back());
        if (error != std::errc{}) {
            throw Error("the shape in its header is damaged");
        }
        at = end - text.data();
    }
    return shape;
}

NpyArray parseNpy(std::string_view contents) {
    const std::size_t lengthBytes = contents.size() > 6 && contents[6] == 1 ? 2 : 4;
    const std::size_t start = 8 + lengthBytes;
    std::uint32_t length = 0;
    if (contents.size() >= start) {
        std::memcpy(&length, contents.data() + 8, lengthBytes);
    }
    if (contents.size() < start + length) {
        throw Error("it is cut short inside its header");
    }
    const std::string_view header = contents.substr(start, length);
    std::string_view type = headerValue(header, "descr");
    if (!type.starts_with('\'') && !type.starts_with('"')) {
        throw Error("it holds records, not plain numbers");
    }
    type = type.substr(1, type.find(type.front(), 1) - 1);
    if (type.starts_with('>')) {
        throw Error("it is big-endian; convert it with astype");
    }
    NpyArray array{type.substr(std::min(type.find_first_not_of("<|="), type.size())),
                   parseShape(headerValue(header, "shape")), contents.substr(start + length)};
    if (headerValue(header, "fortran_order").starts_with("True") && array.shape.size() > 1) {
        throw Error("it is in Fortran order; convert it with numpy.ascontiguousarray");
    }
    return array;
}

void requireMatch(const NpyArray& array, const Buffer& buffer) {
    const auto type = typeOfNpyCode(array.code);
    const bool asBits = buffer.type == ElementType::BF16 && (type == ElementType::U16 || type == ElementType::I16);
    if (type != buffer.type && !asBits) {
        throw Error(fmt::format("it holds {}, and the buffer holds {}", type ? spell(*type) : array.code.substr(0, 20),
                                spell(buffer.type)));
    }
    if (array.count() != buffer.count) {
        throw Error(fmt::format("its shape is ({}), which is {}, and the buffer has {}", fmt::join(array.shape, ", "),
                                counted(array.count(), "element"), buffer.count));
    }
    if (buffer.columns && array.shape.size() > 1 && array.shape.back() != *buffer.columns) {
        throw Error(fmt::format("its shape is ({}), and the buffer has {}", fmt::join(array.shape, ", "),
                                counted(*buffer.columns, "column")));
    }
}

/// Whether the bytes are numbers written out, below a heading or not. Real elements have other bytes among their first
/// few, so a file too short to tell is taken for elements.
bool spellsNumbers(std::string_view contents, ElementType type) {
    constexpr std::string_view digits = "0123456789";
    constexpr std::string_view separators = " \t\r\n,;";
    const auto isList = [&](std::string_view text, std::size_t shortest) {
        return text.size() >= shortest &&
               text.find_first_not_of(fmt::format("{}{}.+-eE[]\"nNaif", digits, separators)) == text.npos &&
               text.find_first_of(digits) != text.npos && text.find_first_of(separators) != text.npos;
    };
    const std::string_view start = contents.substr(0, 4096);
    const std::size_t heading = start.substr(0, 256).find('\n');
    return isList(start, type == ElementType::F32 ? 4 : 8) ||
           (heading != std::string_view::npos && isList(start.substr(heading + 1), 12));
}

} // namespace

std::string_view elementsIn(std::string_view contents, const Buffer& buffer) {
    if (contents.starts_with(npyMagic)) {
        const NpyArray array = parseNpy(contents);
        requireMatch(array, buffer);
        contents = array.elements;
    } else if (sizeOf(buffer.type) > Bytes{1} && spellsNumbers(contents, buffer.type)) {
        throw Error("it holds numbers as text, not raw elements; convert it with numpy.loadtxt and numpy.save");
    }
    if (contents.size() != buffer.size().value) {
        throw Error(fmt::format("it holds {} of elements, and {} of {} take {}", counted(contents.size(), "byte"),
                                buffer.count, spell(buffer.type), buffer.size().value));
    }
    return contents;
}

std::string_view linkedElements(const Document& document, const Buffer& buffer, const std::string& path) {
    try {
        const LinkedFile* file = document.linked.find(path);
        if (file == nullptr || file->contents->empty()) {
            throw Error("it is empty, or has not been read");
        }
        if (path.ends_with(".npy") && !file->contents->starts_with(npyMagic)) {
            throw Error("it does not start as a .npy file does");
        }
        return elementsIn(*file->contents, buffer);
    } catch (const Error& error) {
        throw Error(fmt::format("{} does not suit buffer {}: {}.", path, buffer.name.text, error.what()));
    }
}

Buffer shapedLike(std::string_view contents, Buffer buffer) {
    if (!contents.starts_with(npyMagic)) {
        buffer.count = contents.size() / sizeOf(buffer.type).value;
        return buffer;
    }
    const NpyArray array = parseNpy(contents);
    const auto type = typeOfNpyCode(array.code);
    if (!type) {
        throw Error(fmt::format("no buffer has NumPy's type {}", array.code.substr(0, 20)));
    }
    buffer.type = buffer.type == ElementType::BF16 && type == ElementType::U16 ? buffer.type : *type;
    buffer.count = array.count();
    buffer.columns = array.shape.size() > 1 ? std::optional(array.shape.back()) : std::nullopt;
    return buffer;
}

std::string writeNpy(const Buffer& buffer, std::string_view elements) {
    const std::uint64_t columns = buffer.columns.value_or(0);
    const std::string shape = columns != 0 && buffer.count % columns == 0
                                  ? fmt::format("{}, {}", buffer.count / columns, columns)
                                  : fmt::format("{},", buffer.count);
    std::string header =
        fmt::format("{{'descr': '<{}', 'fortran_order': False, 'shape': ({}), }}", npyCodeOf(buffer.type), shape);
    header.append(63 - (10 + header.size()) % 64, ' ').push_back('\n');
    return std::string(npyMagic).append({1, 0, static_cast<char>(header.size()), 0}).append(header).append(elements);
}

void writeBuffer(const std::filesystem::path& name, const Buffer& buffer, const std::string& elements,
                 const Paths& inputs) {
    writeOutput(name, formatExtension(name) == ".npy" ? writeNpy(buffer, elements) : elements, inputs);
}

} // namespace heddle
