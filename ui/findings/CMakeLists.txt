heddle_ui_library(findings
    SOURCES ApplyFix.cpp FindingsList.cpp FindingsPanel.cpp NodeModel.cpp NodeSearch.cpp NodeTable.cpp
    LINKS heddle_ui_canvas heddle_ui_help)
