heddle_tests(model
    SUITES ArgumentBlockTest DocumentFileTest EditsTest FormulaTest LinkedFilesTest NumberTest PlanTest RecordingFileTest
    LINKS heddle_link)
