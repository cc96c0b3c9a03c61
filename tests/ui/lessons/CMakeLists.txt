heddle_tests(lessons SUITES HelpTest LessonFileTest PlayLessonsTest LINKS heddle_test_window)
add_dependencies(test-lessons heddle)
