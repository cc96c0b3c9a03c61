heddle_tests(profile
    SUITES CompareProgramsTest ProfileFilesTest ProfileWindowTest ProgramViewTest RecordInWindowTest
    SOURCES Server.cpp ${PROJECT_SOURCE_DIR}/tests/engine/gpu/recorder/RecordRun.cpp
    LINKS heddle_test_window)
if(HEDDLE_HAS_CUDA)
    add_dependencies(test-profile heddle-gpu mock-program)
endif()
