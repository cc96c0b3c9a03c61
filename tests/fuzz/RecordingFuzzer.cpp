#include "engine/formats/hrec/RecordingFile.h"
#include "tests/fuzz/Exercise.h"
#include "tests/fuzz/Mutate.h"

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t maximum,
                                               unsigned seed) {
    return heddle::fuzz::mutateFrames(data, size, maximum, seed, heddle::writeRecording({}).size());
}

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
    heddle::fuzz::exerciseWith({data, size}, "tests/data/faults/clean.hrec");
    return 0;
}
