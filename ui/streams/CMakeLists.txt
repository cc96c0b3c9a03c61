heddle_ui_library(streams
    SOURCES CapturePreview.cpp CaptureStatus.cpp StepChip.cpp StepEditor.cpp StreamLanes.cpp StreamSteps.cpp
            StreamsPanel.cpp StreamsState.cpp
    LINKS heddle_capture heddle_ui_inspector)
