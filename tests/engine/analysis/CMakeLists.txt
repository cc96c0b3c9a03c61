heddle_test_library(made_up SOURCES MadeUp.cpp LINKS heddle_format_hrec)
heddle_tests(analysis
    SUITES CompareTest ReportTest RunAnalysisTest
    LINKS heddle_analysis heddle_test_made_up)
