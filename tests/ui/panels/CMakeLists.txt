heddle_tests(panels
    SUITES ClipboardTest EditPropertiesTest FindingsTest InspectorInputsTest InspectorTest SourcePanelTest StreamsPanelTest
    LINKS heddle_ui_streams)
