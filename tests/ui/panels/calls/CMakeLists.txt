heddle_tests(calls SUITES CallsPanelTest LINKS heddle_test_graphs heddle_test_memory_bench)
if(HEDDLE_HAS_CUDA)
    add_dependencies(test-calls heddle-gpu)
endif()
