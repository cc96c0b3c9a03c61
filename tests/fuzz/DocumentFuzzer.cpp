#include "engine/formats/heddle/DocumentFile.h"
#include "tests/fuzz/Exercise.h"
#include "tests/fuzz/Input.h"

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
    using namespace heddle;
    const auto contents = fuzz::exercise(fuzz::fileOf({data, size}));
    if (const auto* document = contents ? std::get_if<Document>(&*contents) : nullptr) {
        const std::string saved = writeDocument(*document);
        if (writeDocument(readDocument(saved, "saved")) != saved) {
            throw std::logic_error("the document changes when it is saved and opened again");
        }
    }
    return 0;
}
