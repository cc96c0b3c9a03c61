heddle_tests(diagnosis
    SUITES JournalTest ProfileBuilderTest ProfileRulesTest ProgramAnalysisTest RealProgramsTest
           ScheduleTest
    SOURCES Script.cpp
    LINKS heddle_diagnosis heddle_exchange heddle_history heddle_test_made_up)
add_dependencies(test-diagnosis heddle)
