#include "engine/base/Files.h"
#include "engine/formats/GraphNames.h"
#include "tests/fuzz/Exercise.h"
#include "tests/fuzz/Input.h"

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
    using namespace heddle;
    static const auto trace = fuzz::fileOf(readFile(fuzz::projectFile("tests/fuzz/seeds/rank.json")), "rank.json");
    fuzz::fileOf({data, size}, namesFileOf("rank.json").native());
    // Damaged names cost only a warning.
    const TracePointer named = traceOf(fuzz::exercise(trace).value());
    fuzz::mayRefuse([&] { giveName(*named, {0}, GraphName("given"), trace); });
    return 0;
}
