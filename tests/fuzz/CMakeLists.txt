# A project of its own, built by ./run with clang: the engine's readers under libFuzzer and the sanitizers, with no Qt.
cmake_minimum_required(VERSION 3.25)
project(HeddleFuzz LANGUAGES CXX)
cmake_path(SET root NORMALIZE ${PROJECT_SOURCE_DIR}/../..)

find_package(nlohmann_json 3.11 REQUIRED)
find_package(simdjson 3 REQUIRED)
find_package(fmt REQUIRED)
find_package(SQLite3 REQUIRED)
find_package(ZLIB REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(Zstd REQUIRED IMPORTED_TARGET libzstd)
pkg_check_modules(Elf REQUIRED IMPORTED_TARGET libelf)
pkg_check_modules(Graphviz REQUIRED IMPORTED_TARGET libgvc libcgraph)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_UNITY_BUILD ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)
add_compile_options(-O1 -gline-tables-only -fsanitize=address,undefined,fuzzer-no-link -fno-sanitize-recover=all)
add_link_options(-fuse-ld=mold -fsanitize=address,undefined,fuzzer)
add_compile_definitions(_GLIBCXX_ASSERTIONS HEDDLE_VERSION="fuzz" HEDDLE_TREE="${root}")
include_directories(${root})

include(${root}/cmake/Folders.cmake)
foreach(folder base model predict trace/records trace analysis rules layout formats/heddle formats/hrec formats/codegen
               formats/snapshot formats protocol protocol/record lessons)
    add_subdirectory(${root}/engine/${folder} engine/${folder} EXCLUDE_FROM_ALL)
endforeach()
# The readers of code, which need no CUDA toolkit.
set(code compile/Binary compile/Elf compile/Instructions compile/PointerUses compile/Ptx compile/Signature compile/Tokens
    source/PythonText)
list(TRANSFORM code REPLACE .+ ${root}/engine/gpu/\\0.cpp)
add_library(heddle_code STATIC ${code})
target_link_libraries(heddle_code PUBLIC heddle_model PkgConfig::Elf PkgConfig::Zstd)

add_library(heddle_fuzz STATIC Input.cpp Mutate.cpp)
target_link_libraries(heddle_fuzz PUBLIC heddle_format_hrec)
add_library(heddle_exercise STATIC Exercise.cpp)
target_link_libraries(heddle_exercise PUBLIC heddle_fuzz heddle_format_codegen heddle_formats)

# fuzzer(Reader LINK...) makes fuzz-reader of ReaderFuzzer.cpp.
function(fuzzer reader)
    string(TOLOWER fuzz-${reader} target)
    add_executable(${target} ${reader}Fuzzer.cpp)
    target_link_libraries(${target} PRIVATE ${ARGN} heddle_fuzz)
endfunction()

foreach(reader Document Dump Job Names Recording Trace)
    fuzzer(${reader} heddle_exercise)
endforeach()
fuzzer(Binary heddle_code)
fuzzer(Buffer heddle_model)
fuzzer(Lesson heddle_lessons)
fuzzer(Link heddle_record)
fuzzer(Nsys heddle_exercise SQLite::SQLite3)
fuzzer(Snapshot heddle_format_snapshot)
fuzzer(Source heddle_code heddle_trace)
