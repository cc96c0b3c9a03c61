heddle_engine_library(link SOURCES Link.cpp LINKS heddle_recording)
