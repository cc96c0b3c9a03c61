heddle_ui_library(help SOURCES Help.cpp LINKS heddle_graph)
