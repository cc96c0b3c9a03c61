heddle_engine_library(test_graphs SOURCES ${PROJECT_SOURCE_DIR}/tests/support/LargeGraphs.cpp LINKS heddle_graph)
heddle_tests(layout SUITES FoldingTest LayoutTest LINKS heddle_folding heddle_test_graphs)
