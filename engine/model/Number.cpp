#include "engine/model/Number.h"

#include "engine/base/ParseWhole.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <utility>

namespace heddle {
namespace {

/// A 16-bit floating format: a sign, then exponent and fraction.
struct ShortFloat {
    int fractionBits;
    int bias;

    static ShortFloat of(ElementType type) {
        return type == ElementType::F16 ? ShortFloat{10, 15} : ShortFloat{7, 127};
    }

    std::uint64_t infinity() const { return static_cast<std::uint64_t>(2 * bias + 1) << fractionBits; }

    std::uint64_t encode(double value) const {
        const std::uint64_t sign = std::signbit(value) ? 0x8000 : 0;
        if (!std::isfinite(value)) {
            return sign | infinity() | (std::isnan(value) ? 1U << (fractionBits - 1) : 0);
        }
        const int exponent = std::max(value == 0 ? -bias : std::ilogb(value), 1 - bias);
        const auto steps =
            static_cast<std::uint64_t>(std::nearbyint(std::scalbn(std::abs(value), fractionBits - exponent)));
        return sign | std::min((static_cast<std::uint64_t>(exponent + bias - 1) << fractionBits) + steps, infinity());
    }

    double decode(std::uint64_t bits) const {
        const double sign = (bits & 0x8000) != 0 ? -1 : 1;
        bits &= 0x7fff;
        if (bits >= infinity()) {
            return bits == infinity() ? sign * HUGE_VAL : std::nan("");
        }
        const int exponent = std::max(static_cast<int>(bits >> fractionBits), 1);
        const std::uint64_t steps = bits - (static_cast<std::uint64_t>(exponent - 1) << fractionBits);
        return sign * std::scalbn(static_cast<double>(steps), exponent - bias - fractionBits);
    }
};

bool isSigned(ElementType type) {
    return spell(type).front() == 'i';
}

std::uint64_t maskOf(ElementType type) {
    return ~std::uint64_t{0} >> (64 - 8 * sizeOf(type).value);
}

/// The same value in an integer form, if it has one.
Number asInteger(const Number& number) {
    const auto* real = std::get_if<double>(&number.value);
    if (real == nullptr || *real != std::floor(*real) || *real < -0x1p63 || *real >= 0x1p64) {
        return number;
    }
    return *real < 0 ? Number::integer(static_cast<std::int64_t>(*real))
                     : Number::natural(static_cast<std::uint64_t>(*real));
}

} // namespace

Bytes sizeOf(ElementType type) {
    constexpr std::array<std::uint64_t, 12> sizes{1, 1, 2, 2, 4, 4, 8, 8, 2, 2, 4, 8};
    return {sizes.at(static_cast<std::size_t>(type))};
}

bool isFloating(ElementType type) {
    return type >= ElementType::F16;
}

Number Number::natural(std::uint64_t value) {
    return std::in_range<std::int64_t>(value) ? integer(static_cast<std::int64_t>(value)) : Number{value};
}

double toDouble(const Number& number) {
    return std::visit([](auto value) { return static_cast<double>(value); }, number.value);
}

std::string toText(const Number& number) {
    return std::visit([](auto value) { return fmt::format("{}", value); }, number.value);
}

std::optional<Number> parseNumber(std::string_view text) {
    if (text.starts_with("0x")) {
        const auto value = parseWhole<std::uint64_t>(text.substr(2), 16);
        return value ? std::optional(Number::natural(*value)) : std::nullopt;
    }
    if (const auto value = parseWhole<std::int64_t>(text)) {
        return Number::integer(*value);
    }
    if (const auto value = parseWhole<std::uint64_t>(text)) {
        return Number::natural(*value);
    }
    const auto value = parseWhole<double>(text);
    return value && std::isfinite(*value) ? std::optional(Number::real(*value)) : std::nullopt;
}

std::optional<std::uint64_t> encodeElement(const Number& number, ElementType type) {
    if (isFloating(type)) {
        const std::uint64_t bits = convertElement(toDouble(number), type);
        return std::isfinite(toDouble(decodeElement(&bits, type))) ? std::optional(bits) : std::nullopt;
    }
    // Most numbers are small and not negative, and then fit whether the type has a sign or not.
    if (const auto* value = std::get_if<std::int64_t>(&number.value);
        value != nullptr && static_cast<std::uint64_t>(*value) <= maskOf(type) / 2) {
        return static_cast<std::uint64_t>(*value);
    }
    const Number whole = asInteger(number);
    if (std::holds_alternative<double>(whole.value)) {
        return std::nullopt;
    }
    const auto bits =
        std::visit([](auto value) { return static_cast<std::uint64_t>(value); }, whole.value) & maskOf(type);
    return decodeElement(&bits, type) == whole ? std::optional(bits) : std::nullopt;
}

std::uint64_t convertElement(double value, ElementType type) {
    if (type == ElementType::F64) {
        return std::bit_cast<std::uint64_t>(value);
    }
    if (type == ElementType::F32) {
        return std::bit_cast<std::uint32_t>(static_cast<float>(value));
    }
    if (isFloating(type)) {
        return ShortFloat::of(type).encode(value);
    }
    const auto size = std::isfinite(value) ? static_cast<std::uint64_t>(std::fmod(std::abs(value), 0x1p64)) : 0;
    return (value < 0 ? 0 - size : size) & maskOf(type);
}

Number decodeElement(const void* bytes, ElementType type) {
    std::uint64_t bits = 0;
    std::memcpy(&bits, bytes, sizeOf(type).value);
    if (type == ElementType::F64) {
        return Number::real(std::bit_cast<double>(bits));
    }
    if (type == ElementType::F32) {
        return Number::real(std::bit_cast<float>(static_cast<std::uint32_t>(bits)));
    }
    if (isFloating(type)) {
        return Number::real(ShortFloat::of(type).decode(bits));
    }
    if (isSigned(type) && bits > maskOf(type) / 2) {
        return Number::integer(static_cast<std::int64_t>(bits | ~maskOf(type)));
    }
    return Number::natural(bits);
}

} // namespace heddle
