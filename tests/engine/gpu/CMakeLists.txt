if(NOT HEDDLE_HAS_CUDA)
    return()
endif()

heddle_test_library(random SOURCES RandomEdits.cpp RandomGraph.cpp LINKS heddle_rules heddle_gpu)
heddle_tests(compile SUITES CodeRulesTest CompileTest LinkedCodeTest TakeSnapshotTest LINKS heddle_test_random)
heddle_tests(gpu LABEL gpu
    SUITES CallTest GraphMemoryTest LifetimeTest NodeKindTest OverlapTest OwnKernelTest PoolTest RandomEditTest RandomLifetimeTest
           RealCaptureTest UpdateTest
    SOURCES Bench.cpp
    LINKS heddle_analysis heddle_formats heddle_predict heddle_test_random)
add_dependencies(test-gpu heddle-gpu)
heddle_tests(gpu-soak LABEL gpu SUITES SoakTest LINKS heddle_gpu)
heddle_tests(gpu-window LABEL gpu SUITES RunInWindowTest LINKS heddle_test_window)
add_dependencies(test-gpu-window heddle-gpu)
