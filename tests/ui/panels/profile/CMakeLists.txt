heddle_tests(profile
    SUITES CodeTest CompareProgramsTest GraphNamesTest ProfileFilesTest ProfileWindowTest ProgramViewTest
    SOURCES Server.cpp
    LINKS heddle_test_window)
