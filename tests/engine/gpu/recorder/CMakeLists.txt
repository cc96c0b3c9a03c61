if(NOT HEDDLE_HAS_CUDA)
    heddle_tests(recorder SUITES RecordCodecTest LINKS heddle_records)
    return()
endif()

add_library(mock-cuda SHARED MockCupti.cpp MockDriver.cpp)
target_link_libraries(mock-cuda PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
add_executable(mock-program MockProgram.cpp)
target_link_libraries(mock-program PRIVATE mock-cuda Threads::Threads ${CMAKE_DL_LIBS})
target_compile_options(mock-program PRIVATE -g)
add_library(c10 SHARED MockAllocator.cpp)
add_library(c10_cuda SHARED MockAllocator.cpp)
target_compile_definitions(c10_cuda PRIVATE MOCK_ALLOCATOR)
target_link_libraries(c10_cuda PRIVATE c10)
set_target_properties(mock-cuda mock-program c10 c10_cuda PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}
                                                        RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
add_library(minimal-tracer MODULE MinimalTracer.cpp)
foreach(target mock-cuda mock-program minimal-tracer)
    target_include_directories(${target} SYSTEM PRIVATE ${HEDDLE_CUDA_ROOT}/include ${HEDDLE_CUDA_ROOT}/extras/CUPTI/include)
endforeach()

heddle_tests(recorder SUITES ActivityBuffersTest GuestTest RanksTest RecordCodecTest RecordCommandTest RecorderLibraryTest SourceTest
             SOURCES RecordRun.cpp ${PROJECT_SOURCE_DIR}/engine/gpu/recorder/ActivityBuffers.cpp
             LINKS heddle_records heddle_formats heddle_rules heddle_toolkit)
target_compile_definitions(test-recorder PRIVATE HEDDLE_PYTHON="${HEDDLE_PYTHON}" MOCK_MODEL="${CMAKE_CURRENT_SOURCE_DIR}/mock_model.py")
add_dependencies(test-recorder heddle-gpu mock-program minimal-tracer c10_cuda)
