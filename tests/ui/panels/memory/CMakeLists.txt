add_library(heddle_test_memory_bench STATIC Bench.cpp)
target_link_libraries(heddle_test_memory_bench PUBLIC heddle_test_made_up heddle_test_support heddle_test_window)
heddle_use_qt(heddle_test_memory_bench)

heddle_tests(memory SUITES LifetimesTest MemoryPanelTest MemoryPlanTest MemoryNotesTest LINKS heddle_test_memory_bench)
heddle_tests(gpu-memory LABEL gpu SUITES MemoryScenariosTest LINKS heddle_test_memory_bench)
if(HEDDLE_HAS_CUDA)
    add_dependencies(test-gpu-memory heddle-gpu)
endif()
