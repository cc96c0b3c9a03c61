heddle_engine_library(test_made_up SOURCES MadeUp.cpp LINKS heddle_recording)
heddle_tests(analysis
    SUITES CompareTest MemoryPeakTest OccupancyTest RunAnalysisTest TimedCopiesTest
    LINKS heddle_analysis heddle_compare heddle_test_made_up)
if(HEDDLE_HAS_CUDA)
    target_include_directories(test-analysis SYSTEM PRIVATE ${HEDDLE_CUDA_ROOT}/include)
endif()
