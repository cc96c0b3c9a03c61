heddle_tests(timeline
    SUITES BuffersTest ColoursAndGapsTest ExamplesTest TimelineTest WorkspaceTest
    LINKS heddle_test_made_up heddle_test_window)
