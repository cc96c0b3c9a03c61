heddle_ui_library(session
    SOURCES Compiler.cpp GpuProcess.cpp Runner.cpp RunnerExecutables.cpp Session.cpp SessionFiles.cpp SessionRuns.cpp
    LINKS heddle_analysis heddle_capture heddle_check heddle_exchange heddle_history heddle_link heddle_update)
