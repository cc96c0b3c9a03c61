heddle_tests(lessons SUITES HelpTest LessonFileTest LessonPagesTest LessonTasksTest PlayLessonsTest SOURCES Learner.cpp
             LINKS heddle_test_window)
add_dependencies(test-lessons heddle)
