#include "engine/exchange/OpenFile.h"

#include "engine/base/Error.h"
#include "engine/base/Files.h"
#include "engine/document/DocumentFile.h"
#include "engine/recording/RecordingFile.h"

namespace heddle {

FileContents openFile(const std::filesystem::path& path) {
    const std::string bytes = readFile(path);
    const std::string name = path.string();
    if (looksLikeRecording(bytes)) {
        return readRecording(bytes, name);
    }
    if (bytes.starts_with("\xff\xfe") || bytes.starts_with("\xfe\xff")) {
        throw FileError(name, 1, "the text is UTF-16; save it as UTF-8");
    }
    const std::size_t first = bytes.find_first_not_of(" \t\r\n\xef\xbb\xbf");
    if (first == std::string::npos) {
        throw FileError(name, 1, "the file is empty");
    }
    if (bytes[first] != '{') {
        throw FileError(name, 1, "this is neither a Heddle document, which is a JSON object, nor a Heddle recording");
    }
    return readDocument(bytes, name);
}

const Document& documentOf(const FileContents& contents) {
    const auto* document = std::get_if<Document>(&contents);
    return document != nullptr ? *document : std::get<Recording>(contents).runs.back()->document;
}

} // namespace heddle
