#include "engine/protocol/record/SnapshotOrder.h"

#include "engine/base/Files.h"
#include "engine/base/OutputFile.h"
#include "engine/formats/heddle/DocumentFile.h"
#include "engine/formats/snapshot/SnapshotFolder.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

namespace heddle::recorder {

namespace {

std::filesystem::path orderFileOf(const std::filesystem::path& control) {
    return control.string() + ".snapshot";
}

bool isSnapshot(const std::filesystem::path& document) try {
    return readDocument(readFile(document), document).snapshot.has_value();
} catch (const Error&) {
    return false;
}

} // namespace

void requireSnapshotTarget(const std::filesystem::path& document) {
    const OutputTarget target(document);
    if (target.file.empty()) {
        throw OutputError(document, "a snapshot is a file with a folder beside it, and cannot go to a stream");
    }
    if (exists(target.file) && file_size(target.file) > 0 && !isSnapshot(target.file)) {
        throw OutputError(document, "it is there already, and is not a snapshot");
    }
    SnapshotWriter::requireReplaceable(dataFolderOf(document));
}

void leaveOrder(const std::filesystem::path& control, const SnapshotOrder& order) {
    Encoder encoder;
    encoder(order);
    writeOutput(orderFileOf(control), encoder.take());
}

std::optional<SnapshotOrder> takeOrder(const std::filesystem::path& control) try {
    const Descriptor file =
        control.empty() ? Descriptor() : Descriptor(orderFileOf(control), O_RDONLY | O_NOFOLLOW | O_NONBLOCK);
    if (struct stat facts{}; !file || fstat(file.number(), &facts) != 0 || facts.st_uid != geteuid()) {
        return std::nullopt;
    }
    unlink(orderFileOf(control).c_str());
    SnapshotOrder order;
    Decoder{file.read(0, 65536)}(order);
    return order;
} catch (const Error&) {
    return std::nullopt;
}

} // namespace heddle::recorder
