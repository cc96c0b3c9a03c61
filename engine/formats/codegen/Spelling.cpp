#include "engine/formats/codegen/Spelling.h"

#include "engine/base/Error.h"
#include "engine/formats/codegen/SourceText.h"

namespace heddle::exporting {

std::string_view cppType(ElementType type) {
    constexpr std::array names{"std::int8_t",  "std::uint8_t",  "std::int16_t", "std::uint16_t", "int",   "unsigned",
                               "std::int64_t", "std::uint64_t", "__half",       "__nv_bfloat16", "float", "double"};
    return names.at(static_cast<std::size_t>(type));
}

std::string cppCast(std::string_view type, const std::string& operand) {
    const bool isSum = operand.find(" + ") != std::string::npos;
    return fmt::format("({}){}", type, isSum ? '(' + operand + ')' : operand);
}

bool usesMember(std::string_view code, std::string_view owner, std::string_view member) {
    const std::string access = fmt::format("{}.{}", owner, member);
    for (std::size_t at = 0; (at = code.find(access, at)) != std::string_view::npos; at += access.size()) {
        const std::size_t end = at + access.size();
        if ((at == 0 || !isWordCharacter(code[at - 1])) &&
            (member.empty() || end == code.size() || !isWordCharacter(code[end]))) {
            return true;
        }
    }
    return false;
}

std::string spelledInSource(std::string name) {
    constexpr std::string_view unnamed = "(anonymous namespace)::";
    for (std::size_t at = 0; (at = name.find(unnamed)) != std::string::npos;) {
        name.erase(at, unnamed.size());
    }
    return name;
}

std::string quotedHeader(const std::string& path) {
    if (path.find_first_of("\"\r\n") != std::string::npos) {
        throw Error(fmt::format("No #include can name {}.", stringLiteral(path)));
    }
    return '"' + path + '"';
}

ElementType carrierFor(const Number& number, const Parameter& parameter) {
    const bool isReal = std::holds_alternative<double>(number.value);
    return carrierOf(number, parameter)
        .value_or(isReal                                    ? ElementType::F64
                  : encodeElement(number, ElementType::I32) ? ElementType::I32
                                                            : ElementType::I64);
}

} // namespace heddle::exporting
