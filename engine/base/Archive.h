#pragma once

#include "engine/base/Enum.h"
#include "engine/base/Error.h"
#include "engine/base/Limits.h"
#include "engine/base/Strong.h"
#include "engine/base/Units.h"

#include <bit>
#include <optional>
#include <utility>
#include <variant>
#include <vector>

/// The binary form of events and requests. Integers are base-128 varints, zigzag if signed. A struct is its length
/// and then the fields that `fields(archive, value)` lists, so a reader skips fields that were appended after its
/// time and leaves the ones that a file lacks at their defaults.
namespace heddle {

/// Specialise it for each enumeration without spellings.
template <class E>
inline constexpr E lastValue = static_cast<E>(spellings(E{}).size() - 1);

template <class T>
inline constexpr bool isVector = false;
template <class T>
inline constexpr bool isVector<std::vector<T>> = true;
template <class T>
inline constexpr bool isOptional = false;
template <class T>
inline constexpr bool isOptional<std::optional<T>> = true;

template <class T>
inline constexpr bool isVariant = false;
template <class... T>
inline constexpr bool isVariant<std::variant<T...>> = true;

class Encoder {
public:
    template <class... Values>
    void operator()(const Values&... values) {
        (put(values), ...);
    }
    std::string take() { return std::move(m_bytes); }

private:
    static void appendVarint(std::string& bytes, std::uint64_t value) {
        for (; value >= 0x80; value >>= 7U) {
            bytes += static_cast<char>(value | 0x80U);
        }
        bytes += static_cast<char>(value);
    }

    template <class T>
    void put(const T& value) {
        if constexpr (std::is_same_v<T, double>) {
            put(std::bit_cast<std::uint64_t>(value));
        } else if constexpr (std::is_signed_v<T>) {
            const auto wide = static_cast<std::uint64_t>(value);
            put(value < 0 ? ~(wide << 1U) : wide << 1U);
        } else if constexpr (std::is_unsigned_v<T> || std::is_enum_v<T>) {
            appendVarint(m_bytes, static_cast<std::uint64_t>(value));
        } else if constexpr (std::is_same_v<T, Nanoseconds>) {
            put(value.count());
        } else if constexpr (std::is_same_v<T, std::string>) {
            put(value.size());
            m_bytes += value;
        } else if constexpr (isVector<T>) {
            put(value.size());
            for (const auto& item : value) {
                put(item);
            }
        } else if constexpr (isOptional<T>) {
            put(value.has_value());
            if (value) {
                put(*value);
            }
        } else if constexpr (isVariant<T>) {
            put(value.index());
            std::visit([this](const auto& alternative) { this->put(alternative); }, value);
        } else {
            const std::size_t start = m_bytes.size();
            // One list of fields serves both directions, and this one only reads.
            fields(*this, const_cast<T&>(value));
            std::string length;
            appendVarint(length, m_bytes.size() - start);
            m_bytes.insert(start, length);
        }
    }

    std::string m_bytes;
};

/// Throws Error on bytes that no Encoder wrote, and LimitError for lists that would fill the memory.
class Decoder {
public:
    explicit Decoder(std::string_view bytes, int depth = 0) : m_rest(bytes), m_depth(depth) { require(depth < 16); }

    template <class... Values>
    void operator()(Values&... values) {
        ((m_rest.empty() ? void() : get(values)), ...);
    }

private:
    static void require(bool valid) {
        if (!valid) {
            throw Error("a value is out of range");
        }
    }

    std::uint64_t varint() {
        std::uint64_t value = 0;
        for (unsigned shift = 0;; shift += 7) {
            require(shift < 64);
            const auto byte = static_cast<unsigned char>(bytes(1).front());
            value |= static_cast<std::uint64_t>(byte & 0x7fU) << shift;
            if (byte < 0x80) {
                return value;
            }
        }
    }

    /// An item of one byte can take hundreds once it is decoded.
    std::uint64_t listLength(std::size_t itemSize) {
        const std::uint64_t count = varint();
        require(count <= m_rest.size());
        m_listBytes += count * itemSize;
        limits::require(m_listBytes <= std::uint64_t{2} << 30U, "2 GiB for the lists of one event");
        return count;
    }

    std::string_view bytes(std::uint64_t count) {
        require(count <= m_rest.size());
        return std::exchange(m_rest, m_rest.substr(count)).substr(0, count);
    }

    template <class T>
    void get(T& value) {
        if constexpr (std::is_same_v<T, double>) {
            value = std::bit_cast<double>(varint());
        } else if constexpr (std::is_signed_v<T>) {
            const std::uint64_t zigzag = varint();
            const auto wide = static_cast<std::int64_t>((zigzag & 1U) != 0 ? ~(zigzag >> 1U) : zigzag >> 1U);
            require(std::in_range<T>(wide));
            value = static_cast<T>(wide);
        } else if constexpr (std::is_enum_v<T>) {
            const std::uint64_t number = varint();
            require(number <= static_cast<std::uint64_t>(lastValue<T>));
            value = static_cast<T>(number);
        } else if constexpr (std::is_unsigned_v<T>) {
            const std::uint64_t number = varint();
            require(number <= std::numeric_limits<T>::max());
            value = static_cast<T>(number);
        } else if constexpr (std::is_same_v<T, Nanoseconds>) {
            constexpr Nanoseconds longest = std::chrono::days(365);
            Nanoseconds::rep count = 0;
            get(count);
            value = Nanoseconds(count);
            require(-longest <= value && value <= longest);
        } else if constexpr (std::is_same_v<T, std::string> || std::is_same_v<T, std::string_view>) {
            value = bytes(varint());
        } else if constexpr (isVector<T>) {
            value.clear();
            for (std::uint64_t count = listLength(sizeof(typename T::value_type)); count > 0; --count) {
                get(value.emplace_back());
            }
        } else if constexpr (isOptional<T>) {
            if (varint() != 0) {
                get(value.emplace());
            }
        } else if constexpr (isVariant<T>) {
            getAlternative(value, varint(), std::make_index_sequence<std::variant_size_v<T>>());
        } else {
            Decoder inner(bytes(varint()), m_depth + 1);
            inner.m_listBytes = m_listBytes;
            fields(inner, value);
            m_listBytes = inner.m_listBytes;
        }
    }

    template <class Variant, std::size_t... Indexes>
    void getAlternative(Variant& value, std::uint64_t index, std::index_sequence<Indexes...> /*all*/) {
        require(index < sizeof...(Indexes));
        ((index == Indexes ? get(value.template emplace<Indexes>()) : void()), ...);
    }

    std::string_view m_rest;
    int m_depth;
    std::uint64_t m_listBytes = 0;
};

/// Stands for a struct whose first field is a list, and reads only how long that is.
struct FirstList {
    std::uint64_t length = 0;
};
template <class Archive>
void fields(Archive& archive, FirstList& list) {
    archive(list.length);
}

/// The index under which encodeVariant writes a T.
template <class Variant, class T, std::size_t Index = 0>
constexpr std::size_t indexIn() {
    if constexpr (std::is_same_v<std::variant_alternative_t<Index, Variant>, T>) {
        return Index;
    } else {
        return indexIn<Variant, T, Index + 1>();
    }
}

template <class Archive, class Tag>
void fields(Archive& archive, Id<Tag>& id) {
    archive(id.value);
}
template <class Archive, class Tag>
void fields(Archive& archive, Name<Tag>& name) {
    archive(name.text);
}
template <class Archive>
void fields(Archive& archive, Bytes& size) {
    archive(size.value);
}
template <class Archive, class T>
    requires std::is_empty_v<T>
void fields(Archive& /*archive*/, T& /*nothing*/) {}

/// The alternative's index, then its value.
template <class Variant>
std::string encodeVariant(const Variant& variant) {
    Encoder encoder;
    std::visit([&](const auto& value) { encoder(variant.index(), value); }, variant);
    return encoder.take();
}

/// Nothing for an alternative that a later version appended.
template <class Variant, std::size_t Index = 0>
std::optional<Variant> decodeVariant(std::string_view bytes) {
    if constexpr (Index == std::variant_size_v<Variant>) {
        return std::nullopt;
    } else {
        Decoder decoder(bytes);
        std::size_t index = 0;
        decoder(index);
        if (index != Index) {
            return decodeVariant<Variant, Index + 1>(bytes);
        }
        std::variant_alternative_t<Index, Variant> value;
        decoder(value);
        return Variant(std::move(value));
    }
}

} // namespace heddle
