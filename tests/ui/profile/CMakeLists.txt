heddle_tests(profile
    SUITES ProfileFilesTest ProfileWindowTest ProgramViewTest RecordInWindowTest
    SOURCES Server.cpp
    LINKS heddle_test_window)
if(HEDDLE_HAS_CUDA)
    add_dependencies(test-profile heddle-gpu)
endif()
