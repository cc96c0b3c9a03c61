heddle_tests(cli SUITES CommandLineTest SOURCES SampleDocument.cpp LINKS heddle_test_made_up)
add_dependencies(test-cli heddle)
