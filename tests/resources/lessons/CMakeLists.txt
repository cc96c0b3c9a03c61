set(nvcc ${HEDDLE_CUDA_ROOT}/bin/nvcc)
if(NOT HEDDLE_HAS_CUDA OR NOT EXISTS ${nvcc})
    return()
endif()

# resources/lessons/NAME/FILE.cu becomes bin/lesson-NAME-FILE. The static runtime would add a megabyte to each.
file(GLOB sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/resources/lessons/*/*.cu)
set(programs "")
foreach(source ${sources})
    string(REGEX REPLACE ".*/([^/]+)/([^/]+)\\.cu$" "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/lesson-\\1-\\2" program ${source})
    add_custom_command(OUTPUT ${program} DEPENDS ${source} VERBATIM
        COMMAND ${nvcc} -arch=sm_90 -cudart shared -Werror all-warnings -Xcompiler -Wall,-Werror ${source} -o ${program})
    list(APPEND programs ${program})
endforeach()
add_custom_target(lesson-programs ALL DEPENDS ${programs})

heddle_tests(gpu-lessons LABEL gpu SUITES LessonProgramsTest
             SOURCES ${PROJECT_SOURCE_DIR}/tests/engine/formats/codegen/Programs.cpp)
add_dependencies(test-gpu-lessons heddle heddle-gpu heddle-record lesson-programs)
