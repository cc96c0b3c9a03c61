heddle_ui_library(buffers
    SOURCES BufferImage.cpp BufferPlot.cpp BufferSaver.cpp BufferTable.cpp BuffersPanel.cpp LogPanel.cpp
    LINKS heddle_files heddle_ui_session heddle_ui_theme)
