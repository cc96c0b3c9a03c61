heddle_tests(record
    SUITES RecordInWindowTest
    SOURCES ${PROJECT_SOURCE_DIR}/tests/engine/gpu/recorder/RecordRun.cpp
    LINKS heddle_test_window)
if(HEDDLE_HAS_CUDA)
    add_dependencies(test-record heddle-gpu mock-program)
endif()
