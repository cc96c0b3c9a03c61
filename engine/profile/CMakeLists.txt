heddle_engine_library(profile SOURCES Profile.cpp LINKS heddle_recording)
