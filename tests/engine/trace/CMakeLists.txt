heddle_tests(trace
    SUITES JournalTest TraceBuilderTest ProgramRulesTest ProgramAnalysisTest RealProgramsTest
           RecordedGraphRulesTest ScheduleTest StepsTest
    SOURCES Script.cpp
    LINKS heddle_rules heddle_formats heddle_predict heddle_test_made_up)
add_dependencies(test-trace heddle)
