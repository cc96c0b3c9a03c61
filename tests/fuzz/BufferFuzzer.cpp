#include "engine/model/BufferData.h"
#include "tests/fuzz/Input.h"

#include <stdexcept>

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
    using namespace heddle;
    const std::string_view contents(data, size);
    for (const ElementType type : {ElementType::U8, ElementType::BF16, ElementType::F32}) {
        Buffer buffer{.type = type};
        std::optional<std::string_view> elements;
        fuzz::mayRefuse([&] {
            buffer = shapedLike(contents, buffer);
            elements = elementsIn(contents, buffer);
        });
        if (elements && elementsIn(writeNpy(buffer, *elements), buffer) != *elements) {
            throw std::logic_error("the elements change when they are saved and read again");
        }
    }
    return 0;
}
