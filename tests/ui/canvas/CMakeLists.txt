add_library(heddle_test_window STATIC ${PROJECT_SOURCE_DIR}/tests/support/WindowDriver.cpp)
target_link_libraries(heddle_test_window PUBLIC heddle_ui_shell Qt6::Test)
heddle_use_qt(heddle_test_window)

heddle_tests(canvas SUITES FoldTest GestureTest HabitTest MarksTest NewUserTest RepaintTest RepeatTest WindowTest LINKS heddle_test_graphs heddle_test_window)
