#include "engine/model/TensorMap.h"

#include "engine/base/Error.h"

#include <fmt/format.h>

namespace heddle {

namespace {

constexpr std::array sizeNames{"columns", "rows", "planes"};
constexpr std::array pitchNames{"row_pitch", "plane_pitch"};
constexpr std::array boxNames{"box_columns", "box_rows", "box_planes"};

std::uint64_t wholeMember(const StructArgument& fields, const char* name) {
    const auto* number = std::get_if<Number>(findMember(fields, name));
    const auto whole = number != nullptr ? encodeElement(*number, ElementType::U64) : std::nullopt;
    return whole ? *whole : throw Error(fmt::format("its {} must be a whole number", name));
}

void requireAligned(Bytes size, std::string_view what) {
    if (size.value % 16 != 0) {
        throw Error(fmt::format("its {} comes to {} bytes, which is not a multiple of 16", what, size.value));
    }
}

} // namespace

std::vector<Parameter> tensorMapMembers() {
    std::vector<Parameter> members{{"data", "void*", {8}}};
    for (const char* name : {sizeNames[0], sizeNames[1], sizeNames[2], pitchNames[0], pitchNames[1], boxNames[0],
                             boxNames[1], boxNames[2], "swizzle"}) {
        members.push_back({name, "unsigned long", {8}, {8 * members.size()}});
    }
    return members;
}

TensorMap tensorMapOf(const StructArgument& fields, const BufferIndex& buffers) {
    const auto* pointer = std::get_if<BufferArgument>(findMember(fields, "data"));
    const Buffer* buffer = pointer != nullptr ? buffers.find(pointer->start.buffer) : nullptr;
    if (buffer == nullptr) {
        throw Error("its data must be a buffer");
    }
    TensorMap map{.data = pointer->start, .type = buffer->type, .swizzle = {wholeMember(fields, "swizzle")}};
    const Bytes element = sizeOf(map.type);
    requireAligned(element * map.data.offset, "offset");
    const std::size_t rank = wholeMember(fields, "planes") > 0 ? 3 : wholeMember(fields, "rows") > 0 ? 2 : 1;
    std::uint64_t dense = 1;
    std::uint64_t last = map.data.offset;
    for (std::size_t axis = 0; axis < rank; ++axis) {
        const std::uint64_t size = map.sizes.emplace_back(wholeMember(fields, sizeNames.at(axis)));
        const std::uint64_t box = wholeMember(fields, boxNames.at(axis));
        const std::uint64_t given = axis > 0 ? wholeMember(fields, pitchNames.at(axis - 1)) : 0;
        if (size == 0 || box == 0 || box > 256) {
            throw Error(fmt::format("its {} must be 1 or more, and its {} from 1 to 256", sizeNames.at(axis),
                                    boxNames.at(axis)));
        }
        map.box.push_back(box);
        const std::uint64_t pitch = given > 0 ? given : dense;
        if (axis > 0) {
            requireAligned(element * map.pitches.emplace_back(pitch), pitchNames.at(axis - 1));
        }
        last = saturatingSum(last, saturatingProduct(pitch, size - 1));
        dense = saturatingProduct(pitch, size);
    }
    if (last >= buffer->count) {
        throw Error(fmt::format("it reaches element {} of {}, which has {}", last, buffer->name.text, buffer->count));
    }
    const Bytes boxRow = element * map.box.front();
    requireAligned(boxRow, "box_columns");
    if (const std::uint64_t span = map.swizzle.value;
        span != 0 && ((span != 32 && span != 64 && span != 128) || boxRow.value > span)) {
        throw Error(fmt::format(
            "its swizzle must be 0, or else 32, 64 or 128 bytes and no less than the {} of a box's row", boxRow.value));
    }
    return map;
}

} // namespace heddle
