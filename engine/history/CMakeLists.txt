heddle_engine_library(history SOURCES History.cpp LINKS heddle_link)
