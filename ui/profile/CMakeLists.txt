heddle_ui_library(profile
    SOURCES Analyses.cpp AnalysesOfMemory.cpp AnalysesOfSource.cpp AnalysisPanel.cpp Digest.cpp GraphList.cpp
            LaunchStrip.cpp OutputPanel.cpp Overview.cpp ProgramDrawList.cpp ProgramLanes.cpp ProgramRecorder.cpp
            ProgramText.cpp ProgramView.cpp RecordDialog.cpp Table.cpp
    LINKS heddle_diagnosis heddle_ui_inspector heddle_ui_timeline)
