heddle_ui_library(workspace
    SOURCES ComparePanel.cpp CompareResult.cpp CompareSources.cpp CompareView.cpp ExecutableDetail.cpp ExecutableNodes.cpp
            ExecutablesPanel.cpp
    LINKS heddle_compare heddle_ui_canvas heddle_ui_inspector)
