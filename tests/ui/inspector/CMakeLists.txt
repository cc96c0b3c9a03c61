heddle_tests(inspector
    SUITES ClipboardTest EditPropertiesTest FindingsTest InspectorInputsTest InspectorTest SharedEditTest
        SourcePanelTest StreamsPanelTest
    LINKS heddle_test_made_up heddle_ui_streams)
