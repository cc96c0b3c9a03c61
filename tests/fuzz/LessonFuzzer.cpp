#include "engine/base/Error.h"
#include "engine/lessons/Lesson.h"
#include "tests/fuzz/Input.h"

/// The input is a script, a zero byte and the document that it starts from.
extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
    using namespace heddle;
    const std::string_view input(data, size);
    const std::size_t end = input.find('\0');
    fuzz::fileOf(input.substr(end + 1), lessonDocumentName);
    try {
        readLesson(fuzz::fileOf(input.substr(0, end), lessonScriptName));
    } catch (const FileError&) {
        return 0;
    }
    return 0;
}
