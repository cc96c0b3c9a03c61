heddle_tests(inspector
    SUITES ClipboardTest EditPropertiesTest FindingsTest InspectorInputsTest InspectorTest SourcePanelTest StreamsPanelTest
    LINKS heddle_test_made_up heddle_ui_streams)
