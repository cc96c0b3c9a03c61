#include "engine/base/Files.h"
#include "engine/formats/heddle/DocumentFile.h"
#include "engine/formats/snapshot/SnapshotFolder.h"
#include "tests/fuzz/Input.h"
#include "tests/fuzz/Mutate.h"

namespace heddle::fuzz {
namespace {

/// Copies the example's pages and module to where the index will lie, and gives its id.
std::string copyExample() {
    for (const char* name : {"pages", "module-1.cubin"}) {
        fileOf(readExactly(projectFile("resources/examples/snapshot.data") / name), name);
    }
    return readDocument(readFile(projectFile("resources/examples/snapshot.heddle")), "example").snapshot.value()->id;
}

void readAll(const SnapshotFolder& folder) {
    for (const SavedModule& module : folder.index().modules) {
        mayRefuse([&] { folder.module(module); });
    }
    for (const MemoryRegion& region : folder.index().regions) {
        for (const std::vector<SavedPage>* pages : {&region.before, &region.after}) {
            for (const SavedPage& page : *pages) {
                std::string bytes(region.sizeOfPage(page.number), '\0');
                mayRefuse([&] { folder.read(findPage(*pages, page.number), bytes); });
            }
        }
    }
    readDocument(folder.index().document, "index");
}

} // namespace
} // namespace heddle::fuzz

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t maximum,
                                               unsigned seed) {
    constexpr std::size_t signatureSize = 9;
    return heddle::fuzz::mutateFrames(data, size, maximum, seed, signatureSize);
}

/// The input is the index, which holds the places and checksums of all else.
extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
    using namespace heddle;
    static const std::string id = fuzz::copyExample();
    const std::filesystem::path folder = fuzz::fileOf({data, size}, "index").parent_path();
    fuzz::mayRefuse([&] { fuzz::readAll(SnapshotFolder(folder, id)); });
    return 0;
}
