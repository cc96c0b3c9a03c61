heddle_engine_library(exchange SOURCES Counts.cpp OpenFile.cpp LINKS heddle_profile)
