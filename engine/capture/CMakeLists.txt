heddle_engine_library(capture SOURCES Capture.cpp CaptureDifferences.cpp LINKS heddle_graph)
