#include "engine/formats/heddle/Values.h"

#include "engine/base/Hex.h"

namespace heddle {
namespace {

/// JSON has one kind of number, so 1024.0 and 1e3 are whole.
std::optional<std::uint64_t> naturalAt(const Cursor& at) {
    return at->is_number_unsigned() ? std::optional(at->get<std::uint64_t>())
           : at->is_number()        ? encodeElement(Number::real(at->get<double>()), ElementType::U64)
                                    : std::nullopt;
}

int readInteger(const Cursor& at, int bound) {
    if (!at->is_number() || std::abs(at->get<double>()) > bound || at->get<double>() != at->get<int>()) {
        at.expected(fmt::format("a whole number from -{0} to {0}", bound));
    }
    return at->get<int>();
}

BufferRef readReferenceObject(const Cursor& at) {
    BufferRef reference{readRequired<BufferName>(at, "buffer")};
    readOptional(at, "offset", reference.offset);
    return reference;
}

/// True if a formula gave the value.
template <class T>
bool readComputed(const Cursor& at, T& value) {
    const auto result = at.formula();
    try {
        if (result) {
            NumberSlot{{}, &value}.set(*result);
        }
    } catch (const Error& error) {
        at.fail(fmt::format("{} cannot be used here: {}", at->dump(), error.what()));
    }
    return result.has_value();
}

StructArgument readStruct(const Cursor& at) {
    if (!at->is_object()) {
        at.expected("an object with a value for each member");
    }
    StructArgument fields;
    for (auto item = at->begin(); item != at->end(); ++item) {
        const Cursor member = at.required(item.key());
        if (item->contains("struct") || item.key().find_first_of("/~") != std::string::npos) {
            member.fail("name a member of an inner struct or array by its path, such as \"shape.rows\" or \"w[2]\"");
        }
        readValue(member, fields.members.emplace_back(Member{item.key()}).value);
    }
    return fields;
}

RawArgument readRaw(const Cursor& at) {
    const auto bytes = fromHex(readRequired<std::string>(at, "bytes"));
    if (!bytes) {
        at.required("bytes").expected("pairs of hexadecimal digits");
    }
    RawArgument raw{*bytes};
    readOptional(at, "pointers", raw.pointers);
    at.rejectOtherKeys();
    if (std::ranges::any_of(raw.pointers, [&](const RawArgument::Word& word) {
            return word.byte + sizeof(std::uint64_t) > raw.bytes.size();
        })) {
        at.fail("a pointer lies past the end of its argument");
    }
    return raw;
}

OutJson writeRaw(const RawArgument& raw) {
    OutJson object{{"bytes", toHex(raw.bytes)}};
    if (!raw.pointers.empty()) {
        object["pointers"] = writeValue(raw.pointers);
    }
    return object;
}

OutJson writeStruct(const StructArgument& fields) {
    OutJson members = OutJson::object();
    for (const Member& member : fields.members) {
        members[member.name] = writeValue(member.value);
    }
    return members.empty() ? members : OutJson{{"struct", std::move(members)}};
}

} // namespace

void readValue(const Cursor& at, bool& value) {
    if (!at->is_boolean()) {
        at.expected("true or false");
    }
    value = at->get<bool>();
}

void readValue(const Cursor& at, int& value) {
    if (!readComputed(at, value)) {
        value = readInteger(at, std::numeric_limits<int>::max());
    }
}

void readValue(const Cursor& at, std::uint32_t& value) {
    const auto whole = naturalAt(at);
    if (!whole || !std::in_range<std::uint32_t>(*whole)) {
        at.expected("a whole number from 0 to 4294967295");
    }
    value = static_cast<std::uint32_t>(*whole);
}

void readValue(const Cursor& at, std::uint64_t& value) {
    if (readComputed(at, value)) {
        return;
    }
    const auto whole = naturalAt(at);
    if (!whole) {
        at.expected("a whole number, 0 or more");
    }
    value = *whole;
}

void readValue(const Cursor& at, std::string& value) {
    if (!at->is_string()) {
        at.expected("text in quotes");
    }
    value = at->get<std::string>();
}

void readValue(const Cursor& at, Bytes& value) {
    readValue(at, value.value);
}

void readValue(const Cursor& at, Number& value) {
    if (at->is_number_unsigned()) {
        value = Number::natural(at->get<std::uint64_t>());
    } else if (at->is_number_integer()) {
        value = Number::integer(at->get<std::int64_t>());
    } else if (at->is_number()) {
        value = Number::real(at->get<double>());
    } else if (at->is_boolean()) {
        value = Number::integer(at->get<bool>() ? 1 : 0);
    } else if (!readComputed(at, value)) {
        at.expected("a number");
    }
}

void readValue(const Cursor& at, Dim3& value) {
    if (at->is_number() || at->is_string()) {
        readValue(at, value.x);
        return;
    }
    if (!at->is_array() || at->empty() || at->size() > 3) {
        at.expected("a list of one to three sizes");
    }
    const std::array axes{&value.x, &value.y, &value.z};
    for (std::size_t axis = 0; axis < at->size(); ++axis) {
        readValue(at.item(axis), *axes.at(axis));
    }
}

void readValue(const Cursor& at, Position& value) {
    constexpr int farthest = 500'000'000;
    if (at.listSize() != 2) {
        at.expected("[x, y]");
    }
    value = {readInteger(at.item(0), farthest), readInteger(at.item(1), farthest)};
}

void readValue(const Cursor& at, BufferRef& value) {
    if (at->is_object()) {
        value = readReferenceObject(at);
        at.rejectOtherKeys();
    } else {
        readValue(at, value.buffer);
    }
}

void readValue(const Cursor& at, BufferArgument& value) {
    if (at->is_object()) {
        value.start = readReferenceObject(at);
        readOptional(at, "count", value.count);
        at.rejectOtherKeys();
    } else {
        readValue(at, value.start);
    }
}

void readValue(const Cursor& at, Argument& value) {
    if (at->is_null()) {
        value = NullArgument{};
    } else if (at->is_string() ? at.namesBuffer() : at->contains("buffer")) {
        readValue(at, value.emplace<BufferArgument>());
    } else if (at->is_array()) {
        at.expected("a number, a buffer, a struct, a condition or null");
    } else if (!at->is_object()) {
        readValue(at, value.emplace<Number>());
    } else if (at->empty()) {
        value = StructArgument{};
    } else if (at->contains("condition")) {
        value = ConditionArgument{readRequired<NodeName>(at, "condition")};
        at.rejectOtherKeys();
    } else if (at->contains("bytes")) {
        value = readRaw(at);
    } else if (at->contains("struct")) {
        value = readStruct(at.required("struct"));
        at.rejectOtherKeys();
    } else {
        at.fail(R"(an argument in braces needs "buffer", "struct" or "condition")");
    }
}

OutJson writeValue(Bytes value) {
    return value.value;
}

OutJson writeValue(const Number& value) {
    return std::visit([](auto number) { return OutJson(number); }, value.value);
}

OutJson writeValue(const Dim3& value) {
    std::vector axes{value.x, value.y, value.z};
    while (axes.size() > 1 && axes.back() == 1) {
        axes.pop_back();
    }
    return axes;
}

OutJson writeValue(const Position& value) {
    return OutJson::array({value.x, value.y});
}

OutJson writeValue(const BufferRef& value) {
    return writeValue(BufferArgument{value});
}

OutJson writeValue(const BufferArgument& value) {
    if (value.start.offset == 0 && !value.count) {
        return value.start.buffer.text;
    }
    OutJson object{{"buffer", value.start.buffer.text}};
    if (value.start.offset != 0) {
        object["offset"] = value.start.offset;
    }
    if (value.count) {
        object["count"] = *value.count;
    }
    return object;
}

void writeFormulas(OutJson& object, const Formulas& formulas) {
    for (const auto& [key, formula] : formulas) {
        const OutJson::json_pointer path("/" + key);
        OutJson& parent = object[path.parent_pointer()];
        // The short forms leave out a zero offset and trailing sizes of 1.
        if (parent.is_string()) {
            parent = OutJson{{"buffer", parent}};
        }
        while (parent.is_array() && parent.size() < std::stoul(path.back())) {
            parent.push_back(1);
        }
        object[path] = formula.text;
    }
}

OutJson writeValue(const Argument& value) {
    return std::visit(
        Overloaded{[](const Number& number) { return writeValue(number); },
                   [](const BufferArgument& pointer) { return writeValue(pointer); },
                   [](NullArgument) { return OutJson(); }, [](const RawArgument& raw) { return writeRaw(raw); },
                   [](const StructArgument& fields) { return writeStruct(fields); },
                   [](const ConditionArgument& handle) { return OutJson{{"condition", handle.conditional.text}}; }},
        value);
}

} // namespace heddle
