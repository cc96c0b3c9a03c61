add_library(heddle_test_project STATIC LinkedProject.cpp SampleDocument.cpp)
heddle_use_qt(heddle_test_project)

heddle_tests(cli
    SUITES CommandLineTest CompileCommandTest ImportCommandTest LinkedInputTest MistakesTest NumbersTest OutputTest
           SnapshotCommandTest
    LINKS heddle_test_made_up heddle_test_project)
heddle_tests(gpu-cli LABEL gpu SUITES RunCommandTest LINKS heddle_test_project)
add_test(NAME cli.Figures COMMAND ${HEDDLE_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/figures.py $<TARGET_FILE:heddle>)
add_dependencies(test-cli heddle)
add_dependencies(test-gpu-cli heddle)
