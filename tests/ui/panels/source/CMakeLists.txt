heddle_tests(source
    SUITES SaveTest BufferFilesTest CallsTest ConstantsTest LinkedFilesTest SourceEditingTest
    LINKS heddle_test_made_up heddle_test_project heddle_test_window)
heddle_tests(gpu-inputs LABEL gpu SUITES InputsOnGpuTest LINKS heddle_test_project heddle_test_window)
if(HEDDLE_HAS_CUDA)
    add_dependencies(test-source heddle-gpu)
    add_dependencies(test-gpu-inputs heddle-gpu)
endif()
