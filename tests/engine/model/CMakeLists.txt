heddle_tests(model SUITES DocumentFileTest EditsTest FormulaTest LinkedFilesTest NumberTest PlanTest RecordingFileTest
    LINKS heddle_link)
