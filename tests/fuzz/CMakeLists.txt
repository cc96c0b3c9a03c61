# A project of its own, built by ./run with clang: the engine's readers under libFuzzer and the sanitizers, with no Qt.
cmake_minimum_required(VERSION 3.25)
project(HeddleFuzz LANGUAGES CXX)
cmake_path(SET root NORMALIZE ${PROJECT_SOURCE_DIR}/../..)

find_package(nlohmann_json 3.11 REQUIRED)
find_package(simdjson 3 REQUIRED)
find_package(fmt REQUIRED)
find_package(ZLIB REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(Zstd REQUIRED IMPORTED_TARGET libzstd)
pkg_check_modules(Graphviz REQUIRED IMPORTED_TARGET libgvc libcgraph)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_UNITY_BUILD ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)
add_compile_options(-O1 -gline-tables-only -fsanitize=address,undefined,fuzzer-no-link -fno-sanitize-recover=all)
add_link_options(-fsanitize=address,undefined,fuzzer)
add_compile_definitions(_GLIBCXX_ASSERTIONS HEDDLE_VERSION="fuzz" HEDDLE_CORPUS="${root}/tests/data/corpus")
include_directories(${root})

function(heddle_engine_library name)
    cmake_parse_arguments(arg "" "" "SOURCES;LINKS" ${ARGN})
    add_library(heddle_${name} STATIC ${arg_SOURCES})
    target_link_libraries(heddle_${name} PUBLIC fmt::fmt ${arg_LINKS})
endfunction()

foreach(folder base graph files document update recording observed link history check analysis layout memory profile
               diagnosis folding exchange)
    add_subdirectory(${root}/engine/${folder} engine/${folder})
endforeach()
heddle_engine_library(fuzz SOURCES Exercise.cpp Mutate.cpp LINKS heddle_diagnosis heddle_exchange heddle_memory)

foreach(reader Document Recording Dump Trace Link)
    string(TOLOWER fuzz-${reader} target)
    add_executable(${target} ${reader}Fuzzer.cpp)
    target_link_libraries(${target} PRIVATE heddle_fuzz)
endforeach()
