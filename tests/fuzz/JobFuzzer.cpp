#include "tests/fuzz/Exercise.h"

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
    heddle::fuzz::exerciseWith({data, size}, "tests/fuzz/seeds/rank.json");
    return 0;
}
