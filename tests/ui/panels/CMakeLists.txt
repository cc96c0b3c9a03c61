heddle_tests(panels
    SUITES AutomaticLayoutTest LongNamesTest PanelSizesTest RecordedHistoryTest
    SOURCES profile/Server.cpp
    LINKS heddle_test_made_up heddle_ui_compare heddle_ui_constants heddle_ui_executables heddle_ui_memory
        heddle_ui_profile heddle_ui_record heddle_ui_snapshot heddle_ui_streams)
