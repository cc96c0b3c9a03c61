heddle_ui_library(buffers
    SOURCES BufferPlot.cpp BufferTable.cpp BuffersPanel.cpp LogPanel.cpp
    LINKS heddle_ui_session heddle_ui_theme)
