#include "engine/model/RawText.h"

#include "engine/base/Error.h"

#include <cmath>
#include <fmt/ranges.h>
#include <ranges>

namespace heddle {

namespace {

/// The type of each number in it.
std::optional<ElementType> wordTypeOf(const RawArgument& raw, const Parameter& parameter) {
    constexpr std::size_t longest = 64;
    const ParameterShape shape = shapeOf(parameter);
    if (!raw.pointers.empty() || raw.bytes.empty() || raw.bytes.size() > longest) {
        return std::nullopt;
    }
    if (const auto* scalar = std::get_if<ScalarParameter>(&shape);
        scalar != nullptr && sizeOf(scalar->type) == Bytes{raw.bytes.size()}) {
        return scalar->type;
    }
    return std::holds_alternative<PointerParameter>(shape) && raw.bytes.size() == 8 ? ElementType::U64
           : raw.bytes.size() % 4 == 0                                              ? ElementType::I32
                                                                                    : ElementType::U8;
}

bool mayBeFloat(ElementType type, const Parameter& parameter) {
    return type == ElementType::I32 && std::holds_alternative<OpaqueParameter>(shapeOf(parameter));
}

/// With a point or an exponent, and no more digits than a float has.
std::string floatText(float value) {
    const std::string text = fmt::format("{}", value);
    return text.find_first_of(".ein") == std::string::npos ? text + ".0" : text;
}

} // namespace

std::optional<std::string> numbersIn(const RawArgument& raw, const Parameter& parameter) {
    const auto type = wordTypeOf(raw, parameter);
    std::vector<std::string> words;
    for (std::size_t at = 0; type && at < raw.bytes.size(); at += sizeOf(*type).value) {
        const bool isWord = sizeOf(*type) == Bytes{sizeof(float)};
        const double asFloat = isWord ? toDouble(decodeElement(&raw.bytes[at], ElementType::F32)) : 0;
        const bool isFloat = type == ElementType::F32 ||
                             (mayBeFloat(*type, parameter) && std::abs(asFloat) > 1e-20 && std::abs(asFloat) < 1e20);
        words.push_back(isFloat ? floatText(static_cast<float>(asFloat))
                                : toText(decodeElement(&raw.bytes[at], *type)));
    }
    return type ? std::optional(fmt::format("{}", fmt::join(words, ", "))) : std::nullopt;
}

RawArgument withNumbers(const RawArgument& raw, const Parameter& parameter, std::string_view text) {
    const ElementType type = wordTypeOf(raw, parameter).value();
    RawArgument edited;
    for (const auto part : std::views::split(text, ',')) {
        std::string word(part.begin(), part.end());
        std::erase(word, ' ');
        const auto number = parseNumber(word);
        const bool isFloat = number && std::holds_alternative<double>(number->value) && mayBeFloat(type, parameter);
        const auto bits = number ? encodeElement(*number, isFloat ? ElementType::F32 : type) : std::nullopt;
        if (!bits) {
            throw Error(fmt::format("\"{}\" is no number that an {} can hold.", word, spell(type)));
        }
        edited.bytes.append(reinterpret_cast<const char*>(&*bits), sizeOf(type).value);
    }
    if (edited.bytes.size() != raw.bytes.size()) {
        throw Error(fmt::format("This argument takes {}.", counted(raw.bytes.size() / sizeOf(type).value, "number")));
    }
    return edited;
}

} // namespace heddle
