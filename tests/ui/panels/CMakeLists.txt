heddle_tests(panels
    SUITES ClipboardTest FindingsTest InspectorInputsTest InspectorTest SourcePanelTest StreamsPanelTest
    LINKS heddle_ui_streams)
