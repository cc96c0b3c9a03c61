heddle_engine_library(test_made_up SOURCES MadeUp.cpp LINKS heddle_recording)
heddle_tests(analysis
    SUITES CompareTest MemoryPeakTest RunAnalysisTest
    LINKS heddle_analysis heddle_compare heddle_test_made_up)
