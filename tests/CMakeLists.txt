add_library(heddle_test_support STATIC support/Suite.cpp)
target_link_libraries(heddle_test_support PUBLIC Qt6::Test heddle_qt)
set_source_files_properties(support/Suite.cpp PROPERTIES COMPILE_DEFINITIONS HEDDLE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

find_program(HEDDLE_PYTHON python3 REQUIRED)

# packaging/test-gpu reads this list, so that it needs no CMake.
set(gpu_suites ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/gpu-suites.txt)
file(WRITE ${gpu_suites} "")

# heddle_tests(NAME SUITES ... [SOURCES ...] [LINKS ...] [LABEL ...]) makes the program test-NAME from SUITE.cpp files,
# and one ctest test for each suite.
function(heddle_tests name)
    cmake_parse_arguments(arg "" "LABEL" "SUITES;SOURCES;LINKS" ${ARGN})
    list(TRANSFORM arg_SUITES APPEND .cpp OUTPUT_VARIABLE files)
    add_executable(test-${name} ${files} ${arg_SOURCES})
    target_link_libraries(test-${name} PRIVATE heddle_test_support ${arg_LINKS})
    heddle_use_qt(test-${name})
    # A test's own code takes far longer to optimise than to run. -O0 would not fit the precompiled header.
    target_compile_options(test-${name} PRIVATE $<$<CONFIG:Release>:-Og>)
    foreach(suite ${arg_SUITES})
        add_test(NAME ${name}.${suite} COMMAND test-${name} ${suite})
        set_tests_properties(${name}.${suite} PROPERTIES TIMEOUT 600 LABELS "${arg_LABEL}")
        if(arg_LABEL STREQUAL gpu)
            set_tests_properties(${name}.${suite} PROPERTIES SKIP_REGULAR_EXPRESSION "No usable GPU" RUN_SERIAL ON)
            file(APPEND ${gpu_suites} "test-${name} ${suite}\n")
        endif()
    endforeach()
endfunction()

# heddle_test_library(NAME SOURCES ... [LINKS ...]) makes heddle_test_NAME, for helpers that need no Qt.
function(heddle_test_library name)
    cmake_parse_arguments(arg "" "" "SOURCES;LINKS" ${ARGN})
    add_library(heddle_test_${name} STATIC ${arg_SOURCES})
    target_link_libraries(heddle_test_${name} PUBLIC ${arg_LINKS})
    target_precompile_headers(heddle_test_${name} REUSE_FROM heddle_engine_headers)
endfunction()

foreach(folder model predict trace analysis rules layout formats formats/codegen formats/nsys protocol gpu gpu/recorder)
    add_subdirectory(engine/${folder})
endforeach()
foreach(folder model canvas inspector timeline lessons help panels panels/memory panels/profile panels/record panels/source
               panels/snapshot panels/calls shell)
    add_subdirectory(ui/${folder})
endforeach()
add_subdirectory(app/cli)
add_subdirectory(resources/lessons)
add_subdirectory(benchmarks)

add_test(NAME structure.Includes
         COMMAND ${HEDDLE_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/structure/includes.py ${PROJECT_BINARY_DIR}/targets.txt)
add_test(NAME structure.Classes COMMAND ${HEDDLE_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/structure/classes.py)
add_test(NAME packaging.Schedule COMMAND ${HEDDLE_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/packaging/schedule.py)
if(HEDDLE_HAS_CUDA)
    add_subdirectory(benchmarks/gpu)
    # The findings in a document depend on the compiler.
    add_test(NAME golden.Json COMMAND ${HEDDLE_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/golden/compare.py $<TARGET_FILE:heddle>)
endif()
